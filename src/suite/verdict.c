#include "suite/verdict.h"

#include "base/escape.h"
#include "base/output.h"
#include "base/path.h"
#include "diff/bless.h"
#include "diff/locate.h"
#include "diff/sufficiency.h"
#include "load/load.h"
#include "model/cost.h"
#include "render/render.h"
#include "report/report.h"
#include "suite/architecture.h"

#include <errno.h>
#include <math.h>
#include <unistd.h>

/* A baseline and how the run compares with it. */
struct match {
    struct profile baseline;
    struct diff diff;
    struct error *mismatch; /* why there is no diff, such as no method in common */
    bool lacks_cost;        /* the mismatch is that a budget cannot be applied to this baseline */
};

struct verdict {
    const struct suite *suite;
    const struct run_options *options;
    struct test_result *result;
    struct warnings warnings;
    struct arena arena;
    struct policy policy;
    struct profile run, first_run; /* the latter only if there are two recordings */
    const char *stem;
    struct baseline_files files;
    struct match used, shared, first;
    unmet_list unmet;
};

static void match_deinit(struct match *match)
{
    diff_deinit(&match->diff);
    profile_deinit(&match->baseline);
    error_destroy(match->mismatch);
}

static void verdict_deinit(struct verdict *verdict)
{
    match_deinit(&verdict->used);
    match_deinit(&verdict->shared);
    match_deinit(&verdict->first);
    vector_release(&verdict->unmet);
    profile_deinit(&verdict->first_run);
    profile_deinit(&verdict->run);
    policy_deinit(&verdict->policy);
    arena_deinit(&verdict->arena);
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

static struct diff_options options_for(const struct verdict *verdict, const char *path)
{
    const struct test *test = verdict->result->test;
    return (struct diff_options){
        .old_name = verdict->options->reference ? verdict->options->reference_name : path,
        .is_between_commits = verdict->options->reference,
        .new_name = test->name,
        .policy = &verdict->policy,
        .fail_on = test->fail_on,
        .has_budget = test->has_budget,
        .budget = test->budget,
        .per = test->per};
}

static struct error *compare_with(struct verdict *verdict, const char *path, struct match *match)
{
    const struct test *test = verdict->result->test;
    struct diff_options options = options_for(verdict, path);
    const struct profile *run = match == &verdict->first ? &verdict->first_run : &verdict->run;
    if (match == &verdict->used && verdict->first_run.methods.length)
        options.earlier = &verdict->first.diff;
    TRY(load_file(path, &verdict->warnings, &match->baseline));
    TRY(selection_apply(&verdict->options->selection, &match->baseline));
    match->mismatch = check_baseline_cost(test, &match->baseline, path);
    match->lacks_cost = match->mismatch;
    if (!match->mismatch)
        match->mismatch = diff_profiles(&match->baseline, run, &options, &match->diff);
    TRY_ALLOCATE(!error_is_no_memory(match->mismatch));
    return NULL;
}

static bool passes(const struct match *match)
{
    return !match->mismatch && !match->diff.failed && !match->diff.shortfall;
}

/* Whether a bless would leave this baseline alone. */
static bool fits(const struct match *match)
{
    return passes(match) && !match->diff.has_gain && !match->diff.is_upgrade;
}

/* Whether the suite's list of architectures shows that no other one reads the shared file. */
static struct error *is_sole_reader(struct verdict *verdict, bool *sole)
{
    name_list all = verdict->suite->architectures;
    *sole = names_contain(all, verdict->options->architecture);
    FOR_EACH (other, all) {
        struct baseline_files files;
        TRY(baseline_find(&verdict->arena, verdict->stem, *other, &files));
        *sole &= !strcmp(*other, verdict->options->architecture) ||
                 test_skips(verdict->result->test, *other) || files.used == files.own;
    }
    return NULL;
}

static void summarise(struct test_result *result, enum test_status status, const char *words,
                      const char *path)
{
    result->status = status;
    result->summary.length = 0;
    put_string(&result->summary, words);
    put_escaped(&result->summary, path);
}

static struct error *bless(struct verdict *verdict)
{
    const struct baseline_files *files = &verdict->files;
    CLEANUP(profile_deinit) struct profile blessed = {0};
    CLEANUP(buffer_deinit) struct buffer text = {0};
    bool sole;
    if (files->used == files->own && path_is_file(files->shared)) {
        TRY(compare_with(verdict, files->shared, &verdict->shared));
        if (fits(&verdict->shared)) {
            if (unlink(files->own) != 0 && errno != ENOENT)
                return error_system("%s: cannot remove", files->own);
            summarise(verdict->result, TEST_BLESSED, "the shared baseline fits again, so removed ",
                      files->own);
            return NULL;
        }
    }
    TRY(is_sole_reader(verdict, &sole));
    /* No architecture can be compared with a baseline that lacks the cost which a budget needs. */
    bool may_replace = sole || verdict->used.lacks_cost;
    const char *target =
        !files->used || (files->used == files->shared && may_replace) ? files->shared : files->own;
    struct diff_options options = options_for(verdict, target);
    TRY(files->used && !verdict->used.mismatch && !verdict->used.diff.shortfall
            ? bless_profile(&verdict->used.diff, &blessed)
            : bless_whole(&verdict->run, &options, &blessed));
    TRY(render_baseline(&text, &blessed));
    TRY(folder_create(&verdict->arena, verdict->suite->baselines));
    TRY(output_write(target, &text));
    summarise(verdict->result, TEST_BLESSED, "wrote ", target);
    return NULL;
}

static void put_bless_command(struct buffer *out, const struct run_options *options,
                              const char *name)
{
    put_string(out, "to accept this run: proftest");
    if (options->suite_path) {
        put_string(out, " -f ");
        put_shell_word(out, options->suite_path);
    }
    if (options->names_architecture) {
        put_string(out, " --arch ");
        put_shell_word(out, options->architecture);
    }
    put_string(out, *name == '-' ? " --bless -- " : " --bless ");
    put_shell_word(out, name);
    put_char(out, '\n');
}

static struct search_paths paths_of(const struct test *test)
{
    return (struct search_paths){test->class_path, test->source_path, .base = test->folder};
}

static struct error *describe_diff(struct verdict *verdict)
{
    struct test_result *result = verdict->result;
    struct diff *diff = &verdict->used.diff;
    struct search_paths paths = paths_of(result->test);
    TRY(locate_changes(diff, &paths, &verdict->warnings));
    if (diff->failed || diff->has_gain || diff->changes.length || diff->remarks.length) {
        TRY(report_text(&result->diff, diff, false));
        TRY(report_text(&result->colored_diff, diff, true));
    }
    TRY(annotate_diff(&result->annotations, diff));
    if (verdict->options->wants_markdown)
        TRY(put_diff_markdown(&result->markdown_diff, diff, verdict->suite->tests.length));
    return verdict->options->wants_html ? put_diff_html(&result->html_diff, diff, false) : NULL;
}

static struct error *load_run(struct verdict *verdict, const char *path, struct profile *run)
{
    TRY(load_file(path, &verdict->warnings, run));
    return selection_apply(&verdict->options->selection, run);
}

/* Makes the test an error, since it can neither pass nor fail. */
static struct error *report_shortfall(struct verdict *verdict, const struct diff *diff)
{
    struct error *error = shortfall_error(diff);
    TRY_ALLOCATE(!error_is_no_memory(error));
    summarise(verdict->result, TEST_ERROR, "cannot be judged", "");
    test_result_say(verdict->result, "proftest: %s", error_message(error));
    error_destroy(error);
    return NULL;
}

/* A run that cannot be judged against itself would make a baseline that nothing can be. */
static struct error *refuse_if_short(struct verdict *verdict, bool *refused)
{
    CLEANUP(diff_deinit) struct diff with_itself = {0};
    const struct diff *diff = &verdict->used.diff;
    if (diff->shortfall != SHORTFALL_ENDED_EARLY && diff->shortfall != SHORTFALL_NEW_TOO_SHORT) {
        struct diff_options options = {.old_name = verdict->result->test->name,
                                       .new_name = verdict->result->test->name,
                                       .policy = &(struct policy){.rules = verdict->policy.rules}};
        TRY(diff_profiles(&verdict->run, &verdict->run, &options, &with_itself));
        diff = &with_itself;
    }
    *refused = diff->shortfall;
    TRY(*refused ? report_shortfall(verdict, diff) : NULL);
    if (*refused && verdict->options->bless)
        test_result_say(verdict->result, "not blessed: the run is too short");
    return NULL;
}

/* A JVM differs from the last by chance, such as a hash's salt, that its own runs may not show. */
static bool needs_second_recording(const struct verdict *verdict)
{
    const struct diff *diff = &verdict->used.diff;
    return verdict->result->test->action == ACTION_RECORD && !verdict->used.mismatch &&
           !diff->shortfall && (diff->failed || (diff->has_gain && verdict->options->bless));
}

/* Whether the second recording overturns the first one's verdict. The report says so either way. */
static bool was_fluke(struct verdict *verdict)
{
    const struct diff *first = &verdict->first.diff, *second = &verdict->used.diff;
    struct test_result *result = verdict->result;
    if (!second->options.earlier || verdict->used.mismatch || second->shortfall)
        return false;
    if (!first->failed && !first->has_gain) /* it was an expectation that asked for the second */
        return second->failed;
    if (first->failed ? second->failed : second->has_gain) {
        test_result_say(result, "recorded twice, and %s",
                        result->test->has_budget ? "the verdict repeated"
                                                 : "these are the findings that repeated");
        return false;
    }
    test_result_say(result, "recorded twice: the first recording's %s did not repeat",
                    first->failed ? "failure" : "gain");
    if (first->changes.length)
        test_result_say(result, "it began with: %s, in %s", first->changes.items[0].rule->title,
                        first->changes.items[0].method);
    return true;
}

static struct error *judge_against_baseline(struct verdict *verdict, struct recordings *recordings,
                                            bool *is_settled)
{
    struct test_result *result = verdict->result;
    const struct match *used = &verdict->used;
    const char *path = verdict->files.used, *name = options_for(verdict, path).old_name;
    if (recordings->second) {
        TRY(load_run(verdict, recordings->first, &verdict->first_run));
        TRY(compare_with(verdict, path, &verdict->first));
    }
    TRY(compare_with(verdict, path, &verdict->used));
    recordings->wants_second = !recordings->second && needs_second_recording(verdict);
    if (recordings->wants_second || was_fluke(verdict)) {
        summarise(result, TEST_PASS, "against ", name);
        *is_settled = true;
        return NULL;
    }
    summarise(result,
              used->lacks_cost ? TEST_ERROR
              : passes(used)   ? TEST_PASS
                               : TEST_FAIL,
              "against ", name);
    *is_settled = fits(used);
    if (used->mismatch) {
        test_result_say(result, "proftest: %s", error_message(used->mismatch));
        return NULL;
    }
    if (used->diff.shortfall == SHORTFALL_OLD_TOO_SHORT ||
        used->diff.shortfall == SHORTFALL_OLD_INCOMPLETE)
        return report_shortfall(verdict, &used->diff);
    return used->diff.shortfall ? NULL : describe_diff(verdict);
}

static struct error *find_baseline(struct verdict *verdict)
{
    const struct run_options *options = verdict->options;
    const struct test *test = verdict->result->test;
    if (!options->reference) {
        TRY_ALLOCATE(verdict->stem =
                         path_join(&verdict->arena, verdict->suite->baselines, test->name));
        return baseline_find(&verdict->arena, verdict->stem, options->architecture,
                             &verdict->files);
    }
    const char *path = kept_profile_path(&verdict->arena, options->reference, test);
    TRY_ALLOCATE(path);
    verdict->files.used = path_is_file(path) ? path : NULL;
    return NULL;
}

static struct error *judge_changes(struct verdict *verdict, struct recordings *recordings)
{
    struct test_result *result = verdict->result;
    const struct run_options *options = verdict->options;
    const struct baseline_files *files = &verdict->files;
    bool is_settled = false;
    if (result->test->has_budget && !profile_has_cost(&verdict->run.header)) {
        summarise(result, TEST_ERROR, "the run has no cost data", "");
        test_result_say(result, "proftest: a budget needs cost data; record the profile again with "
                                "profrecord, or give this test 'fail_on'");
        return NULL;
    }
    TRY(find_baseline(verdict));
    if (files->used)
        TRY(judge_against_baseline(verdict, recordings, &is_settled));
    else if (options->reference)
        summarise(result, TEST_SKIP, "it is new, and does not run at ", options->reference_name);
    else
        summarise(result, TEST_FAIL, "no baseline: missing ", files->shared);
    TRY(is_settled ? NULL : refuse_if_short(verdict, &is_settled));
    if (is_settled || options->reference)
        return NULL;
    if (!options->bless)
        put_bless_command(&result->details, options, result->test->name);
    else if (verdict->unmet.length)
        test_result_say(result, "not blessed: an expectation fails");
    return options->bless && !verdict->unmet.length ? bless(verdict) : NULL;
}

static struct error *check_expectations(struct verdict *verdict)
{
    const struct test *test = verdict->result->test;
    struct search_paths paths = paths_of(test);
    CLEANUP(locator_deinit) struct locator locator = {0};
    if (!test->expectations.length)
        return NULL;
    TRY(locator_init(&locator, &verdict->run, &paths, &verdict->arena, &verdict->warnings));
    return expectations_check(test->expectations, &verdict->policy, &locator, &verdict->unmet);
}

/* No line starts with a name, which a CI system could take for a command. */
static struct error *report_unmet(struct verdict *verdict)
{
    enum { MOST_SHOWN = 20 };
    struct test_result *result = verdict->result;
    for (size_t i = 0; i < MIN_OF(verdict->unmet.length, MOST_SHOWN); i++) {
        const struct unmet *unmet = &verdict->unmet.items[i];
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
    if (verdict->unmet.length > MOST_SHOWN)
        test_result_say(result, "and %zu more", verdict->unmet.length - MOST_SHOWN);
    return NULL;
}

static struct error *judge(struct verdict *verdict, struct recordings *recordings)
{
    struct test_result *result = verdict->result;
    TRY(test_policy(verdict->suite, result->test, &verdict->policy));
    TRY(load_run(verdict, recordings->second ? recordings->second : recordings->first,
                 &verdict->run));
    TRY(check_expectations(verdict));
    recordings->wants_second =
        verdict->unmet.length && !recordings->second && result->test->action == ACTION_RECORD;
    if (recordings->wants_second)
        return NULL;
    TRY(report_unmet(verdict));
    if (result->test->has_no_baseline)
        summarise(result, TEST_PASS, "as expected", "");
    else
        TRY(judge_changes(verdict, recordings));
    if (verdict->unmet.length && result->status < TEST_FAIL)
        summarise(result, TEST_FAIL, "not as expected", "");
    return NULL;
}

struct error *judge_test(const struct suite *suite, const struct run_options *options,
                         struct recordings *recordings, struct test_result *result)
{
    CLEANUP(verdict_deinit)
    struct verdict verdict = {
        .suite = suite, .options = options, .result = result, .warnings = {keep_warning, result}};
    struct error *error = judge(&verdict, recordings);
    if (!error || error_is_no_memory(error))
        return error;
    summarise(result, TEST_ERROR, "a file could not be read or written", "");
    test_result_say(result, "proftest: %s", error_message(error));
    error_destroy(error);
    return NULL;
}
