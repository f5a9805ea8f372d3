/*
 * The JVMTI agent that samples a JVM. This folder is a shared object of its own, which runs in the
 * user's process and so uses nothing else of the project. Its option is the folder to write into.
 */
#include "family/jvm/sample/agent/arrays.h"
#include "family/jvm/sample/agent/output.h"
#include "family/jvm/sample/agent/pauses.h"
#include "family/jvm/sample/agent/sampler.h"
#include "family/jvm/sample/agent/walk.h"

#include <string.h>

static void enable(jvmtiEnv *jvmti, jvmtiEvent event)
{
    (*jvmti)->SetEventNotificationMode(jvmti, JVMTI_ENABLE, event, NULL);
}

/* AsyncGetCallTrace() works only while this event has a callback. */
static void JNICALL on_class_load(jvmtiEnv *jvmti, JNIEnv *jni, jthread thread, jclass class)
{
    (void)jvmti;
    (void)jni;
    (void)thread;
    (void)class;
}

/* java.lang.foreign calls native code without binding a method to it. */
static bool links_foreign_code(jvmtiEnv *jvmti, jclass class)
{
    char *name;
    if ((*jvmti)->GetClassSignature(jvmti, class, &name, NULL))
        return false;
    bool matches = strstr(name, "Ljdk/internal/foreign/abi/") == name;
    (*jvmti)->Deallocate(jvmti, (unsigned char *)name);
    return matches;
}

static void JNICALL on_bind(jvmtiEnv *jvmti, JNIEnv *jni, jthread thread, jmethodID method,
                            void *address, void **new_address)
{
    (void)jni;
    (void)thread;
    jclass class;
    jobject loader;
    if (!(*jvmti)->GetMethodDeclaringClass(jvmti, method, &class) &&
        !(*jvmti)->GetClassLoader(jvmti, class, &loader) && loader)
        walk_use_timers();
    *new_address = pauses_wrap(jvmti, method, address);
}

/* A method gets its id when it is first asked for, and a signal handler cannot do that. */
static void JNICALL on_class_prepare(jvmtiEnv *jvmti, JNIEnv *jni, jthread thread, jclass class)
{
    (void)jni;
    (void)thread;
    jint count;
    jmethodID *methods;
    if (!(*jvmti)->GetClassMethods(jvmti, class, &count, &methods))
        (*jvmti)->Deallocate(jvmti, (unsigned char *)methods);
    if (links_foreign_code(jvmti, class))
        walk_use_timers();
}

static void JNICALL on_allocation(jvmtiEnv *jvmti, JNIEnv *jni, jthread thread, jobject object,
                                  jclass class, jlong size)
{
    (void)thread;
    (void)object;
    (void)class;
    pauses_charge_this_thread(jvmti, jni);
    arrays_on_allocation(jvmti, jni, size);
}

static void prepare_loaded_classes(jvmtiEnv *jvmti, JNIEnv *jni)
{
    jint count;
    jclass *classes;
    if ((*jvmti)->GetLoadedClasses(jvmti, &count, &classes))
        return;
    if ((*jni)->EnsureLocalCapacity(jni, count)) /* or -Xcheck:jni warns of so many references */
        (*jni)->ExceptionClear(jni);
    for (jint i = 0; i < count; i++) {
        on_class_prepare(jvmti, jni, NULL, classes[i]);
        (*jni)->DeleteLocalRef(jni, classes[i]);
    }
    (*jvmti)->Deallocate(jvmti, (unsigned char *)classes);
}

static void JNICALL on_start(jvmtiEnv *jvmti, JNIEnv *jni, jthread thread)
{
    enable(jvmti, JVMTI_EVENT_CLASS_LOAD);
    enable(jvmti, JVMTI_EVENT_CLASS_PREPARE);
    prepare_loaded_classes(jvmti, jni);
    const char *failure = walk_install();
    if (failure || !sampler_start(jvmti, jni)) {
        output_close(failure ? failure : "it could not start a thread");
        return;
    }
    enable(jvmti, JVMTI_EVENT_THREAD_END);
    enable(jvmti, JVMTI_EVENT_THREAD_START);
    enable(jvmti, JVMTI_EVENT_GARBAGE_COLLECTION_START);
    enable(jvmti, JVMTI_EVENT_GARBAGE_COLLECTION_FINISH);
    arrays_start(jvmti);
    enable(jvmti, JVMTI_EVENT_SAMPLED_OBJECT_ALLOC);
    enable(jvmti, JVMTI_EVENT_NATIVE_METHOD_BIND);
    sampler_on_thread_start(jvmti, jni, thread);
}

/* This follows System.exit() and Runtime.halt() too. */
static void JNICALL on_death(jvmtiEnv *jvmti, JNIEnv *jni)
{
    sampler_stop(jvmti, jni);
    pauses_finish(jvmti, jni);
    output_close(NULL);
}

static bool open_output(jvmtiEnv *jvmti, const char *folder)
{
    char *command = NULL, *class_path = NULL;
    (*jvmti)->GetSystemProperty(jvmti, "sun.java.command", &command);
    (*jvmti)->GetSystemProperty(jvmti, "java.class.path", &class_path);
    bool is_open = output_open(folder, command, class_path);
    (*jvmti)->Deallocate(jvmti, (unsigned char *)command);
    (*jvmti)->Deallocate(jvmti, (unsigned char *)class_path);
    return is_open;
}

/* It never fails, since that would stop the user's program. */
JNIEXPORT jint JNICALL Agent_OnLoad(JavaVM *vm, char *options, void *reserved)
{
    (void)reserved;
    static const jvmtiCapabilities needed = {.can_get_line_numbers = 1,
                                             .can_generate_garbage_collection_events = 1,
                                             .can_generate_native_method_bind_events = 1},
                                   wanted = {.can_generate_sampled_object_alloc_events = 1};
    static const jvmtiEventCallbacks callbacks = {
        .VMInit = on_start,
        .VMDeath = on_death,
        .ClassLoad = on_class_load,
        .ClassPrepare = on_class_prepare,
        .ThreadStart = sampler_on_thread_start,
        .ThreadEnd = sampler_on_thread_end,
        .GarbageCollectionStart = pauses_on_start,
        .GarbageCollectionFinish = pauses_on_end,
        .SampledObjectAlloc = on_allocation,
        .NativeMethodBind = on_bind,
    };
    /* A harness that hands its own flags to a JVM that it forks names the agent twice. */
    static jvmtiEnv *jvmti;
    if (jvmti || !options || (*vm)->GetEnv(vm, (void **)&jvmti, JVMTI_VERSION_1_2) ||
        !open_output(jvmti, options))
        return JNI_OK;
    if ((*jvmti)->AddCapabilities(jvmti, &needed) ||
        (*jvmti)->SetEventCallbacks(jvmti, &callbacks, sizeof callbacks)) {
        output_close("its JVMTI lacks line numbers or the collector's events");
        return JNI_OK;
    }
    (*jvmti)->AddCapabilities(jvmti, &wanted); /* only one agent can have it */
    enable(jvmti, JVMTI_EVENT_VM_INIT);
    enable(jvmti, JVMTI_EVENT_VM_DEATH);
    return JNI_OK;
}
