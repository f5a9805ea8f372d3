/* The answer to a comparison, from either gate. */
#pragma once

#include "gate/sampled.h"
#include "gate/timing.h"

enum ruling { RULING_PASS, RULING_FAIL, RULING_UNJUDGED };

/* Why the evidence cannot tell. */
enum obstacle {
    OBSTACLE_NONE,
    OBSTACLE_ENDED_EARLY, /* most of what OLD did is missing from NEW */
    OBSTACLE_NEW_TOO_SHORT,
    OBSTACLE_OLD_TOO_SHORT,
    OBSTACLE_OLD_INCOMPLETE, /* it lacks most of what is warm in NEW */
    OBSTACLE_ESTIMATES,      /* different versions of the estimate counted the sides */
    OBSTACLE_DECISIONS,      /* only one side has the compiler's decisions */
    OBSTACLE_NEW_GAP,        /* some of its run is missing from its counts */
    OBSTACLE_OLD_GAP,
    OBSTACLE_SAME_CODE, /* the cost rose, and no code that ran has changed */
    OBSTACLE_SPREAD,    /* the cost rose, but no more than it varies between runs */
    OBSTACLE_UNLISTED,  /* it depends on what a baseline does not keep */
    OBSTACLE_SWAP,      /* it depends on built-in functions, whose time no count shows */
    OBSTACLE_LESS_WORK, /* it is within the budget only because it did less */
    OBSTACLE_TURNS,     /* it depends on how many turns a loop made in its time */
    OBSTACLE_SLACK,     /* it is within the budget only because of a gain that nobody blessed */
    OBSTACLE_SAMPLES,   /* they disagree with the counts, and are not sure */
};

struct verdict {
    enum ruling ruling;
    enum obstacle obstacle; /* if it is unjudged */
    bool has_gain;          /* it passes, and the same work costs less by more than the budget */
    bool may_have_slack;    /* it passes, but perhaps only because of an earlier gain */
    bool wants_more_runs;   /* further recordings of NEW could change the ruling */
    bool wants_more_time;   /* so could further timed pairs, or they would give the change a size */
    bool is_by_clock, is_by_samples; /* otherwise the counts decided */
    bool samples_agree;    /* they show the rise that failed, or the gain, and so where it is */
    bool overrules_counts; /* they would have ruled otherwise */
    struct measurement measured;
    double margin; /* how far chance between runs may have moved the impact */
};

static inline struct verdict verdict_unjudged(enum obstacle obstacle)
{
    return (struct verdict){.ruling = RULING_UNJUDGED, .obstacle = obstacle};
}
