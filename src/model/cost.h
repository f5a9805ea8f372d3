/*
 * The estimate of what a run costs once compiled. A profile stores only counts, in sections, so
 * that they merge exactly. The family's table of weights turns them into time.
 */
#pragma once

#include "model/live.h"

enum cost_part {
    COST_WORK,
    COST_DISPATCH,
    COST_INLINING,
    COST_ALLOCATION,
    COST_EXCEPTIONS,
    COST_DEOPTIMIZATION,
    COST_LOCKING,
    COST_PART_COUNT
};

/* By enum cost_part; ends with NULL. */
extern const char *const cost_part_names[];

/* Something that a JIT cannot do well, for a list of costs. */
struct cost_advice {
    const char *kind;  /* as a diff names it: "morphism" */
    const char *title; /* "call through a table" */
    const char *fix;   /* a sentence or two */

    /* A fix that suits the site better, or NULL. It may be NULL itself. */
    const char *(*fix_at)(const struct site *site);
};

/* One thing that is counted. */
struct cost_weight {
    const char *key; /* of its entries in the cost and outside sections */
    enum cost_part part;
    double nanoseconds;
    const char *noun;                 /* "table call" */
    const struct cost_advice *advice; /* NULL for ordinary work, and for what only adds to a size */
};

/* In estimated nanoseconds. */
struct cost {
    double parts[COST_PART_COUNT];
};

static inline bool profile_has_cost(const struct profile_header *header)
{
    return producer_records(&header->producer, SECTION_COST) && !profile_is_live(header);
}

/* An estimated count, as it is stored. */
static inline uint64_t round_count(double count)
{
    return count < 0x1p63 ? (uint64_t)(count + 0.5) : UINT64_MAX;
}

/* NULL for a key that this release does not know. */
const struct cost_weight *cost_weight_of(const struct family *family, const char *key);

/* Adds what the entries of a cost or outside section come to, times `scale`. */
void cost_add_entries(struct cost *cost, const struct family *family, section_list entries,
                      double scale);

/* Adds the method's own cost and what it causes in methods that were left out, times `scale`. */
void cost_add_method(struct cost *cost, const struct family *family,
                     const struct profiling_info *info, double scale);

/* Adds `part` times `factor`. */
void cost_add(struct cost *sum, const struct cost *part, double factor);

/* The runs, or with a glob the calls of the methods that match it. */
double profile_units(const struct profile *profile, const char *per);

/* The whole cost of one run, with what is untraced and what a pruned profile has summed. */
struct cost cost_of_profile_in(const struct family *family, const struct profile *profile);

static inline struct cost cost_of_profile(const struct profile *profile)
{
    return cost_of_profile_in(profile->header.family, profile);
}

/* Says that the profile called `name` has no cost, and what to do. */
NEW_ERROR struct error *no_cost_error(const struct profile *profile, const char *name);

double cost_total(const struct cost *cost);
