/* An idle process in our group, which tells a signal to the group from one to us alone. */
#pragma once

#include <signal.h>
#include <stdbool.h>

/* Starts as {0}. */
struct witness {
    pid_t id;
    int pipe; /* it ends when this is closed */
};

/* `signals` must be blocked. A witness that cannot be started sees nothing. */
void witness_start(struct witness *witness, const sigset_t *signals);
void witness_deinit(struct witness *witness);

/* Whether one of them has reached it since the last call. */
bool witness_was_signalled(struct witness *witness, const sigset_t *signals);
