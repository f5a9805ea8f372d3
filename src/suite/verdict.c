#include "suite/trial.h"

#include "base/path.h"
#include "diff/unjudged.h"
#include "findings/locate.h"
#include "ledger/sufficiency.h"
#include "model/run_facts.h"
#include "report/report.h"
#include "suite/sampling.h"

#include <math.h>

void match_deinit(struct match *match)
{
    diff_deinit(&match->diff);
    profile_deinit(&match->old);
    profile_deinit(&match->stand_in);
    error_destroy(match->mismatch);
    *match = (struct match){0};
}

static void trial_deinit(struct trial *trial)
{
    match_deinit(&trial->used);
    vector_release(&trial->unmet);
    profile_deinit(&trial->run);
    policy_deinit(&trial->policy);
    arena_deinit(&trial->arena);
}

static void keep_warning(void *result, const char *message)
{
    test_result_say(result, "warning: %s", message);
}

struct error *test_policy(const struct suite *suite, const struct test *test, struct policy *policy)
{
    TRY(policy_extend(policy, &suite->policy));
    for (size_t i = 0; i < LENGTH_OF(test->policies); i++) {
        if (test->policies[i])
            TRY(policy_extend(policy, test->policies[i]));
    }
    return NULL;
}

struct error *check_baseline_cost(const struct test *test, const struct profile *baseline,
                                  const char *path)
{
    if (!test->has_budget || profile_has_cost(&baseline->header))
        return NULL;
    return error_new("%s: no cost data, which a budget needs; bless the test to record it again",
                     path);
}

struct diff_options test_diff_options(const struct test *test, const struct policy *policy,
                                      const char *old_name)
{
    return (struct diff_options){.old_name = old_name,
                                 .new_name = test->name,
                                 .policy = policy,
                                 .fail_on = test->fail_on,
                                 .has_budget = test->has_budget,
                                 .budget = test->budget,
                                 .per = test->per,
                                 .is_gate_open = test->is_gate_open};
}

bool baseline_fits(const struct diff *diff)
{
    /*
     * A run that is cheaper because it did less work is no gain. Its baseline is still too high,
     * and would let a later slowdown pass.
     */
    bool is_cheaper = diff->options.has_budget &&
                      -diff->ledger.impact > diff->options.budget + diff->verdict.margin + 1e-9;
    return diff->verdict.ruling == RULING_PASS && !is_cheaper && !diff->verdict.has_gain &&
           !diff->verdict.overrules_counts && !diff->ledger.is_upgrade;
}

struct diff_options trial_options(const struct trial *trial, const char *path)
{
    const struct run_options *options = trial->options;
    struct diff_options result = test_diff_options(
        trial->result->test, &trial->policy, options->reference ? options->reference_name : path);
    result.is_between_commits = options->reference;
    return result;
}

struct error *trial_compare(struct trial *trial, const char *path,
                            const struct diff_options *options, const struct profile *run,
                            struct match *match)
{
    TRY(recording_load(path, &trial->options->selection, &trial->warnings, &match->old));
    match->mismatch = check_baseline_cost(trial->result->test, &match->old, path);
    match->lacks_cost = match->mismatch;
    if (!match->mismatch)
        match->mismatch = diff_profiles(&match->old, run, options, &match->diff);
    TRY_ALLOCATE(!error_is_no_memory(match->mismatch));
    return NULL;
}

static struct search_paths paths_of(const struct test *test)
{
    return (struct search_paths){test->class_path, test->source_path, .base = test->folder};
}

struct error *trial_conclude(struct trial *trial, struct match *match)
{
    static const enum test_status statuses[] = {
        [RULING_PASS] = TEST_PASS, [RULING_FAIL] = TEST_FAIL, [RULING_UNJUDGED] = TEST_UNJUDGED};
    struct test_result *result = trial->result;
    struct diff *diff = &match->diff;
    struct search_paths paths = paths_of(result->test);
    test_result_summarise(result, statuses[diff->verdict.ruling], "against ",
                          diff->options.old_name);
    TRY(locate_changes(&diff->findings, &diff->pairing, &paths, &trial->warnings));
    result->was_timed = diff->verdict.measured.runs;
    if (!baseline_fits(diff) || result->was_timed || diff->findings.changes.length ||
        diff->findings.remarks.length) {
        TRY(report_text(&result->diff, diff, false));
        TRY(report_text(&result->colored_diff, diff, true));
    }
    TRY(annotate_diff(&result->annotations, diff));
    if (trial->options->wants_markdown)
        TRY(put_diff_markdown(&result->markdown_diff, diff, trial->suite->tests.length));
    return trial->options->wants_html ? put_diff_html(&result->html_diff, diff, false) : NULL;
}

/*
 * A VM differs from the last by chance, such as a hash's salt, that its own runs may not show. So a
 * finding counts only if two recordings have it.
 */
static struct error *compare_findings_twice(struct trial *trial)
{
    CLEANUP(profile_deinit) struct profile first_run = {0};
    CLEANUP(match_deinit) struct match first = {0};
    const char *path = trial->files.used;
    struct diff_options options = trial_options(trial, path);
    TRY(recording_load(trial->recordings->paths[0], &trial->options->selection, NULL, &first_run));
    TRY(trial_compare(trial, path, &options, &first_run, &first));
    options.earlier = &first.diff.findings;
    TRY(trial_compare(trial, path, &options, &trial->run, &trial->used));
    if (!diff_failed(&first.diff) || trial->used.mismatch || trial->used.diff.unjudged)
        return NULL;
    if (diff_failed(&trial->used.diff)) {
        test_result_say(trial->result, "recorded twice, and these are the findings that repeated");
        return NULL;
    }
    const struct change *change = first.diff.findings.changes.items;
    test_result_say(trial->result, "recorded twice: the first recording's failure did not repeat");
    test_result_say(trial->result, "it began with: %s, in %s", change->rule->title, change->method);
    return NULL;
}

static struct error *compare_with_baseline(struct trial *trial)
{
    struct recordings *recordings = trial->recordings;
    struct diff_options options = trial_options(trial, trial->files.used);
    const struct diff *diff = &trial->used.diff;
    if (recordings->count > 1 && !recordings->are_merged)
        return compare_findings_twice(trial);
    TRY(trial_compare(trial, trial->files.used, &options, &trial->run, &trial->used));
    recordings->are_merged = trial->used.mismatch || diff->options.has_budget;
    recordings->wants_another =
        !trial->used.mismatch && trial_can_record_again(trial) &&
        (diff->options.has_budget ? diff->verdict.wants_more_runs
                                  : diff_failed(diff) && recordings->count == 1);
    return NULL;
}

/* A bless skips the timing if the counts already call for a new baseline. */
static struct error *check_clock(struct trial *trial)
{
    const struct run_options *options = trial->options;
    struct old_commit *compared = &trial->recordings->compared;
    if (options->bless && !compared->reading && !baseline_fits(&trial->used.diff))
        return NULL;
    if (options->reference)
        compared->id = options->reference_tree->id;
    return trial_check_clock(trial, &trial->used, compared);
}

static struct error *judge_against_baseline(struct trial *trial, bool *is_settled)
{
    struct match *used = &trial->used;
    const struct verdict *verdict = &used->diff.verdict;
    bool has_concluded = false, has_other_workload;
    TRY(compare_with_baseline(trial));
    TRY(trial_has_other_workload(trial, trial->files.used, used, &has_other_workload));
    if (has_other_workload && !used->lacks_cost) {
        trial->recordings->wants_another = false;
        if (!trial->options->bless && trial->options->past)
            return judge_under_same_workload(trial, is_settled);
        test_result_summarise(trial->result, TEST_UNJUDGED, "the workload has changed since ",
                              trial->files.used);
        return NULL;
    }
    if (used->mismatch) {
        test_result_summarise(trial->result, used->lacks_cost ? TEST_ERROR : TEST_FAIL, "against ",
                              trial_options(trial, trial->files.used).old_name);
        test_result_say(trial->result, "proftest: %s", error_message(used->mismatch));
        return NULL;
    }
    TRY(check_clock(trial));
    *is_settled = trial->recordings->wants_another || trial->recordings->wants_to_be_alone;
    if (*is_settled)
        return NULL;
    /* A slowdown that the clock finds only now and then must not outlive a bless. */
    bool is_in_doubt = verdict->measured.runs && !verdict->is_by_clock;
    *is_settled = baseline_fits(&used->diff) &&
                  !(trial->options->bless && (is_in_doubt || used->diff.ledger.is_recounted));
    TRY(judge_without_slack(trial, &has_concluded));
    TRY(has_concluded ? NULL : trial_conclude_by_commit(trial, &has_concluded));
    if (trial->recordings->count > 1 && trial->recordings->are_merged)
        test_result_say(trial->result, "recorded %zu times, to see how the cost varies",
                        trial->recordings->count);
    return has_concluded ? NULL : trial_conclude(trial, used);
}

/* A run that is too short, or that ended early, would make a baseline which nothing can be judged
 * against. */
static struct error *refuse_if_short(struct trial *trial, bool *refused)
{
    CLEANUP(buffer_deinit) struct buffer why = {0};
    struct test_result *result = trial->result;
    enum obstacle obstacle = trial->used.diff.verdict.obstacle;
    /* Counts cannot tell a run that ends early from an edit that saves nearly all the work. */
    bool may_be_optimised =
        profiles_share_digest(&trial->used.old.header, &trial->run.header, KEY_LOADED) == TRI_FALSE;
    *refused = obstacle == OBSTACLE_NEW_TOO_SHORT ||
               (obstacle == OBSTACLE_ENDED_EARLY && !may_be_optimised);
    if (!*refused && profile_is_too_short(&trial->run, &trial->policy)) {
        put_too_short(&why, result->test->name);
        test_result_summarise(result, TEST_UNJUDGED, "cannot be judged", "");
        test_result_say(result, "proftest: %s", buffer_string(&why));
        *refused = true;
    }
    if (*refused && trial->options->bless)
        test_result_say(result, "not blessed: the run is too short");
    return buffer_status(&why);
}

static struct error *find_baseline(struct trial *trial)
{
    const struct run_options *options = trial->options;
    const struct test *test = trial->result->test;
    if (!options->reference) {
        TRY_ALLOCATE(trial->stem = path_join(&trial->arena, trial->suite->baselines, test->name));
        return baseline_find(&trial->arena, trial->stem, options->architecture, &trial->files);
    }
    const char *path = kept_profile_path(&trial->arena, options->reference, test);
    TRY_ALLOCATE(path);
    trial->files.used = path_is_file(path) ? path : NULL;
    return NULL;
}

/* A baseline under a budget must know how the cost varies, or chance would fail later runs. */
static struct error *bless_once_spread_is_known(struct trial *trial)
{
    struct recordings *recordings = trial->recordings;
    struct diff_options options = trial_options(trial, NULL);
    diff_choose_gate(&options, &trial->run.header, &trial->run.header);
    recordings->wants_another =
        options.has_budget && trial_can_record_again(trial) && recordings->are_merged &&
        gate_wants_runs_for_baseline(profile_run_costs(&trial->run.header, options.per),
                                     options.budget);
    recordings->wants_to_be_alone = !recordings->wants_another && !recordings->is_alone &&
                                    options.has_budget && test_can_be_sampled(trial->result->test);
    return recordings->wants_another || recordings->wants_to_be_alone ? NULL : trial_bless(trial);
}

static struct error *judge_changes(struct trial *trial)
{
    struct test_result *result = trial->result;
    const struct run_options *options = trial->options;
    bool is_settled = false;
    if (result->test->has_budget && !profile_has_cost(&trial->run.header)) {
        test_result_summarise(result, TEST_ERROR, "the run has no cost data", "");
        if (profile_gaps(&trial->run) & 1U << GAP_UNPARSED) {
            struct error *cause = no_cost_error(&trial->run, result->test->name);
            test_result_say(result, "proftest: %s", error_message(cause));
            error_destroy(cause);
        } else {
            test_result_say(result, "proftest: a budget needs cost data; record the profile again "
                                    "with profrecord, or give this test 'fail_on'");
        }
        return NULL;
    }
    TRY(find_baseline(trial));
    TRY(trial_note_workload(trial));
    if (trial->files.used)
        TRY(judge_against_baseline(trial, &is_settled));
    else if (options->reference)
        test_result_summarise(result, TEST_SKIP, "it is new, and does not run at ",
                              options->reference_name);
    else
        test_result_summarise(result, TEST_FAIL, "no baseline: missing ", trial->files.shared);
    TRY(is_settled ? NULL : refuse_if_short(trial, &is_settled));
    if (is_settled || options->reference)
        return NULL;
    if (!options->bless && trial->used.diff.verdict.obstacle != OBSTACLE_NEW_GAP)
        put_bless_command(&result->details, options, result->test->name);
    else if (options->bless && trial->unmet.length)
        test_result_say(result, "not blessed: an expectation fails");
    return options->bless && !trial->unmet.length ? bless_once_spread_is_known(trial) : NULL;
}

static struct error *check_expectations(struct trial *trial)
{
    const struct test *test = trial->result->test;
    struct search_paths paths = paths_of(test);
    CLEANUP(locator_deinit) struct locator locator = {0};
    if (!test->expectations.length)
        return NULL;
    TRY(locator_init(&locator, &trial->run, &paths, &trial->arena, &trial->warnings));
    return expectations_check(test->expectations, &trial->policy, &locator, &trial->unmet);
}

/* No line starts with a name, which a CI system could take for a command. */
static struct error *report_unmet(struct trial *trial)
{
    enum { MOST_SHOWN = 20 };
    struct test_result *result = trial->result;
    for (size_t i = 0; i < MIN_OF(trial->unmet.length, MOST_SHOWN); i++) {
        const struct unmet *unmet = &trial->unmet.items[i];
        const struct source_place *place = &unmet->place;
        if (place->path)
            test_result_say(result, "%s%s:%u: %s", strchr(": #", *place->path) ? "./" : "",
                            place->path, place->line, unmet->what);
        else
            test_result_say(result, "%s", unmet->what);
        if (source_quote(place))
            test_result_say(result, "  %5u | %s", place->line, source_quote(place));
        test_result_say(result, "  but %s", unmet->evidence);
        TRY(annotate(&result->annotations, LEVEL_ERROR, HUGE_VAL, place, unmet->what,
                     unmet->evidence));
    }
    if (trial->unmet.length > MOST_SHOWN)
        test_result_say(result, "and %zu more", trial->unmet.length - MOST_SHOWN);
    return NULL;
}

static struct error *judge(struct trial *trial)
{
    struct test_result *result = trial->result;
    struct recordings *recordings = trial->recordings;
    const struct selection *selection = &trial->options->selection;
    TRY(test_policy(trial->suite, result->test, &trial->policy));
    TRY(recording_load(recordings->paths[recordings->count - 1], selection, &trial->warnings,
                       &trial->run));
    TRY(check_expectations(trial));
    if (recordings->count == 1) {
        struct diff_options options = trial_options(trial, NULL);
        diff_choose_gate(&options, &trial->run.header, &trial->run.header);
        recordings->are_merged = options.has_budget;
        recordings->wants_another = trial->unmet.length && trial_can_record_again(trial);
    }
    if (recordings->wants_another)
        return NULL;
    TRY(report_unmet(trial));
    if (recordings->count > 1 && recordings->are_merged) {
        profile_deinit(&trial->run);
        TRY(recordings_merge(recordings, selection, result->test->per, &trial->run));
    }
    if (result->test->has_no_baseline)
        test_result_summarise(result, TEST_PASS, "as expected", "");
    else
        TRY(judge_changes(trial));
    if (trial->unmet.length && result->status < TEST_FAIL)
        test_result_summarise(result, TEST_FAIL, "not as expected", "");
    return NULL;
}

struct error *judge_test(const struct suite *suite, const struct run_options *options,
                         struct recordings *recordings, struct test_result *result)
{
    CLEANUP(trial_deinit)
    struct trial trial = {suite, options, recordings, result, .warnings = {keep_warning, result}};
    struct error *error = judge(&trial);
    if (!error || error_is_no_memory(error))
        return error;
    recordings->wants_another = recordings->wants_to_be_alone = false;
    test_result_summarise(result, TEST_ERROR, "a file could not be read or written", "");
    test_result_say(result, "proftest: %s", error_message(error));
    error_destroy(error);
    return NULL;
}
