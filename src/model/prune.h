/* A profile cut down to what can matter at a budget, so that people can review it as a baseline. */
#pragma once

#include "model/cost.h"

struct prune_options {
    double budget;
    const char *per; /* methods that match are kept, as cost is divided by their calls; or NULL */
};

static inline bool profile_is_pruned(const struct profile_header *header)
{
    return sections_tagged(header->sections, SECTION_REST).length;
}

static inline bool profile_is_baseline(const struct profile *profile)
{
    return profile->is_baseline_text || profile_is_pruned(&profile->header);
}

/* A caller is kept from this part of a method's calls, and through this many pruned wrappers. */
#define PRUNED_LEAST_CALLER 0.2
enum { PRUNED_MOST_WRAPPERS = 4 };

/* It lists every method that costs this part of its run. 0 if it is not pruned. */
double pruned_least_method(const struct profile_header *header);

/* The budget that it was pruned for. */
double pruned_budget(const struct profile_header *header);

/*
 * Keeps the costly methods, and the calls that would pass the budget if they went through a table.
 * The rest is summed, so the whole cost stays. `pruned` starts as {0}, and borrows from `whole`.
 */
MUST_CHECK struct error *profile_prune(const struct profile *whole, const char *name,
                                       const struct prune_options *options, struct profile *pruned);
