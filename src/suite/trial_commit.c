/* Comparing a test's run with another commit, in the baseline's place. */
#include "suite/trial.h"

#include "suite/past.h"

/* Where today's workload does not work at the commit, today's code is run under the commit's. */
static struct error *record_old_side(struct trial *trial, const char *commit,
                                     struct old_commit *old, const char **why_not)
{
    struct past *past = trial->options->past;
    struct past_side side;
    struct tree *tree, *today = NULL;
    TRY(past_record(past, commit, trial->result->test, &side));
    TRY(past_check_out(past, commit, NULL, &tree));
    if (!side.profile && tree->is_overlaid) {
        TRY(past_check_out_under(past, commit, commit, NULL, &tree));
        TRY(past_record(past, tree->id, trial->result->test, &side));
        TRY(side.profile ? past_check_out_under(past, NULL, commit, NULL, &today) : NULL);
    }
    *why_not = side.why_not;
    if (side.profile)
        *old = (struct old_commit){tree->id, side.profile, .new_side = today ? today->id : NULL};
    return NULL;
}

/* The runner records only the work tree, so these recordings are made here. */
static struct error *compare_stand_in(struct trial *trial, const struct old_commit *old,
                                      const struct diff_options *options, struct match *match,
                                      const char **why_not)
{
    const struct test *test = trial->result->test;
    struct recordings recordings = {0};
    do {
        struct past_side side;
        TRY(past_record(trial->options->past, old->new_side, test, &side));
        *why_not = side.why_not;
        if (!side.profile)
            return NULL;
        recordings.paths[recordings.count++] = side.profile;
        match_deinit(match);
        TRY(recordings_merge(&recordings, &trial->options->selection, test->per, &match->stand_in));
        TRY(trial_compare(trial, old->recording, options, &match->stand_in, match));
    } while (match->diff.verdict.wants_more_runs && test->action == ACTION_RECORD &&
             recordings.count < MOST_RECORDINGS);
    return NULL;
}

struct error *trial_compare_with_commit(struct trial *trial, const char *commit,
                                        struct old_commit *old, struct match *match,
                                        const char **why_not)
{
    struct recordings *recordings = trial->recordings;
    struct diff_options options = trial_options(trial, NULL);
    options.is_between_commits = true;
    *why_not = NULL;
    TRY(past_describe(trial->options->past, commit, &options.old_name));
    TRY(old->recording ? NULL : record_old_side(trial, commit, old, why_not));
    if (!*why_not)
        TRY(old->new_side ? compare_stand_in(trial, old, &options, match, why_not)
                          : trial_compare(trial, old->recording, &options, &trial->run, match));
    if (!*why_not && match->mismatch)
        *why_not = error_message(match->mismatch);
    if (*why_not)
        return NULL;
    if (old->new_side)
        test_result_say(trial->result,
                        "both sides ran the workload of %.7s, since today's does "
                        "not build or run there",
                        commit);
    recordings->wants_another =
        !old->new_side && match->diff.verdict.wants_more_runs && trial_can_record_again(trial);
    return trial_check_clock(trial, match, old);
}
