#include "suite/reference.h"

#include "base/path.h"

static bool suite_had(const char *suite_path, const struct test *test)
{
    CLEANUP(suite_deinit) struct suite then = {0};
    error_destroy(suite_load(&then, suite_path));
    FOR_EACH (old, then.tests) {
        if (!strcmp(old->name, test->name))
            return true;
    }
    return false;
}

/* A test that is new may fail to run there, but not every test: then nothing would be compared. */
static struct error *check_results(const struct suite *suite, const char *suite_then,
                                   result_list results, const char *revision)
{
    struct test_result *failed = NULL;
    bool has_run = false, is_old = false;
    FOR_EACH (result, results) {
        has_run |= result->status != TEST_SKIP && !result->did_not_run;
        if (result->did_not_run && !is_old) {
            failed = result;
            is_old = suite_had(suite_then, result->test);
        }
    }
    if (!failed || (has_run && !is_old))
        return NULL;
    struct slice details = test_result_complaint(failed);
    return error_new(
        "the test '%s' does not run at %s (%s)%s\n%.*s", failed->test->name, revision,
        buffer_string(&failed->summary),
        suite->build.length ? "" : "; a fresh checkout may need the suite's 'install' or 'build'",
        (int)slice_length(details), details.start);
}

static struct error *record_in(struct tree *tree, struct run_options *options, const char *revision)
{
    struct past *past = options->past;
    struct run_options keeping = past->options;
    CLEANUP(results_clear) result_list results = {0};
    const char *suite_then;
    TRY_ALLOCATE(results.items = arena_allocate(&tree->arena, past->suite->tests.length,
                                                sizeof *results.items));
    results.length = past->suite->tests.length;
    TRY_ALLOCATE(keeping.keep_in = path_join(&tree->arena, past->repository.folder, tree->id));
    TRY(folder_create(&tree->arena, keeping.keep_in));
    keeping.tree = tree;
    TRY(past_run_suite(past, &keeping, results));
    tree = keeping.tree;
    if (tree->failure)
        return error_new("%s", tree->failure);
    TRY_ALLOCATE(suite_then = path_join(&tree->arena, tree->home, past->suite_path));
    TRY(check_results(past->suite, suite_then, results, revision));
    options->reference = keeping.keep_in;
    options->reference_name = revision;
    options->reference_tree = tree;
    return NULL;
}

struct error *reference_record_as_it_was(struct run_options *options, const char *revision,
                                         const char *commit)
{
    struct tree *tree;
    TRY(past_check_out_under(options->past, commit, commit, revision, &tree));
    return record_in(tree, options, revision);
}

struct error *reference_record(struct run_options *options, const char *revision,
                               const char *commit)
{
    struct tree *tree;
    TRY(past_check_out(options->past, commit, revision, &tree));
    struct error *error = record_in(tree, options, revision);
    if (!error || !tree->is_overlaid)
        return error;
    const char *message =
        arena_format(&tree->arena, "both sides get the workload of %s, since with today's %.*s",
                     revision, (int)strcspn(error_message(error), "\n"), error_message(error));
    TRY(unless_refusal(error));
    TRY_ALLOCATE(message);
    options->on_step(message);
    return reference_record_as_it_was(options, revision, commit);
}

/*
 * If a kept checkout proves stale, the tests run again in a fresh one. So results are reported only
 * at the end, or they would appear twice.
 */
static struct error *run_under_old_workload(struct run_options options, const char *commit,
                                            result_list results)
{
    struct run_options quiet = options;
    quiet.on_result = NULL;
    TRY(past_check_out_under(options.past, NULL, commit, NULL, &quiet.tree));
    TRY(past_run_suite(options.past, &quiet, results));
    if (quiet.tree->failure)
        return error_new("neither workload works on both sides: %s", quiet.tree->failure);
    FOR_EACH (result, results)
        TRY(options.on_result
                ? options.on_result(options.context, result, (size_t)(result - results.items))
                : NULL);
    return NULL;
}

struct error *suite_run_against(const struct suite *suite, const struct run_options *options,
                                const char *revision, result_list results)
{
    struct run_options against = *options;
    const char *commit;
    TRY(past_resolve(options->past, revision, &commit));
    TRY(past_build_work_tree(options->past));
    TRY(reference_record(&against, revision, commit));
    if (against.reference_tree->workload_commit)
        return run_under_old_workload(against, commit, results);
    TRY(past_restore_build(options->past));
    return suite_run(suite, &against, results);
}
