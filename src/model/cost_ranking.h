/* The things in one profile that its JIT cannot do well, costliest first. */
#pragma once

#include "model/cost.h"

/* What the samples show on one line. */
struct line_time {
    bool is_sampled;
    uint32_t line;       /* 0 if unknown */
    double microseconds; /* in one run */

    /* Its largest entry; see time_spent.h. */
    const char *key, *callee;
    double share;

    bool is_outside; /* most of it lies in code that the line calls */
};

struct cost_item {
    const struct profiling_info *info;
    int32_t index;           /* a place in its code, or WHOLE */
    const struct site *site; /* NULL if none is there */
    double impact;           /* its share of the run's time if that is sampled, or else cost */

    /* Its largest entry. A sampled line may have none, and then the weight is NULL. */
    const struct cost_weight *weight;
    const char *name; /* may be NULL */
    uint64_t count;   /* in one run */
    bool is_outside;  /* it lies in methods that were left out */

    struct line_time time;
    double estimate; /* of a sampled line: that entry's share of the run's cost */

    /* Of a live profile. Its time is its method's if time.line is 0, and its count the warm-up's.
     */
    bool is_live;
    double method_share; /* of the sampled time */
};

typedef VECTOR(struct cost_item) cost_ranking;

/* Its kind and title, with the fix that suits this place. */
struct cost_advice cost_item_advice(const struct cost_item *item);

/* A call that is too large to inline is listed once, at the callee, if the profile has that. */
MUST_CHECK struct error *rank_costs(const struct profile *profile, cost_ranking *items);
