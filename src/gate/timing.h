/* The sequential test on paired timings. Amounts are fractions of the old side's time. */
#pragma once

#include "base/student.h"

#include <stdbool.h>

/* The interval's error is set for a series that is looked at after each of this many pairs. */
enum { MOST_PAIRS = 60 };

/* Starts as {0}, which says that nothing was timed. */
struct timing {
    struct samples ratios;       /* for each pair of runs, the logarithm of NEW's time over OLD's */
    struct samples whole_ratios; /* the same with the compiler's time, which those leave out */
    bool is_in_turns;            /* the two runs of a pair did not share their noise */
    double warm_share;           /* the part of the time in which an estimated change would show */
    double accepted;             /* the rise that the policy accepts */
};

struct measurement {
    double impact, low, high;
    double likely_high; /* the top of a narrower interval, for a ruling that risks less */
    unsigned runs;      /* of each side; 0 if nothing was timed */
};

/* The interval holds wherever the series is stopped, so it may be consulted after every pair. */
struct measurement timing_measure(const struct timing *timing);

/* Whether NEW is surely faster with its compiler's time counted too. */
bool timing_shows_whole_gain(const struct timing *timing);

/* Whether the interval is narrow enough to tell a reader how large the change is. */
bool measurement_has_size(const struct measurement *measured);
