/* Running a command, with the signals that ask us to stop under our control. */
#pragma once

#include "base/error.h"

#include <signal.h>

/*
 * While one of these lives, such signals and SIGCHLD wait to be taken. Give it
 * CLEANUP(signals_release).
 */
struct held_signals {
    sigset_t held, previous;
};

void signals_hold(struct held_signals *signals);
void signals_release(struct held_signals *signals);

/* Takes one of them, or gives 0 after `seconds`. `sender` may be NULL. */
int signals_wait(const struct held_signals *signals, double seconds, siginfo_t *sender);

/* Whether a held signal that asks us to stop is waiting. */
bool interruption_is_pending(void);

double seconds_now(void);

/* The processors that this process may use. */
unsigned available_cores(void);

struct process {
    name_list arguments; /* followed by NULL */
    const char *output;  /* a file for its standard output; NULL leaves it ours */
    bool has_no_input;   /* its standard input is empty */
    bool drops_errors;   /* its standard error goes nowhere */

    /* Told of each signal that is passed on, with the child's id. May be NULL. */
    void (*on_signal)(void *context, int signal_number, pid_t child);
    void (*on_tick)(void *context); /* about fifty times a second; may be NULL */
    void *context;

    pid_t id;
    int status;       /* as waitpid() gives it */
    bool interrupted; /* someone other than itself asked it to stop */
};

/*
 * Runs it to its end. A signal reaches it once, whether it was sent to us or to our whole group.
 */
MUST_CHECK struct error *process_run(struct process *process, const struct held_signals *signals);

/* An error that says how it ended, unless it succeeded. */
MUST_CHECK struct error *process_check(const struct process *process);
