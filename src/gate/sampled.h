/*
 * The change in time between two runs that were sampled apart, perhaps on different machines. What
 * is unknown is how much slower the second machine was. A *yardstick* tells: code that was not
 * edited and ran as often, so that it should take as long.
 */
#pragma once

#include "base/common.h"

/* Microseconds, on each side's own machine. */
struct time_pair {
    double old, new;
};

struct sampled_runs {
    struct time_pair busy;      /* all the time of a run */
    struct time_pair collector; /* the part of that in the garbage collector */
    struct time_pair pace;      /* of a fixed loop that was timed beside the run */
    bool is_same_processor;     /* or the same model */
    SPAN(const struct time_pair) yardsticks;
};

/* Fractions of the old run's time. Starts as {0}, which says that nothing is known. */
struct sampled_change {
    bool is_known;
    double impact, low, high;
    double likely_low, likely_high; /* a narrower interval: enough to doubt the counts */
};

struct sampled_change sampled_measure(const struct sampled_runs *runs);
