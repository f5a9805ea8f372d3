/* Stage 2: the numbers of both sides, in a form that can be compared. Nothing is judged here. */
#pragma once

#include "diff/comparison.h"

/* Fills the diff's coverage and methods_compared, and the work of both sides. */
void measure_profiles(struct comparison *comparison);

/* Fills the "Measure" part of the comparison for its subject. */
MUST_CHECK struct error *measure_subject(struct comparison *comparison);

/* For a family's measure_site(). Each fills the outcomes of a site that both sides have. */
MUST_CHECK struct error *measure_taken(struct comparison *comparison);
MUST_CHECK struct error *measure_arms(struct comparison *comparison);
MUST_CHECK struct error *measure_types(struct comparison *comparison);

/* Whether a side has too few samples at the site, in all or for each run. */
bool site_is_cold(const struct comparison *comparison);

/* The same, and counts the site as warm or as having cooled, for the remarks. */
bool tally_warmth(struct comparison *comparison);

/* How much of the whole went from some outcomes to others, in millionths. */
struct shift {
    uint64_t seen; /* between the means */
    uint64_t sure; /* beyond what chance between runs and unseen samples allow */
    bool varied;   /* some outcome differed between the runs of one side */
};

struct shift measure_shift(const struct comparison *comparison);

/* An amount of work in one run, as a fraction of all of that side's. */
static inline double share_of_work(const struct comparison *comparison, enum side side, double work)
{
    return comparison->work_per_run[side] > 0 ? work / comparison->work_per_run[side] : 0;
}

/* Whether neither is more than `factor` times the other. */
static inline bool are_within_factor(double a, double b, double factor)
{
    return a <= b * factor && b <= a * factor;
}

/* The counts of the branch, had its test been the opposite one. */
struct site negated_branch(const struct site *branch);

/* Replaces the subject's old branch with that, so that "taken" means the same on both sides. */
MUST_CHECK struct error *negate_old_branch(struct comparison *comparison);
