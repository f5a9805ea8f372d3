#include "family/jvm/sample/agent/sampler.h"

#include "family/jvm/sample/agent/clock.h"
#include "family/jvm/sample/agent/output.h"
#include "family/jvm/sample/agent/walk.h"

#include <fcntl.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    INTERVAL_NANOSECONDS = 1000000,
    BYTES_PER_DOUBLING = 2 << 20, /* of the interval, so that a long run's file stays small */
    MOST_DOUBLINGS = 20,
    REST_PER_WORK = 10, /* with thousands of threads, the sampler still takes little of a core */
};

struct thread {
    struct walker walker; /* first, since walk_detach() returns its address */
    struct thread *next;
    jthread object;
    bool is_carrier; /* of virtual threads */
    bool has_run;    /* in a sample */
    _Atomic bool has_ended;
    int64_t final_cpu;
    int64_t seen_at, seen_cpu; /* the clocks at the last look */
    int64_t unplaced_cpu;      /* goes to the next stack in which it runs */
    int64_t asked_cpu;         /* goes to the stack that the walker was asked for */
    int64_t waited;            /* goes to `wait`, or else to the next one that is seen */
    jvmtiStackInfo *wait;      /* where it stands, if it has not run since that was taken */
};

static _Atomic(struct thread *) arrivals;
static jthread sampler_object;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER; /* for the rest */
static struct thread *threads;
static bool is_stopped;

/*
 * What ended threads used after their last sample. A thread that lives for less than an interval
 * may have none, so the next thread's first sample stands for it too.
 */
static int64_t unclaimed_cpu;

static bool is_carrier(jvmtiEnv *jvmti, JNIEnv *jni, jthread object)
{
    char *name;
    if ((*jvmti)->GetClassSignature(jvmti, (*jni)->GetObjectClass(jni, object), &name, NULL))
        return false;
    bool matches = !strcmp(name, "Ljdk/internal/misc/CarrierThread;");
    (*jvmti)->Deallocate(jvmti, (unsigned char *)name);
    return matches;
}

void JNICALL sampler_on_thread_start(jvmtiEnv *jvmti, JNIEnv *jni, jthread thread)
{
    if (walk_is_attached() || (*jni)->IsSameObject(jni, thread, sampler_object))
        return;
    struct thread *added = calloc(1, sizeof *added);
    if (!added)
        return;
    added->object = (*jni)->NewGlobalRef(jni, thread);
    added->is_carrier = is_carrier(jvmti, jni, thread);
    walk_attach(&added->walker, jni);
    added->seen_at = read_clock(CLOCK_MONOTONIC);
    added->seen_cpu = read_clock(added->walker.clock);
    added->next = arrivals;
    while (!atomic_compare_exchange_weak(&arrivals, &added->next, added))
        continue;
}

void JNICALL sampler_on_thread_end(jvmtiEnv *jvmti, JNIEnv *jni, jthread thread)
{
    (void)jvmti;
    (void)jni;
    (void)thread;
    struct thread *ended = (struct thread *)walk_detach();
    if (!ended)
        return;
    ended->final_cpu = read_clock(ended->walker.clock);
    ended->has_ended = true;
}

/* The stack and the state of one moment, at a safepoint. NULL if the thread has ended. */
static jvmtiStackInfo *take_stack(jvmtiEnv *jvmti, const struct thread *thread)
{
    jvmtiStackInfo *stack;
    return (*jvmti)->GetThreadListStackTraces(jvmti, 1, &thread->object, MOST_FRAMES, &stack)
               ? NULL
               : stack;
}

static void write_running(jvmtiEnv *jvmti, JNIEnv *jni, const struct thread *thread, int64_t time)
{
    /* A carrier's own stack does not show the virtual thread that used the time. */
    jvmtiStackInfo *stack = thread->is_carrier ? NULL : take_stack(jvmti, thread);
    output_sample(jvmti, jni, RECORD_RUNNING, time, stack ? stack->frame_buffer : NULL,
                  stack ? stack->frame_count : 0);
    (*jvmti)->Deallocate(jvmti, (unsigned char *)stack);
}

static void write_walk(jvmtiEnv *jvmti, JNIEnv *jni, struct thread *thread)
{
    static jvmtiFrameInfo frames[MOST_FRAMES];
    struct walker *walker = &thread->walker;
    enum walk_state state = walker->state;
    if (state == WALK_FAILED) {
        write_running(jvmti, jni, thread, thread->asked_cpu);
    } else if (state == WALK_DONE) {
        for (jint i = 0; i < walker->depth; i++)
            frames[i] = (jvmtiFrameInfo){walker->frames[i].method, walker->frames[i].bci};
        output_sample(jvmti, jni, RECORD_RUNNING, thread->asked_cpu, frames, walker->depth);
    } else {
        return;
    }
    walker->state = WALK_IDLE;
}

static void write_wait(jvmtiEnv *jvmti, JNIEnv *jni, struct thread *thread)
{
    jvmtiStackInfo *wait = thread->wait;
    if (!wait)
        return;
    bool is_blocked = wait->state & JVMTI_THREAD_STATE_BLOCKED_ON_MONITOR_ENTER;
    output_sample(jvmti, jni, is_blocked ? RECORD_MONITOR : RECORD_WAITING, thread->waited,
                  wait->frame_buffer, wait->frame_count);
    (*jvmti)->Deallocate(jvmti, (unsigned char *)wait);
    thread->wait = NULL;
    thread->waited = 0;
}

/* To the JVM, native code is runnable even while it waits for input. */
static bool kernel_says_runnable(const struct thread *thread)
{
    char path[64], status[64] = "";
    snprintf(path, sizeof path, "/proc/self/task/%d/stat", thread->walker.id);
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return true;
    ssize_t length = read(descriptor, status, sizeof status - 1);
    close(descriptor);
    const char *name_end = length > 0 ? strrchr(status, ')') : NULL;
    return !name_end || !strncmp(name_end, ") R", 3);
}

static bool runs_java(jint state)
{
    return state & JVMTI_THREAD_STATE_RUNNABLE && !(state & JVMTI_THREAD_STATE_IN_NATIVE);
}

static void note_wait(jvmtiEnv *jvmti, struct thread *thread, int64_t elapsed)
{
    thread->waited += elapsed;
    thread->wait = take_stack(jvmti, thread);
    if (thread->wait && runs_java(thread->wait->state)) { /* the wait was over by then */
        (*jvmti)->Deallocate(jvmti, (unsigned char *)thread->wait);
        thread->wait = NULL;
    }
}

static int64_t take_cpu(struct thread *thread)
{
    int64_t time = thread->unplaced_cpu;
    if (!thread->has_run) {
        time += unclaimed_cpu;
        unclaimed_cpu = 0;
    }
    thread->unplaced_cpu = 0;
    thread->has_run = true;
    return time;
}

static void ask(struct thread *thread)
{
    if (thread->walker.state != WALK_IDLE)
        return;
    thread->asked_cpu = take_cpu(thread);
    walk_ask(&thread->walker);
}

/*
 * Running is weighed by CPU time, so that a busy machine does not stretch it. A thread in native
 * code gets no signal, which would end a call such as poll() with EINTR.
 */
static void look_at(jvmtiEnv *jvmti, JNIEnv *jni, struct thread *thread)
{
    int64_t now = read_clock(CLOCK_MONOTONIC), elapsed = now - thread->seen_at;
    int64_t used = read_clock(thread->walker.clock) - thread->seen_cpu;
    thread->seen_at = now;
    if (used <= 0) {
        thread->waited += thread->wait ? elapsed : 0;
        return;
    }
    thread->seen_cpu += used;
    thread->unplaced_cpu += used;
    write_wait(jvmti, jni, thread);
    jint state;
    if ((*jvmti)->GetThreadState(jvmti, thread->object, &state))
        return;
    /* JVMTI says that a carrier waits, while its virtual thread runs. */
    if (thread->is_carrier ? kernel_says_runnable(thread) : runs_java(state)) {
        /* The JVM's idle service threads are runnable too, and use time just to answer. */
        if (used >= INTERVAL_NANOSECONDS / 5 || kernel_says_runnable(thread))
            ask(thread);
    } else if (state & JVMTI_THREAD_STATE_RUNNABLE && kernel_says_runnable(thread)) {
        if (walk_uses_timers())
            ask(thread);
        else
            write_running(jvmti, jni, thread, take_cpu(thread));
    } else {
        note_wait(jvmti, thread, elapsed);
    }
}

static void admit_arrivals(void)
{
    for (struct thread *thread = atomic_exchange(&arrivals, NULL), *next; thread; thread = next) {
        next = thread->next;
        thread->next = threads;
        threads = thread;
    }
}

static void look_at_all(jvmtiEnv *jvmti, JNIEnv *jni)
{
    admit_arrivals();
    for (struct thread **link = &threads, *thread; (thread = *link);) {
        bool has_ended = thread->has_ended;
        write_walk(jvmti, jni, thread);
        if (has_ended) {
            write_wait(jvmti, jni, thread);
            unclaimed_cpu += thread->unplaced_cpu + thread->final_cpu - thread->seen_cpu;
            unclaimed_cpu += thread->walker.state == WALK_ASKED ? thread->asked_cpu : 0;
            *link = thread->next;
            walker_deinit(&thread->walker);
            (*jni)->DeleteGlobalRef(jni, thread->object);
            free(thread);
        } else {
            look_at(jvmti, jni, thread);
            link = &thread->next;
        }
    }
}

static void write_failed_walks(jvmtiEnv *jvmti, JNIEnv *jni)
{
    for (struct thread *thread = threads; thread; thread = thread->next) {
        if (thread->walker.state == WALK_FAILED)
            write_walk(jvmti, jni, thread);
    }
}

/* False once the sampler is stopped. */
static bool run_step(jvmtiEnv *jvmti, JNIEnv *jni, void (*step)(jvmtiEnv *jvmti, JNIEnv *jni))
{
    pthread_mutex_lock(&lock);
    bool goes_on = !is_stopped;
    if (goes_on && !(*jni)->PushLocalFrame(jni, 16)) {
        step(jvmti, jni);
        (*jni)->PopLocalFrame(jni, NULL);
    }
    pthread_mutex_unlock(&lock);
    return goes_on;
}

/* It varies, so that it cannot fall into step with a program that works to a timer. */
static int64_t next_interval(unsigned *seed)
{
    uint64_t doublings = output_size() / BYTES_PER_DOUBLING;
    int64_t interval = INTERVAL_NANOSECONDS / 2 + rand_r(seed) % INTERVAL_NANOSECONDS;
    return interval << (doublings < MOST_DOUBLINGS ? doublings : MOST_DOUBLINGS);
}

static void JNICALL run(jvmtiEnv *jvmti, JNIEnv *jni, void *argument)
{
    (void)argument;
    unsigned seed = 1;
    for (;;) {
        int64_t start = read_clock(CLOCK_THREAD_CPUTIME_ID);
        if (!run_step(jvmti, jni, look_at_all))
            return;
        int64_t rest = (read_clock(CLOCK_THREAD_CPUTIME_ID) - start) * REST_PER_WORK;
        int64_t interval = next_interval(&seed);
        int64_t deadline = read_clock(CLOCK_MONOTONIC) + (rest > interval ? rest : interval);
        while (walk_await_failure(deadline))
            run_step(jvmti, jni, write_failed_walks);
    }
}

/* It has a name, since one without would take "Thread-0" from the program. */
static jthread create_thread_object(JNIEnv *jni)
{
    jclass class = (*jni)->FindClass(jni, "java/lang/Thread");
    jmethodID constructor =
        class ? (*jni)->GetMethodID(jni, class, "<init>", "(Ljava/lang/String;)V") : NULL;
    jstring name = constructor ? (*jni)->NewStringUTF(jni, "proftools sampler") : NULL;
    jthread object = name ? (*jni)->NewObject(jni, class, constructor, name) : NULL;
    (*jni)->ExceptionClear(jni);
    return (*jni)->NewGlobalRef(jni, object);
}

bool sampler_start(jvmtiEnv *jvmti, JNIEnv *jni)
{
    sampler_object = create_thread_object(jni);
    return sampler_object &&
           !(*jvmti)->RunAgentThread(jvmti, sampler_object, run, NULL, JVMTI_THREAD_MAX_PRIORITY);
}

static void finish(jvmtiEnv *jvmti, JNIEnv *jni)
{
    for (struct thread *thread = threads; thread; thread = thread->next) {
        write_walk(jvmti, jni, thread);
        write_wait(jvmti, jni, thread);
    }
    is_stopped = true;
}

void sampler_stop(jvmtiEnv *jvmti, JNIEnv *jni)
{
    run_step(jvmti, jni, finish);
}
