/* Stage 1: the numbers of both sides, in a form that can be compared. Nothing is judged here. */
#pragma once

#include "findings/comparison.h"

/* Fills the findings' coverage and methods_compared, and the work of both sides. */
void measure_profiles(struct comparison *comparison);

/* Fills the "Measure" part of the comparison for its subject. */
MUST_CHECK struct error *measure_subject(struct comparison *comparison);

/* After that: whether a pruned side lacks the subject, and may well have had it all the same. */
bool subject_is_unlisted(const struct comparison *comparison);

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

/* Replaces the subject's old branch with its negation, so that "taken" means the same on both
 * sides. */
MUST_CHECK struct error *negate_old_branch(struct comparison *comparison);
