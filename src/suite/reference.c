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

struct error *reference_record(struct run_options *options, const char *revision,
                               const char *commit)
{
    struct past *past = options->past;
    struct run_options keeping = past->options;
    CLEANUP(results_clear) result_list results = {0};
    const char *suite_then;
    TRY(past_check_out(past, commit, revision, &keeping.tree));
    struct tree *tree = keeping.tree;
    if (tree->failure)
        return error_new("%s", tree->failure);
    TRY_ALLOCATE(results.items = arena_allocate(&tree->arena, past->suite->tests.length,
                                                sizeof *results.items));
    results.length = past->suite->tests.length;
    TRY_ALLOCATE(keeping.keep_in = path_join(&tree->arena, past->repository.folder, commit));
    TRY(folder_create(&tree->arena, keeping.keep_in));
    TRY(suite_run(past->suite, &keeping, results));
    TRY_ALLOCATE(suite_then = path_join(&tree->arena, tree->home, past->suite_path));
    TRY(check_results(past->suite, suite_then, results, revision));
    options->reference = keeping.keep_in;
    options->reference_name = revision;
    options->reference_tree = tree;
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
    TRY(past_restore_build(options->past));
    return suite_run(suite, &against, results);
}
