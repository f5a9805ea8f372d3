/*
 * Saving each thread's counts when a signal is about to end the process.
 *
 * A listener in JavaScript would wait for a busy loop to end. So a thread of ours interrupts each
 * of the program's, which saves its counts and runs no further. Then the signal takes its course.
 */
#include "family/v8/record/addon/addon.h"

#include <fcntl.h>
#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

/* Node-API has no interrupts, so these are from the C++ interfaces of V8 and node. */
void *current_isolate(void) __asm__("_ZN2v87Isolate10GetCurrentEv");
void allow_scripts(void *scope,
                   void *isolate) __asm__("_ZN2v87Isolate29AllowJavascriptExecutionScopeC1EPS0_");
void *current_context(void *isolate) __asm__("_ZN2v87Isolate17GetCurrentContextEv");
void *
environment_of(void *context) __asm__("_ZN4node21GetCurrentEnvironmentEN2v85LocalINS0_7ContextEEE");
void request_interrupt(void *environment, void (*callback)(void *), void *argument) __asm__(
    "_ZN4node16RequestInterruptEPNS_11EnvironmentEPFvPvES2_");

/* Stands for SIGKILL, which cannot be caught. preload.cjs has the same number. */
enum { KILL_REQUEST = 61 };

/* A thread that is blocked, as in execSync(), heeds no interrupt. One that is at work gets longer.
 */
enum { BLOCKED_MILLISECONDS = 2000, WORKING_MILLISECONDS = 30000, POLL_MILLISECONDS = 2 };

enum state { RUNNING, LEAVING, SAVING, DONE };

struct thread {
    struct thread *next;
    enum state state;
    pid_t id;
    void *environment;
    napi_env env;
    napi_ref save;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER; /* for the list and its states */
static struct thread *threads;
static pthread_key_t own_thread;
static sem_t arrival;
static atomic_int arrived_signal;
static struct sigaction previous_actions[NSIG];

static bool change_state(struct thread *thread, enum state from, enum state to)
{
    pthread_mutex_lock(&lock);
    bool changes = thread->state == from;
    if (changes)
        thread->state = to;
    pthread_mutex_unlock(&lock);
    return changes;
}

static void save_and_halt(void *argument)
{
    struct thread *thread = argument;
    napi_scope scope;
    napi_value save, result;
    if (!change_state(thread, RUNNING, SAVING))
        return;
    void *permission[8]; /* room for V8's object, which lasts as long as the thread */
    allow_scripts(permission, current_isolate());
    if (!napi_open_handle_scope(thread->env, &scope) &&
        !napi_get_reference_value(thread->env, thread->save, &save))
        napi_call_function(thread->env, save, save, 0, NULL, &result);
    change_state(thread, SAVING, DONE);
    for (;;)
        pause();
}

/* On a busy machine, a thread may wait long for a processor. */
static bool is_runnable(pid_t id)
{
    char path[64], status[128] = "";
    snprintf(path, sizeof path, "/proc/self/task/%d/stat", id);
    int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return false;
    bool is_read = read(file, status, sizeof status - 1) > 0;
    close(file);
    return is_read && strstr(status, ") R ");
}

/* Interrupts on every call, since a thread may have started meanwhile. */
static bool must_wait(int milliseconds)
{
    bool waits = false;
    pthread_mutex_lock(&lock);
    for (struct thread *thread = threads; thread; thread = thread->next) {
        if (thread->state == RUNNING) {
            request_interrupt(thread->environment, save_and_halt, thread);
            waits |= milliseconds < BLOCKED_MILLISECONDS || is_runnable(thread->id);
        } else {
            waits |= thread->state != DONE;
        }
    }
    pthread_mutex_unlock(&lock);
    return waits && milliseconds < WORKING_MILLISECONDS;
}

static void *await_signal(void *unused)
{
    while (sem_wait(&arrival))
        continue;
    for (int waited = 0; must_wait(waited); waited += POLL_MILLISECONDS)
        nanosleep(&(struct timespec){0, POLL_MILLISECONDS * 1000000L}, NULL);
    int number = arrived_signal;
    sigaction(number, &previous_actions[number], NULL); /* node's own resets the terminal */
    kill(getpid(), number == KILL_REQUEST ? SIGKILL : number);
    return unused;
}

static void on_signal(int number)
{
    if (atomic_compare_exchange_strong(&arrived_signal, &(int){0}, number))
        sem_post(&arrival);
}

static void catch_number(int number)
{
    struct sigaction action = {.sa_handler = on_signal, .sa_flags = SA_RESTART}, previous;
    if (!sigaction(number, &action, &previous) && previous.sa_handler != on_signal)
        previous_actions[number] = previous;
}

/* Node writes the counts of a thread that ends by itself, and an interrupt would split them. */
static void mark_leaving(void *thread)
{
    change_state(thread, RUNNING, LEAVING);
}

static void forget_thread(void *thread)
{
    pthread_mutex_lock(&lock);
    struct thread **link = &threads;
    while (*link != thread)
        link = &(*link)->next;
    *link = (*link)->next;
    pthread_mutex_unlock(&lock);
    free(thread);
}

static bool is_started;

static void start(void)
{
    sigset_t all, previous;
    pthread_t waiter;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &previous);
    is_started = !sem_init(&arrival, 0, 0) && !pthread_key_create(&own_thread, forget_thread) &&
                 !pthread_create(&waiter, NULL, await_signal, NULL);
    pthread_sigmask(SIG_SETMASK, &previous, NULL);
    if (is_started)
        catch_number(KILL_REQUEST);
}

napi_value join_thread(napi_env env, napi_call call)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    napi_value save;
    napi_ref reference;
    pthread_once(&once, start);
    if (!is_started || pthread_getspecific(own_thread) ||
        napi_get_cb_info(env, call, &(size_t){1}, &save, NULL, NULL) ||
        napi_create_reference(env, save, 1, &reference))
        return NULL;
    struct thread *thread = malloc(sizeof *thread);
    if (!thread)
        return NULL;
    void *environment = environment_of(current_context(current_isolate()));
    pthread_mutex_lock(&lock);
    *thread = (struct thread){threads, RUNNING, gettid(), environment, env, reference};
    threads = thread;
    pthread_mutex_unlock(&lock);
    pthread_setspecific(own_thread, thread);
    napi_add_env_cleanup_hook(env, mark_leaving, thread);
    return NULL;
}

napi_value leave_thread(napi_env env, napi_call call)
{
    (void)env, (void)call;
    if (is_started && pthread_getspecific(own_thread))
        mark_leaving(pthread_getspecific(own_thread));
    return NULL;
}

static bool read_signal(napi_env env, napi_value value, int32_t *number)
{
    return is_started && !napi_get_value_int32(env, value, number) && *number > 0 && *number < NSIG;
}

napi_value catch_signal(napi_env env, napi_call call)
{
    napi_value given;
    int32_t number;
    if (!napi_get_cb_info(env, call, &(size_t){1}, &given, NULL, NULL) &&
        read_signal(env, given, &number))
        catch_number(number);
    return NULL;
}

/* A thread that sends its own process a fatal signal must not reach its next statement. */
napi_value signal_self(napi_env env, napi_call call)
{
    napi_value given[2];
    int32_t target, number;
    struct sigaction action;
    if (napi_get_cb_info(env, call, &(size_t){2}, given, NULL, NULL) ||
        napi_get_value_int32(env, given[0], &target) || !read_signal(env, given[1], &number) ||
        sigaction(number, NULL, &action) || action.sa_handler != on_signal)
        return NULL;
    struct thread *thread = pthread_getspecific(own_thread);
    if (thread && !kill(target, number))
        save_and_halt(thread);
    return NULL;
}
