/*
 * The keeper is the process that lets each stopped call go on. A filter cannot be taken off, and
 * its calls fail once nobody listens. That would break a daemon that outlives the command, and a
 * command that cleans up after Ctrl-C has killed us. So the keeper is detached, and lives exactly
 * as long as a filtered process does.
 *
 * It does not read the calls itself, since Yama lets only an ancestor read a process's memory. It
 * reports each over a socket, the line, and waits for one byte in reply.
 */
#pragma once

#include "base/common.h"

#include <linux/seccomp.h>

struct keeper_report {
    struct seccomp_notif call;
    uint64_t is_last; /* no call, but word that every call until now was reported */
};

/* Returns the line, or -1. To end the reports, shut it down for writing. */
int claim_keeper_start(void);

/* Gives the keeper the listener of a filter. It is async-signal-safe. */
void claim_keeper_hand_over(int line, int listener);
