/* Timing two commands in pairs, in the most sensitive way that is safe for them. */
#pragma once

#include "clock/lap.h"
#include "ledger/reading.h"

/* Set the first four members, and zero the rest. */
struct series {
    struct timed_command commands[SIDES];
    struct lap_options options;
    struct arena *arena; /* for the reading's texts */
    double deadline;     /* by seconds_now() */

    struct reading reading;
    struct lap rehearsal[SIDES];
    bool is_over;        /* no further pair can be had */
    bool by_wall;        /* it has threads, so the time that passes counts, and not the CPU's */
    bool counts_waiting; /* else what little there is would only add noise */
    double pair_seconds; /* how long the last pair took */
};

/*
 * Runs each side alone, to learn whether it has threads, waits, or wants what the other wants. If
 * a command fails or is too long, the reading says why nothing can be timed.
 */
MUST_CHECK struct error *series_rehearse(struct series *series);

/* Adds a pair to the reading, or finds that the series is over. */
MUST_CHECK struct error *series_add_pair(struct series *series);
