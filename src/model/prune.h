/* A profile cut down to what can matter at a budget, so that people can review it as a baseline. */
#pragma once

#include "model/cost.h"

struct prune_options {
    double budget;
    const char
        *per; /* methods that match are kept, since cost is divided by their calls; may be NULL */

    /*
     * A pruned profile that this one will be compared with, or NULL. Its budget holds, and what it
     * has is kept. Anything else must be twice as large, so that nothing flips at the threshold.
     */
    const struct profile *like;
};

static inline bool profile_is_pruned(const struct profile_header *header)
{
    return sections_tagged(header->sections, SECTION_REST).length;
}

/* The budget that it was pruned for. */
double pruned_budget(const struct profile_header *header);

/*
 * Keeps the costly methods, and the calls that would pass the budget if they went through a table.
 * The rest is summed, so the whole cost stays. `pruned` starts as {0}, and borrows from `whole`.
 */
MUST_CHECK struct error *profile_prune(const struct profile *whole, const char *name,
                                       const struct prune_options *options, struct profile *pruned);
