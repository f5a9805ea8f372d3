/*
 * A gain that nobody blessed leaves slack beneath the baseline, in which a later slowdown would
 * pass. So while there is any, a change is judged against the commit before it.
 */
#include "suite/trial.h"

#include "suite/history.h"

static struct error *judge_against(struct trial *trial, const char *commit, bool *has_concluded)
{
    struct past *past = trial->options->past;
    struct recordings *recordings = trial->recordings;
    CLEANUP(match_deinit) struct match before = {0};
    struct diff_options options = trial->used.diff.options;
    if (recordings->compared.hash && !strcmp(recordings->compared.hash, commit))
        recordings->before = recordings->compared;
    struct past_side side = {.profile = recordings->before.recording};
    TRY(past_describe(past, commit, &options.old_name));
    TRY(side.profile ? NULL : past_record(past, commit, trial->result->test, &side));
    if (!side.profile) {
        test_result_say(trial->result, "the commit before this change could not be compared: %.*s",
                        (int)strcspn(side.why_not, "\n"), side.why_not);
        return NULL;
    }
    recordings->before.hash = commit;
    recordings->before.recording = side.profile;
    options.reading = NULL;
    options.is_between_commits = true;
    TRY(trial_compare(trial, side.profile, &options, &trial->run, &before));
    if (before.mismatch)
        return NULL;
    recordings->wants_another =
        before.diff.verdict.wants_more_runs && trial_can_record_again(trial);
    TRY(trial_check_clock(trial, &before, &recordings->before));
    /* A plain gain is better shown against the baseline, which it asks to have blessed. */
    *has_concluded = recordings->wants_another || before.diff.verdict.ruling != RULING_PASS ||
                     trial->used.diff.unjudged;
    if (!*has_concluded)
        return NULL;
    TRY(trial_conclude(trial, &before));
    test_result_say(trial->result,
                    "judged against the commit before this change, since part of the run is "
                    "cheaper than in %s; a bless would lock that in",
                    trial->files.used);
    return NULL;
}

struct error *judge_without_slack(struct trial *trial, bool *has_concluded)
{
    const struct verdict *verdict = &trial->used.diff.verdict;
    const struct run_options *options = trial->options;
    const char *commit;
    if ((verdict->obstacle != OBSTACLE_SLACK && !verdict->may_have_slack) || !options->past ||
        options->reference || options->bless || trial->result->test->action == ACTION_PROFILE)
        return NULL;
    *has_concluded = trial->recordings->wants_to_be_alone = !trial->recordings->is_alone;
    if (*has_concluded)
        return NULL;
    TRY(past_commit_before(options->past, &commit));
    return commit ? judge_against(trial, commit, has_concluded) : NULL;
}
