/*
 * A gain that nobody blessed leaves slack beneath the baseline, in which a later slowdown would
 * pass. So while there is any, a change is judged against the commit before it.
 */
#include "suite/trial.h"

#include "suite/history.h"

struct error *judge_against_commit_before(struct trial *trial, const struct diff *so_far,
                                          bool *has_concluded)
{
    struct recordings *recordings = trial->recordings;
    CLEANUP(match_deinit) struct match before = {0};
    const char *commit, *why_not;
    TRY(past_commit_before(trial->options->past, &commit));
    if (!commit || (recordings->origin && !strcmp(recordings->origin, commit)))
        return NULL;
    if (recordings->compared.id && !strcmp(recordings->compared.id, commit))
        recordings->before = recordings->compared;
    TRY(trial_compare_with_commit(trial, commit, &recordings->before, &before, &why_not));
    if (why_not) {
        test_result_say(trial->result, "the commit before this change could not be compared: %.*s",
                        (int)strcspn(why_not, "\n"), why_not);
        return NULL;
    }
    /*
     * If the change passes against both, report against the baseline, since that report asks for
     * the gain to be blessed.
     */
    *has_concluded =
        recordings->wants_another || before.diff.verdict.ruling != RULING_PASS || so_far->unjudged;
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
    if ((verdict->obstacle != OBSTACLE_SLACK && !verdict->may_have_slack) || !options->past ||
        options->reference || options->bless || trial->result->test->action == ACTION_PROFILE)
        return NULL;
    *has_concluded = trial->recordings->wants_to_be_alone = !trial->recordings->is_alone;
    return *has_concluded ? NULL
                          : judge_against_commit_before(trial, &trial->used.diff, has_concluded);
}
