/* What the clock and the samplers saw of the two sides of a comparison. */
#pragma once

#include "gate/timing.h"
#include "pair/sides.h"

/* Starts as {0}. */
struct reading {
    struct timing timing;
    double seconds[SIDES], waiting[SIDES]; /* of a mean run, and the part with no thread at work */
    double compiling;                      /* beside OLD's, and not part of it */
    const char *why_not;                   /* if there is no pair: why nothing could be timed */
    const char *why_in_turns;              /* or NULL */

    const struct profile *samples[SIDES]; /* see model/time_spent.h; either may be NULL */
    const char *why_unsampled;            /* if samples were wanted in vain */
};

static inline bool reading_has_pairs(const struct reading *reading)
{
    return reading && reading->timing.ratios.count > 0;
}
