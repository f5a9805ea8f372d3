/* One test while it is judged. Shared by verdict.c and the files for its steps. */
#pragma once

#include "diff/diff.h"
#include "suite/architecture.h"
#include "suite/verdict.h"

/* An old side, and how the run compares with it. */
struct match {
    struct profile old;
    struct profile
        stand_in; /* for the run, if that had a workload which the old side cannot have */
    struct diff diff;
    struct error *mismatch; /* why there is no diff, such as no method in common */
    bool lacks_cost;        /* the mismatch is that a budget cannot be applied to this baseline */
};

struct trial {
    const struct suite *suite;
    const struct run_options *options;
    struct recordings *recordings;
    struct test_result *result;
    struct warnings warnings;
    struct arena arena;
    struct policy policy;
    struct profile run;
    const char *stem;
    struct baseline_files files;
    struct match used; /* the baseline, or the commit that stands in for it */
    unmet_list unmet;
};

void match_deinit(struct match *match);

/* For comparing the run with the baseline at `path`, or with the reference commit. */
struct diff_options trial_options(const struct trial *trial, const char *path);

/* Loads the old side from `path`. */
MUST_CHECK struct error *trial_compare(struct trial *trial, const char *path,
                                       const struct diff_options *options,
                                       const struct profile *run, struct match *match);

/* Sets the result from the match, and writes its report. */
MUST_CHECK struct error *trial_conclude(struct trial *trial, struct match *match);

/* Whether the test is recorded, and could be once more. */
static inline bool trial_can_record_again(const struct trial *trial)
{
    return trial->result->test->action == ACTION_RECORD &&
           trial->recordings->count < MOST_RECORDINGS;
}

/* blessing.c */

MUST_CHECK struct error *trial_bless(struct trial *trial);
void put_bless_command(struct buffer *out, const struct run_options *options, const char *name);

/* trial_commit.c */

/*
 * Compares the run with the commit, by the clock too, and keeps what it learns in `old`. The test
 * must be alone. `why_not` gets NULL, or a sentence that lives as long as `match`.
 */
MUST_CHECK struct error *trial_compare_with_commit(struct trial *trial, const char *commit,
                                                   struct old_commit *old, struct match *match,
                                                   const char **why_not);

/* trial_workload.c */

/* Gives the run the digest of today's workload, if the suite has one. */
MUST_CHECK struct error *trial_note_workload(struct trial *trial);

/* Whether the baseline at `path`, which is the old side of `match`, had another workload. */
MUST_CHECK struct error *trial_has_other_workload(struct trial *trial, const char *path,
                                                  const struct match *match, bool *has);

/* Judges against the baseline's commit. `is_settled` unless a bless is to be offered. */
MUST_CHECK struct error *judge_under_same_workload(struct trial *trial, bool *is_settled);

/* trial_clock.c */

/* Whether the recording has the code that the baseline was made from. */
MUST_CHECK struct error *trial_baseline_describes(struct trial *trial, const char *recording,
                                                  bool *is);

/*
 * Times the run against the commit, or without an id against the baseline's, and redoes the diff
 * with that, or else with samples. It may first want to be alone. It withdraws a wish for
 * recordings that it makes idle.
 */
MUST_CHECK struct error *trial_check_clock(struct trial *trial, struct match *match,
                                           struct old_commit *old);

/*
 * A baseline lists only what the counts find dear. So a failure that only the clock saw is reported
 * against the whole recording of the baseline's commit, which shows every edit.
 */
MUST_CHECK struct error *trial_conclude_by_commit(struct trial *trial, bool *has_concluded);

/* slack.c: after a comparison with the baseline. `has_concluded` if another took its place. */

MUST_CHECK struct error *judge_without_slack(struct trial *trial, bool *has_concluded);

/* The same once it is known that `so_far` has slack, and the test is alone. */
MUST_CHECK struct error *judge_against_commit_before(struct trial *trial, const struct diff *so_far,
                                                     bool *has_concluded);
