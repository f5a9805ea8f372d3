/* The things in one profile that its JIT cannot do well, costliest first. */
#pragma once

#include "model/cost.h"

struct cost_item {
    const struct profiling_info *info;
    int32_t index;           /* a place in its code, or WHOLE */
    const struct site *site; /* NULL if none is there */
    double impact;           /* its share of the run's cost */

    /* Its largest entry. */
    const struct cost_weight *weight;
    const char *name; /* may be NULL */
    uint64_t count;   /* in one run */
    bool is_outside;  /* it lies in methods that were left out */
};

typedef VECTOR(struct cost_item) cost_ranking;

/* A sentence or two on what usually helps. */
const char *cost_item_fix(const struct cost_item *item);

/* A call that is too large to inline is listed once, at the callee, if the profile has that. */
MUST_CHECK struct error *rank_costs(const struct profile *profile, cost_ranking *items);
