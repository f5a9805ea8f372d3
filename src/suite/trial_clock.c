/* Checking a test's verdict against the clock, with a commit for the old side. */
#include "suite/trial.h"

#include "model/kept_samples.h"
#include "model/run_facts.h"
#include "suite/history.h"
#include "suite/sampling.h"
#include "suite/timing.h"

static bool wants_clock(const struct trial *trial, const struct diff *diff)
{
    const struct test *test = trial->result->test;
    if (!trial->options->past || test->action != ACTION_RECORD || test->time_limit <= 0 ||
        !diff->options.has_budget)
        return false;
    /* More recordings of the same code are cheaper than a build, and usually settle it. */
    return !diff->evidence.is_same_code ||
           (diff->verdict.ruling != RULING_PASS && !trial->recordings->wants_another);
}

static const char *new_side(const struct trial *trial, const struct old_commit *old)
{
    return old->new_side ? old->new_side : trial->options->tree->id;
}

static struct error *read_clock(struct trial *trial, const struct diff *diff,
                                const struct old_commit *old, struct reading *reading)
{
    const struct run_options *options = trial->options;
    const char *commits[SIDES] = {old->id, new_side(trial, old)};
    struct test tests[SIDES];
    bool are_apart;
    for (enum side side = OLD; side < SIDES; side++)
        TRY(past_test_in(options->past, commits[side], trial->result->test, &tests[side]));
    TRY(past_can_run_together(options->past, commits[OLD], commits[NEW], trial->result->test,
                              &are_apart));
    if (are_apart)
        return time_tests(tests, diff, options, &options->past->work_tree.arena, reading);
    reading->why_not = "both commits build into one place; give each checkout its own output";
    return NULL;
}

/* A baseline of an earlier release has no digest, so the code that it lists must do. */
struct error *trial_baseline_describes(struct trial *trial, const char *recording, bool *is)
{
    CLEANUP(profile_deinit) struct profile then = {0};
    CLEANUP(diff_deinit) struct diff diff = {0};
    struct diff_options options = trial_options(trial, trial->files.used);
    options.policy = NULL;
    TRY(recording_load(recording, &trial->options->selection, NULL, &then));
    enum tristate shares = profiles_share_digest(&trial->used.old.header, &then.header, KEY_LOADED);
    *is = shares == TRI_TRUE;
    if (shares != TRI_UNKNOWN)
        return NULL;
    TRY(unless_refusal(diff_profiles(&trial->used.old, &then, &options, &diff)));
    *is = diff.evidence.may_be_same_code;
    return NULL;
}

/* `why_not` stays NULL if the code may not have changed at all. */
static struct error *find_commit_of_baseline(struct trial *trial, struct old_commit *found,
                                             const char **why_not)
{
    struct past *past = trial->options->past;
    name_list commits;
    TRY(past_commits_of_baseline(past, trial->files.used, &commits));
    if (commits.length || !trial->used.diff.evidence.may_be_same_code)
        *why_not = "git has no commit with the code that the baseline describes; commit each "
                   "baseline with its code, and fetch the history in a shallow clone";
    FOR_EACH (commit, commits) {
        struct past_side side;
        bool is_right;
        TRY(past_record(past, *commit, trial->result->test, &side));
        if (!side.profile) {
            TRY_ALLOCATE(*why_not = arena_text(&past->work_tree.arena, side.why_not,
                                               strcspn(side.why_not, "\n")));
            return NULL;
        }
        TRY(trial_baseline_describes(trial, side.profile, &is_right));
        if (is_right) {
            found->id = *commit;
            found->recording = side.profile;
            *why_not = NULL;
            break;
        }
    }
    return NULL;
}

static bool wants_samples(const struct trial *trial, const struct diff *diff,
                          const struct old_commit *old)
{
    return trial->options->past && samples_could_tell(trial->result->test, diff) &&
           (old->id || profile_has_samples(&diff->old_profile->header));
}

/*
 * The old side's samples come from its baseline, if that has any. Otherwise the old commit is run,
 * which needs its build to be still in place.
 */
static struct error *read_samples(struct trial *trial, struct diff *diff,
                                  const struct old_commit *old, struct reading *reading)
{
    const struct run_options *options = trial->options;
    const struct test *test = trial->result->test;
    struct test then, now;
    bool is_kept = profile_has_samples(&diff->old_profile->header), can_run = false;
    if (!is_kept)
        TRY(past_can_run_together(options->past, old->id, new_side(trial, old), test, &can_run));
    if (!is_kept && !can_run)
        return NULL;
    TRY(is_kept ? NULL : past_test_in(options->past, old->id, test, &then));
    TRY(past_test_in(options->past, new_side(trial, old), test, &now));
    return consult_samples((const struct test *[]){is_kept ? NULL : &then, &now}, diff, options,
                           &options->past->work_tree.arena, reading);
}

static struct error *take_reading(struct trial *trial, struct diff *diff, struct old_commit *old)
{
    struct reading *reading =
        arena_allocate(&trial->options->past->work_tree.arena, 1, sizeof *reading);
    TRY_ALLOCATE(old->reading = reading);
    if (wants_clock(trial, diff)) {
        reading->why_not = obstacle_to_timing(diff);
        if (!reading->why_not && !old->id)
            TRY(find_commit_of_baseline(trial, old, &reading->why_not));
        if (!reading->why_not && old->id)
            TRY(read_clock(trial, diff, old, reading));
    }
    return !reading_has_pairs(reading) && wants_samples(trial, diff, old)
               ? read_samples(trial, diff, old, reading)
               : NULL;
}

struct error *trial_check_clock(struct trial *trial, struct match *match, struct old_commit *old)
{
    struct recordings *recordings = trial->recordings;
    struct diff *diff = &match->diff;
    if (!old->reading && !wants_clock(trial, diff) && !wants_samples(trial, diff, old))
        return NULL;
    if (!old->reading && !recordings->is_alone) {
        recordings->wants_to_be_alone = true;
        recordings->wants_another = false;
        return NULL;
    }
    TRY(old->reading ? NULL : take_reading(trial, diff, old));
    TRY(diff_add_reading(diff, old->reading));
    recordings->wants_another &= diff->verdict.wants_more_runs;
    return NULL;
}

struct error *trial_conclude_by_commit(struct trial *trial, bool *has_concluded)
{
    const struct old_commit *old = &trial->recordings->compared;
    const struct verdict *verdict = &trial->used.diff.verdict;
    CLEANUP(match_deinit) struct match whole = {0};
    struct diff_options options = trial->used.diff.options;
    if (!old->recording || verdict->ruling != RULING_FAIL || !verdict->overrules_counts)
        return NULL;
    TRY(past_describe(trial->options->past, old->id, &options.old_name));
    TRY(trial_compare(trial, old->recording, &options, &trial->run, &whole));
    *has_concluded = !whole.mismatch && diff_failed(&whole.diff);
    return *has_concluded ? trial_conclude(trial, &whole) : NULL;
}
