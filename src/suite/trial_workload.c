/*
 * A baseline tells nothing of the code once the workload has changed: a new test would be taken for
 * a slowdown. The baseline's commit is then run under today's workload, and takes its place.
 */
#include "suite/trial.h"

#include "model/run_facts.h"
#include "suite/history.h"

struct error *trial_note_workload(struct trial *trial)
{
    struct recordings *recordings = trial->recordings;
    if (!trial->suite->workload.length || trial->options->reference ||
        trial->result->test->action == ACTION_PROFILE)
        return NULL;
    if (!recordings->workload)
        TRY(workload_digest(trial->suite, &recordings->workload));
    return profile_note_digest(&trial->run, KEY_WORKLOAD, recordings->workload);
}

struct error *trial_has_other_workload(struct trial *trial, const char *path,
                                       const struct match *match, bool *has)
{
    struct baseline_origin origin;
    enum tristate is_same =
        profiles_share_digest(&match->old.header, &trial->run.header, KEY_WORKLOAD);
    *has = false;
    /* The files that changed may belong to other tests. */
    if (!trial->recordings->workload || is_same == TRI_TRUE ||
        (!match->mismatch && match->diff.evidence.is_same_code && baseline_fits(&match->diff)))
        return NULL;
    *has = is_same == TRI_FALSE;
    if (*has || !trial->options->past)
        return NULL;
    /* It was blessed before the suite had a `workload`, so only git can tell. */
    TRY(past_origin_of_baseline(trial->options->past, path, &origin));
    *has = origin.is_certain;
    return NULL;
}

/* Leaves `commit` NULL if git has none with the code that the baseline describes. */
static struct error *find_commit(struct trial *trial, const char **commit)
{
    struct past *past = trial->options->past;
    struct baseline_origin origin;
    TRY(past_origin_of_baseline(past, trial->files.used, &origin));
    if (origin.is_certain)
        *commit = origin.candidates[0];
    for (size_t i = 0; !*commit && i < LENGTH_OF(origin.candidates) && origin.candidates[i]; i++) {
        struct tree *tree;
        struct past_side side;
        bool is_right = false;
        TRY(past_check_out_under(past, origin.candidates[i], origin.candidates[i], NULL, &tree));
        TRY(past_record(past, tree->id, trial->result->test, &side));
        TRY(side.profile ? trial_baseline_describes(trial, side.profile, &is_right) : NULL);
        *commit = is_right ? origin.candidates[i] : NULL;
    }
    return NULL;
}

struct error *judge_under_same_workload(struct trial *trial, bool *is_settled)
{
    struct recordings *recordings = trial->recordings;
    CLEANUP(match_deinit) struct match match = {0};
    const char *why_not =
        "git has no commit with the code that the baseline describes; commit each "
        "baseline with its code, and fetch the history in a shallow clone";
    bool has_concluded = false;
    recordings->wants_another = false;
    *is_settled = recordings->wants_to_be_alone = !recordings->is_alone;
    if (*is_settled)
        return NULL;
    TRY(recordings->origin ? NULL : find_commit(trial, &recordings->origin));
    if (recordings->origin)
        TRY(trial_compare_with_commit(trial, recordings->origin, &recordings->compared, &match,
                                      &why_not));
    if (why_not) {
        test_result_summarise(trial->result, TEST_UNJUDGED, "cannot be judged", "");
        test_result_say(trial->result,
                        "proftest: the workload has changed since %s was blessed, and the old code "
                        "cannot be run on the same one: %.*s",
                        trial->files.used, (int)strcspn(why_not, "\n"), why_not);
        return NULL;
    }
    const struct diff *diff = &match.diff;
    if (!recordings->wants_another && diff->options.has_budget &&
        diff->verdict.ruling == RULING_PASS &&
        (!baseline_fits(diff) || diff->evidence.part_rise > diff->options.budget))
        TRY(judge_against_commit_before(trial, diff, &has_concluded));
    if (!has_concluded && !recordings->wants_another) {
        TRY(trial_conclude(trial, &match));
        test_result_say(trial->result,
                        "judged against the commit of %s, since the workload has changed; a bless "
                        "would spare that",
                        trial->files.used);
    }
    *is_settled = recordings->wants_another || trial->result->status == TEST_PASS;
    return NULL;
}
