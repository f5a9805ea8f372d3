/* Where a profile's work is: the totals and rankings that summaries show. */
#pragma once

#include "model/profile.h"

enum ranking_kind {
    RANK_METHODS,       /* by work */
    RANK_POLYMORPHIC,   /* sites with two types or more, by count */
    RANK_UNPREDICTABLE, /* branches, by how often they went the rarer way */
    RANK_DEOPTIMIZED,   /* sites with traps and methods with deoptimizations, by work */
    RANKING_KIND_COUNT
};

struct ranked {
    const struct profiling_info *info;
    const struct site *site; /* NULL for a method */
    uint64_t weight;

    /* Of a live profile, where they come before the weight. */
    uint64_t recompiles; /* under RANK_DEOPTIMIZED */
    double time_share;
};

typedef VECTOR(struct ranked) ranking;

/* The heaviest first. */
MUST_CHECK struct error *rank_profile(const struct profile *profile, enum ranking_kind kind,
                                      ranking *result);

enum { MEGAMORPHIC = 3 };

struct profile_totals {
    uint64_t work, sites;
    uint64_t calls[MEGAMORPHIC + 1]; /* virtual calls made at sites of each morphism */
    uint64_t all_calls;              /* those with a morphism above 0 */
};

struct profile_totals profile_totals(const struct profile *profile);
void profile_totals_add(struct profile_totals *totals, const struct profile_header *header,
                        const struct profiling_info *info);

/* What to call the calls of profile_totals.calls[morphism]. */
const char *call_morphism_name(const struct profile_header *header, uint32_t morphism);
