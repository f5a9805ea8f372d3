/*
 * A diff while it is worked out. Shared by the judge_*.c files, which each know some kinds of
 * change.
 */
#pragma once

#include "diff/align.h"
#include "diff/pairing.h"
#include "diff/policy.h"

enum side { OLD, NEW, SIDES };

/* One outcome of the site being judged, on both sides. */
struct paired_outcome {
    const char *label;
    const struct row *rows[SIDES]; /* NULL where a side does not list it */
    uint32_t shares[SIDES];
    struct spread bounds[SIDES]; /* what its share in a single run is known to lie within */
    uint32_t noise;              /* the most that it moved between the runs of one side */
};

typedef VECTOR(struct change) change_vector;

struct comparison {
    struct diff *diff;
    const struct profile_header *headers[SIDES];
    double work_per_run[SIDES];
    bool sources_differ; /* they come from different producers, which list and count differently */
    struct pairing pairing;
    change_vector changes;
    struct buffer text;
    size_t warm_sites, cooled_sites, wrapped_methods;

    /* The method and the site being judged. One side of either may be NULL. */
    const struct profiling_info *infos[SIDES];
    double thresholds[THRESHOLD_COUNT];
    const struct site *sites[SIDES];
    site_pair_list site_pairs;
    VECTOR(struct paired_outcome) outcomes;
};

struct finding {
    enum change_kind kind;
    enum severity severity;
    const char *title, *why;
    const char *doubt;        /* why it is not certain, which makes it a note; may be NULL */
    const char *texts[SIDES]; /* the evidence; NULL for the site's own, with its outcomes */
};

/* Adds a change at the method and site being judged. A note is dropped unless it is wanted. */
MUST_CHECK struct error *report(struct comparison *comparison, struct finding finding);

/* The same, but a note is kept: it may turn out to follow from a finding. */
MUST_CHECK struct error *report_even_as_note(struct comparison *comparison, struct finding finding);

/* Moves comparison->text to the diff. */
MUST_CHECK struct error *take_text(struct comparison *comparison, const char **text);

/* The method's name in NEW, or in OLD if it is gone. */
const char *judged_name(const struct comparison *comparison);

/* A threshold that is a share, in millionths. */
uint32_t threshold_share(const struct comparison *comparison, enum threshold threshold);

/* How many samples stand behind the site on one side; for a source without counts, an estimate. */
uint64_t samples_on(const struct comparison *comparison, enum side side);

/* Reasons for doubt, or NULL. */
const char *doubt_if_cold(const struct comparison *comparison);
const char *doubt_if_wrapped(const struct comparison *comparison);

#define DOUBT_VARIED "It varied this much between the runs of one side."

/* outcomes.c */

/* Fills comparison->outcomes with the types or arms of both sides. */
MUST_CHECK struct error *pair_outcomes(struct comparison *comparison);

/* Fills them with "taken" and "not taken". */
MUST_CHECK struct error *pair_branch_outcomes(struct comparison *comparison);

/* The share of the samples whose type has no row. */
struct spread other_bounds(const struct comparison *comparison, enum side side);

/* A quick test, which most sites pass, that no rule can find anything in their shares. */
bool barely_moved(const struct comparison *comparison);

/*
 * Reports `finding` if the outcomes' shares moved by the threshold, and a note if they nearly did.
 */
MUST_CHECK struct error *judge_shift(struct comparison *comparison, struct finding finding,
                                     bool *found);

/* Each of these judges the current site, which both sides have unless it says otherwise. */
MUST_CHECK struct error *judge_branch(struct comparison *comparison);
MUST_CHECK struct error *judge_switch(struct comparison *comparison);
MUST_CHECK struct error *judge_types(struct comparison *comparison);
MUST_CHECK struct error *judge_lone_site(struct comparison *comparison);   /* on one side only */
MUST_CHECK struct error *judge_site_events(struct comparison *comparison); /* on one side or both */

/* Each of these judges the current method. */
MUST_CHECK struct error *judge_deoptimizations(struct comparison *comparison);
MUST_CHECK struct error *judge_work(struct comparison *comparison);   /* on one side or both */
MUST_CHECK struct error *judge_chakra(struct comparison *comparison); /* on one side or both */

/* Sets the cause of each change that follows from another. They are sorted, costliest first. */
MUST_CHECK struct error *find_causes(change_vector *changes, uint64_t old_runs, uint64_t new_runs);

MUST_CHECK struct error *judge_jvm(struct comparison *comparison);
MUST_CHECK struct error *judge_chakra_site(struct comparison *comparison);
