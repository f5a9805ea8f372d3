/* The findings while they are worked out. Each stage fills in its part for the next one. */
#pragma once

#include "findings/findings.h"
#include "findings/statistics.h"
#include "model/prune.h"

/* A method's work in one run. */
struct work {
    double mean, low, high;
};

/* One outcome of a site (a type, an arm, "taken") on both sides. Shares are in millionths. */
struct paired_outcome {
    const char *label;
    const struct row *rows[SIDES]; /* NULL where a side does not list it */
    uint32_t shares[SIDES];
    struct spread bounds[SIDES]; /* its lowest and highest share in a single run */
    struct run_shares runs[SIDES];
    uint32_t
        unseen[SIDES]; /* the share of the samples that may be this outcome without showing it */
};

/* Claims that describe one change in different ways: only the best choice that holds is kept. */
enum choice { NO_CHOICE, FIRST_CHOICE, SECOND_CHOICE, LAST_CHOICE };

/* A rule that may apply to the subject. It is a finding if weighing leaves no doubt. */
struct claim {
    const struct rule *rule;
    enum side side; /* the one that has the thing, or more of it */
    enum choice choice;
    bool is_faint;   /* only some runs, or only rare samples, show it */
    bool has_impact; /* it accounts for the change in the subject's cost */
    const char *doubt;
};

/* A part of the cost of a site, or of a method. */
struct cost_subject {
    const struct ledger_line *line;
    double sides[SIDES]; /* as fractions of the old run */
    enum cost_part part;
    bool is_whole_method;
    /*
     * If set, `sides` is the cost of what the method calls, and this the callee that changed most.
     */
    const struct ledger_line *callee;
};

typedef VECTOR(struct change) change_vector;

struct comparison {
    struct findings *findings;
    const struct diff_options *options;
    struct pairing *pairing;
    const struct ledger *ledger;
    const struct time_ledger *times;
    const struct verdict *verdict; /* NULL without a budget */
    const struct judge *judge;
    const struct profile_header *headers[SIDES];
    double work_per_run[SIDES];
    struct buffer text;
    bool sources_differ; /* their producers list and count differently */

    /* The subject */
    subject_list site_pairs;
    const struct profiling_info *infos[SIDES]; /* the subject's, as are the next three */
    const struct site *sites[SIDES];
    bool moved;
    bool is_edited; /* both sides have the method, with different code */
    double thresholds[THRESHOLD_COUNT];

    /* Measure */
    struct cost_subject cost;        /* if the diff has a cost */
    struct work work[SIDES];         /* if the subject is a method */
    uint64_t samples[SIDES];         /* if it is a site; an estimate for a source without counts */
    size_t warm_sites, cooled_sites; /* of all subjects so far */
    bool has_shares;                 /* the next three were measured */
    bool outcomes_are_types;
    struct spread unlisted[SIDES]; /* the share of the types that have no row */
    VECTOR(struct paired_outcome) outcomes;

    /* Decide and weigh */
    VECTOR(struct claim) claims;

    /* Explain */
    change_vector changes;
    VECTOR(const char *) remarks;
};

struct comparison comparison_start(struct findings *findings, struct pairing *pairing,
                                   const struct ledger *ledger);
void comparison_deinit(struct comparison *comparison);

/* Makes that the subject. */
void turn_to(struct comparison *comparison, const struct subject *subject);

/* The subject's method: its name in NEW, or in OLD if it is gone. */
static inline const char *subject_name(const struct comparison *comparison)
{
    const struct profiling_info *info = comparison->infos[comparison->infos[NEW] ? NEW : OLD];
    return info ? info->name : "";
}

/* A threshold that is a share, in millionths. */
static inline uint32_t threshold_share(const struct comparison *comparison,
                                       enum threshold threshold)
{
    return (uint32_t)(comparison->thresholds[threshold] * SHARE_ALL + 0.5);
}

static inline bool subject_is_site(const struct comparison *comparison)
{
    return comparison->sites[OLD] || comparison->sites[NEW];
}

static inline bool only_one_side_records(const struct comparison *comparison, const char *what)
{
    return producer_records(&comparison->headers[OLD]->producer, what) !=
           producer_records(&comparison->headers[NEW]->producer, what);
}

/* What to say of a method or a site that the side lacks. */
static inline const char *absence_on(const struct comparison *comparison, enum side side)
{
    return profile_is_pruned(comparison->headers[side]) ? "absent, or too small to list" : "absent";
}
