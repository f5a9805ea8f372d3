#include "family/jvm/sample/agent/walk.h"

#include <dlfcn.h>
#include <errno.h>
#include <pthread.h>
#include <semaphore.h>
#include <setjmp.h>
#include <signal.h>
#include <sys/syscall.h>
#include <unistd.h>

struct trace {
    JNIEnv *jni;
    jint depth; /* or why the walk failed */
    struct walked_frame *frames;
};

/* The depths for Java code without a whole frame: a stub, or a method's first instructions. */
enum { UNKNOWN_JAVA = -5, UNWALKABLE_JAVA = -6 };

/* Long enough for the sampler to wake and ask the JVM to stop this thread. */
enum { HOLD_NANOSECONDS = 50000 };

/* A timer that is due as soon as it is set would fire at once, and not at a tick. */
enum { TIMER_NANOSECONDS = 100000 };

/* The other kinds of thread-local storage may allocate, which a handler must not. */
#define THREAD_LOCAL __thread __attribute__((tls_model("initial-exec")))

static THREAD_LOCAL struct walker *volatile own_walker;
static THREAD_LOCAL sigjmp_buf *volatile escape;

static void (*get_call_trace)(struct trace *trace, jint most, void *context);
static int signal_number;
static struct sigaction jvm_on_fault;
static sem_t failures;
static _Atomic bool uses_timers;

/* HotSpot's walker can follow a bad pointer in a half-built frame. Other faults are the JVM's. */
static void on_fault(int number, siginfo_t *info, void *context)
{
    if (escape)
        siglongjmp(*escape, 1);
    jvm_on_fault.sa_sigaction(number, info, context);
}

static jint walk_from(struct walker *walker, ucontext_t *context)
{
    sigjmp_buf here;
    struct trace trace = {walker->jni, 0, walker->frames};
    if (sigsetjmp(here, true)) {
        escape = NULL;
        return UNKNOWN_JAVA;
    }
    escape = &here;
    get_call_trace(&trace, MOST_FRAMES, context);
    escape = NULL;
    return trace.depth;
}

#if defined(__x86_64__) || defined(__aarch64__)

#ifdef __x86_64__
#define PC(context) (context)->uc_mcontext.gregs[REG_RIP]
#define SP(context) (context)->uc_mcontext.gregs[REG_RSP]
#define FP(context) (context)->uc_mcontext.gregs[REG_RBP]
enum { INTO_CALL = 1 };
#else
#define PC(context) (context)->uc_mcontext.pc
#define SP(context) (context)->uc_mcontext.sp
#define FP(context) (context)->uc_mcontext.regs[29]
enum { INTO_CALL = 4 };
#endif

struct registers {
    uintptr_t pc, sp, fp;
};

/* 0 if the address is outside the live part of the stack. */
static uintptr_t stack_word(const struct walker *walker, uintptr_t sp, uintptr_t address)
{
    if (address < sp || address >= walker->stack_end || address % sizeof address)
        return 0;
    return *(const uintptr_t *)address; /* NOLINT(performance-no-int-to-ptr) */
}

/* The caller, if its frame pointer and the return address were saved at `link`. */
static struct registers caller_at(const struct walker *walker, uintptr_t sp, uintptr_t link)
{
    return (struct registers){stack_word(walker, sp, link + 8), link + 16,
                              stack_word(walker, sp, link)};
}

/* A stub for dispatch has no frame, and one such as arraycopy has a frame like C's. */
static jint walk_from_caller(struct walker *walker, const ucontext_t *context)
{
    uintptr_t sp = (uintptr_t)SP(context), fp = (uintptr_t)FP(context);
    const struct registers guesses[] = {
#ifdef __x86_64__
        {stack_word(walker, sp, sp), sp + 8, fp},
#else
        {context->uc_mcontext.regs[30], sp, fp},
#endif
        caller_at(walker, sp, sp),
        caller_at(walker, sp, fp),
    };
    jint depth = UNKNOWN_JAVA;
    ucontext_t caller = {.uc_mcontext = context->uc_mcontext};
    for (size_t i = 0; depth <= 0 && i < sizeof guesses / sizeof *guesses; i++) {
        if (guesses[i].pc <= UINT16_MAX)
            continue;
        /* The return address itself may belong to the next line. */
        PC(&caller) = (greg_t)(guesses[i].pc - INTO_CALL);
        SP(&caller) = (greg_t)guesses[i].sp;
        FP(&caller) = (greg_t)guesses[i].fp;
        depth = walk_from(walker, &caller);
    }
    return depth;
}

#else

static jint walk_from_caller(struct walker *walker, const ucontext_t *context)
{
    (void)walker;
    (void)context;
    return UNKNOWN_JAVA;
}

#endif

static void on_signal(int number, siginfo_t *info, void *context)
{
    (void)number;
    (void)info;
    struct walker *walker = own_walker;
    if (!walker || walker->state != WALK_ASKED)
        return;
    int saved_errno = errno;
    jint depth = walk_from(walker, context);
    if (depth == UNKNOWN_JAVA || depth == UNWALKABLE_JAVA)
        depth = walk_from_caller(walker, context);
    walker->depth = depth;
    walker->state = depth > 0 ? WALK_DONE : WALK_FAILED;
    if (depth <= 0) { /* mostly a call into the VM, whose return is a safepoint */
        sem_post(&failures);
        nanosleep(&(struct timespec){0, HOLD_NANOSECONDS}, NULL);
    }
    errno = saved_errno;
}

/* Another profiler may have taken the usual one. */
static int find_free_signal(void)
{
    static const int numbers[] = {SIGPROF, SIGVTALRM, SIGPWR};
    for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++) {
        struct sigaction action;
        if (!sigaction(numbers[i], NULL, &action) && action.sa_handler == SIG_DFL)
            return numbers[i];
    }
    return 0;
}

const char *walk_install(void)
{
    /* A program that embeds the JVM may have loaded it without RTLD_GLOBAL. */
    void *jvm = dlopen("libjvm.so", RTLD_LAZY | RTLD_NOLOAD);
    *(void **)&get_call_trace = dlsym(jvm ? jvm : RTLD_DEFAULT, "AsyncGetCallTrace");
    if (!get_call_trace)
        return "it has no AsyncGetCallTrace";
    signal_number = find_free_signal();
    if (!signal_number)
        return "SIGPROF, SIGVTALRM and SIGPWR are all in use; leave out other profilers";
    sem_init(&failures, 0, 0);
    sigaction(SIGSEGV, NULL, &jvm_on_fault);
    struct sigaction guard = jvm_on_fault;
    guard.sa_sigaction = on_fault;
    sigaddset(&guard.sa_mask, signal_number);
    if (jvm_on_fault.sa_flags & SA_SIGINFO)
        sigaction(SIGSEGV, &guard, NULL);
    struct sigaction action = {.sa_sigaction = on_signal, .sa_flags = SA_SIGINFO | SA_RESTART};
    sigaction(signal_number, &action, NULL);
    return NULL;
}

static uintptr_t find_stack_end(void)
{
    pthread_attr_t attributes;
    void *start = NULL;
    size_t size = 0;
    if (pthread_getattr_np(pthread_self(), &attributes))
        return 0;
    pthread_attr_getstack(&attributes, &start, &size);
    pthread_attr_destroy(&attributes);
    return (uintptr_t)start + size;
}

void walk_attach(struct walker *walker, JNIEnv *jni)
{
    walker->id = (pid_t)syscall(SYS_gettid);
    pthread_getcpuclockid(pthread_self(), &walker->clock);
    walker->jni = jni;
    walker->stack_end = find_stack_end();
    own_walker = walker;
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, signal_number);
    pthread_sigmask(SIG_UNBLOCK, &signals, NULL);
}

struct walker *walk_detach(void)
{
    struct walker *walker = own_walker;
    own_walker = NULL;
    return walker;
}

bool walk_is_attached(void)
{
    return own_walker;
}

void walker_deinit(struct walker *walker)
{
    if (walker->has_timer)
        timer_delete(walker->timer);
}

void walk_use_timers(void)
{
    uses_timers = true;
}

bool walk_uses_timers(void)
{
    return uses_timers;
}

static bool set_timer(struct walker *walker)
{
    struct sigevent event = {.sigev_notify = SIGEV_THREAD_ID, .sigev_signo = signal_number};
    event._sigev_un._tid = walker->id; /* glibc has no public name for it */
    walker->has_timer = walker->has_timer || !timer_create(walker->clock, &event, &walker->timer);
    const struct itimerspec soon = {.it_value.tv_nsec = TIMER_NANOSECONDS};
    return walker->has_timer && !timer_settime(walker->timer, 0, &soon, NULL);
}

void walk_ask(struct walker *walker)
{
    walker->state = WALK_ASKED;
    if (uses_timers ? !set_timer(walker)
                    : syscall(SYS_tgkill, getpid(), walker->id, signal_number) != 0)
        walker->state = WALK_IDLE;
}

bool walk_await_failure(int64_t deadline)
{
    struct timespec time = {(time_t)(deadline / 1000000000), (long)(deadline % 1000000000)};
    return !sem_clockwait(&failures, CLOCK_MONOTONIC, &time);
}
