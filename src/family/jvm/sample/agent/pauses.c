#include "family/jvm/sample/agent/pauses.h"

#include "family/jvm/sample/agent/clock.h"
#include "family/jvm/sample/agent/output.h"

#include <stdatomic.h>
#include <string.h>

static _Atomic int64_t started_at, unplaced;

/* Runtime.gc(), as the JDK implements it. */
static void(JNICALL *runtime_gc)(JNIEnv *jni, jobject runtime);
static jvmtiEnv *runtime_gc_jvmti;

void JNICALL pauses_on_start(jvmtiEnv *jvmti)
{
    (void)jvmti;
    started_at = read_clock(CLOCK_MONOTONIC);
}

void JNICALL pauses_on_end(jvmtiEnv *jvmti)
{
    (void)jvmti;
    int64_t start = atomic_exchange(&started_at, 0);
    if (start)
        unplaced += read_clock(CLOCK_MONOTONIC) - start;
}

void pauses_charge_this_thread(jvmtiEnv *jvmti, JNIEnv *jni)
{
    int64_t time = atomic_exchange(&unplaced, 0);
    if (time)
        output_this_thread(jvmti, jni, RECORD_COLLECTOR, time);
}

static void JNICALL collect_and_charge(JNIEnv *jni, jobject runtime)
{
    runtime_gc(jni, runtime);
    pauses_charge_this_thread(runtime_gc_jvmti, jni);
}

static bool is_runtime_gc(jvmtiEnv *jvmti, jmethodID method)
{
    jclass class;
    char *name = NULL, *holder = NULL;
    bool matches = !(*jvmti)->GetMethodName(jvmti, method, &name, NULL, NULL) &&
                   !strcmp(name, "gc") &&
                   !(*jvmti)->GetMethodDeclaringClass(jvmti, method, &class) &&
                   !(*jvmti)->GetClassSignature(jvmti, class, &holder, NULL) &&
                   !strcmp(holder, "Ljava/lang/Runtime;");
    (*jvmti)->Deallocate(jvmti, (unsigned char *)name);
    (*jvmti)->Deallocate(jvmti, (unsigned char *)holder);
    return matches;
}

void *pauses_wrap(jvmtiEnv *jvmti, jmethodID method, void *address)
{
    if (!is_runtime_gc(jvmti, method))
        return address;
    *(void **)&runtime_gc = address;
    runtime_gc_jvmti = jvmti;
    return (void *)collect_and_charge;
}

void pauses_finish(jvmtiEnv *jvmti, JNIEnv *jni)
{
    output_sample(jvmti, jni, RECORD_COLLECTOR, atomic_exchange(&unplaced, 0), NULL, 0);
}
