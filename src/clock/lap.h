/* One timed run of a command, or of two at once. Each has a process group of its own. */
#pragma once

#include "clock/claims.h"
#include "clock/usage.h"
#include "record/process.h"

struct timed_command {
    name_list words; /* followed by NULL */
    const char *folder;
    name_list environment; /* NAME=VALUE, on top of ours */
};

struct lap {
    const struct timed_command *command;
    struct claims *claims; /* to be filled; may be NULL */

    struct usage usage;
    int status;   /* as waitpid() gives it */
    bool was_cut; /* it was stopped at the deadline */
};

struct lap_options {
    const struct recorder *recorder;
    bool keeps_build_tools;
    const struct held_signals *signals;
    unsigned pair; /* how many came before */
};

/*
 * Runs one lap, or two together on one core, so that both meet the same noise. Their output is
 * dropped, and no process is left. Ctrl-C is an error, and stays pending.
 */
MUST_CHECK struct error *laps_run(struct lap *const *laps, size_t count,
                                  const struct lap_options *options, double deadline);
