/*
 * A running thread's stack, taken in a signal handler. JVMTI would wait for a safepoint, and so
 * blame the end of a loop or of a method for all that was inlined there.
 */
#pragma once

#include "family/jvm/sample/format.h"

#include <jvmti.h>
#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>
#include <time.h>

enum walk_state { WALK_IDLE, WALK_ASKED, WALK_DONE, WALK_FAILED };

/* As AsyncGetCallTrace() fills it in. No header declares it. */
struct walked_frame {
    jint bci;
    jmethodID method;
};

/* One for each thread. The frames are the handler's while the state is WALK_ASKED. */
struct walker {
    _Atomic enum walk_state state;
    pid_t id;
    clockid_t clock; /* of its CPU time */
    timer_t timer;
    bool has_timer;
    JNIEnv *jni;
    uintptr_t stack_end;
    jint depth;
    struct walked_frame frames[MOST_FRAMES];
};

/* Installs the handlers, after the JVM's own. Returns why it cannot, or NULL. */
const char *walk_install(void);

/* These three are about the calling thread. */
void walk_attach(struct walker *walker, JNIEnv *jni);
struct walker *walk_detach(void);
bool walk_is_attached(void);

void walker_deinit(struct walker *walker);

/* The thread answers when it next runs. */
void walk_ask(struct walker *walker);

/*
 * A signal may arrive just as its thread has entered a call such as poll(), and end that with
 * EINTR. The JDK then tries again, but other native code may not. After this, the signal comes from
 * a timer of CPU time, which interrupts no call, and fires only at the kernel's next tick.
 */
void walk_use_timers(void);
bool walk_uses_timers(void);

/* Waits until `deadline` on CLOCK_MONOTONIC. True, and at once, if a walk fails meanwhile. */
bool walk_await_failure(int64_t deadline);
