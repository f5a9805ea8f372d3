#include "suite/history.h"

#include "base/path.h"
#include "suite/repository.h"

struct history {
    struct suite *suite;
    struct run_options options; /* those for a run against the reference */
    struct repository repository;
    result_list trial; /* of the commit that ran last */
    struct buffer text;
};

static void clear_results(result_list results)
{
    FOR_EACH (result, results) {
        test_result_deinit(result);
        *result = (struct test_result){0};
    }
}

static void history_deinit(struct history *history)
{
    clear_results(history->trial);
    buffer_deinit(&history->text);
    repository_deinit(&history->repository);
}

/* "3f2a1bc Add a tariff" */
static struct error *describe(struct history *history, const char *commit, const char **text)
{
    name_list lines = {0};
    TRY(repository_ask(
        &history->repository,
        (const char *[]){"log", "-1", "--no-show-signature", "--format=%h %s", commit, NULL},
        &lines));
    TRY_ALLOCATE(*text =
                     arena_string(&history->suite->arena, lines.length ? lines.items[0] : commit));
    return NULL;
}

static struct error *tell(struct history *history, const char *lead, const char *text)
{
    const char *message = arena_format(&history->repository.arena, "%s %s", lead, text);
    TRY_ALLOCATE(message);
    history->options.on_step(message);
    return NULL;
}

/* Such a path would make every commit run the user's own files, and so pass. */
static struct error *warn_of_absolute_paths(struct history *history, name_list words)
{
    FOR_EACH (word, words) {
        const char *found = strstr(*word, history->repository.top);
        if (found && strchr("/:", found[strlen(history->repository.top)]))
            TRY(tell(history,
                     "warning: other commits will use your work tree too, unless this path is made "
                     "relative:",
                     *word));
    }
    return NULL;
}

static struct error *open_history(struct history *history)
{
    struct suite *suite = history->suite;
    TRY(repository_open(&history->repository, suite->folder));
    TRY_ALLOCATE(history->trial.items = arena_allocate(&suite->arena, suite->tests.length,
                                                       sizeof *history->trial.items));
    history->trial.length = suite->tests.length;
    TRY(warn_of_absolute_paths(history, suite->build));
    FOR_EACH (test, suite->tests) {
        TRY(warn_of_absolute_paths(history, test->words));
        TRY(warn_of_absolute_paths(history, test->environment));
        TRY(warn_of_absolute_paths(history, (name_list){&test->folder, 1}));
    }
    return NULL;
}

/* Stays in the commit. If its build fails, history->text says why, and no test runs. */
static struct error *run_commit(struct history *history, const char *commit,
                                struct run_options options)
{
    options.on_result = NULL;
    history->text.length = 0;
    clear_results(history->trial);
    TRY(repository_enter(&history->repository, commit));
    TRY(folder_create(&history->repository.arena, history->suite->folder));
    TRY(suite_build(history->suite, &options, &history->text));
    return history->text.length ? NULL : suite_run(history->suite, &options, history->trial);
}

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
static struct error *check_reference(struct history *history, const char *suite_path,
                                     const char *revision)
{
    struct test_result *failed = NULL;
    bool has_profile = false, is_old = false;
    if (history->text.length)
        return error_new("the build of %s failed: %s", revision, buffer_string(&history->text));
    FOR_EACH (result, history->trial) {
        has_profile |= result->status == TEST_PASS;
        if (result->did_not_run && !is_old) {
            failed = result;
            is_old = suite_had(suite_path, result->test);
        }
    }
    if (!failed || (has_profile && !is_old))
        return NULL;
    struct slice details = buffer_slice(&failed->details);
    take_prefix(&details, "proftest: ");
    take_suffix(&details, "\n");
    return error_new(
        "the test '%s' does not run at %s (%s)%s\n%.*s", failed->test->name, revision,
        buffer_string(&failed->summary),
        history->suite->build.length ? "" : "; a fresh checkout may need the suite's 'build'",
        (int)slice_length(details), details.start);
}

static struct error *record_reference(struct history *history, const char *suite_path,
                                      const char *revision, const char *commit)
{
    struct run_options keeping = history->options;
    const char *description;
    keeping.keep_in = history->repository.folder;
    TRY(describe(history, commit, &description));
    TRY(tell(history, "recording", description));
    TRY(run_commit(history, commit, keeping));
    TRY(check_reference(history, suite_path, revision));
    history->options.reference = keeping.keep_in;
    history->options.reference_name = revision;
    return repository_leave(&history->repository);
}

struct error *suite_run_against(struct suite *suite, const struct run_options *options,
                                const char *revision, struct results *results)
{
    CLEANUP(history_deinit) struct history history = {suite, *options, .trial = {0}};
    const char *commit;
    TRY(open_history(&history));
    TRY(repository_resolve(&history.repository, revision, &commit));
    TRY(suite_require_build(suite, options));
    TRY(record_reference(&history, results->suite_path, revision, commit));
    return suite_run(suite, &history.options, results->tests);
}

struct bisection {
    struct history history;
    const char *bad;
    bool has_failure; /* `bad` is known to fail, and the results are its own */
    VECTOR(const char *) good, skipped;
};

static void bisection_deinit(struct bisection *bisection)
{
    vector_release(&bisection->good);
    vector_release(&bisection->skipped);
    history_deinit(&bisection->history);
}

static void keep_results(struct history *history, struct results *results)
{
    clear_results(results->tests);
    for (size_t i = 0; i < history->trial.length; i++) {
        results->tests.items[i] = history->trial.items[i];
        history->trial.items[i] = (struct test_result){0};
    }
}

static struct error *try_commit(struct bisection *bisection, const char *commit,
                                struct results *results)
{
    struct history *history = &bisection->history;
    const char *description;
    bool fails = false, is_unknown = false;
    TRY(describe(history, commit, &description));
    TRY(run_commit(history, commit, history->options));
    TRY(repository_leave(&history->repository));
    FOR_EACH (result, history->trial) {
        fails |= result->status == TEST_FAIL && !result->did_not_run;
        is_unknown |= result->status >= TEST_FAIL || history->text.length;
    }
    TRY(tell(history,
             fails                  ? "fails:"
             : !is_unknown          ? "passes:"
             : history->text.length ? "skipped, since it does not build:"
                                    : "skipped, since a test cannot be judged:",
             description));
    if (fails || (!is_unknown && commit == bisection->bad))
        keep_results(history, results);
    bisection->has_failure |= fails;
    if (fails)
        bisection->bad = commit;
    else
        TRY_ALLOCATE(is_unknown ? VECTOR_PUSH(&bisection->skipped, commit)
                                : VECTOR_PUSH(&bisection->good, commit));
    return NULL;
}

/* GOOD equals itself, but may fail an expectation, and then the next commit would get the blame. */
static struct error *check_good(struct history *history, const char *commit)
{
    bool has_expectations = false;
    FOR_EACH (test, history->suite->tests)
        has_expectations |= test->expectations.length > 0;
    if (!has_expectations)
        return NULL;
    TRY(run_commit(history, commit, history->options));
    FOR_EACH (result, history->trial) {
        if (result->status == TEST_FAIL && !result->did_not_run)
            return error_new("the test '%s' fails at %s too; start from an earlier commit",
                             result->test->name, history->options.reference_name);
    }
    return repository_leave(&history->repository);
}

/* The commits that may still be the first to fail, those that best halve them first. */
static struct error *list_suspects(struct bisection *bisection, name_list *suspects)
{
    CLEANUP(vector_release) VECTOR(const char *) words = {0};
    TRY_ALLOCATE(VECTOR_PUSH(&words, "rev-list") && VECTOR_PUSH(&words, "--bisect-all") &&
                 VECTOR_PUSH(&words, bisection->bad) && VECTOR_PUSH(&words, "--not"));
    FOR_EACH (commit, bisection->good)
        TRY_ALLOCATE(VECTOR_PUSH(&words, *commit));
    TRY_ALLOCATE(VECTOR_PUSH(&words, NULL));
    TRY(repository_ask(&bisection->history.repository, words.items, suspects));
    FOR_EACH (line, *suspects) /* "HASH (dist=3)" */
        TRY_ALLOCATE(*line = arena_text(&bisection->history.repository.arena, *line,
                                        strcspn(*line, " ")));
    return NULL;
}

static const char *next_suspect(const struct bisection *bisection, name_list suspects)
{
    FOR_EACH (commit, suspects) {
        if (strcmp(*commit, bisection->bad) != 0 &&
            !names_contain((name_list){bisection->skipped.items, bisection->skipped.length},
                           *commit))
            return *commit;
    }
    return NULL;
}

static struct error *conclude(struct bisection *bisection, name_list suspects,
                              struct results *results)
{
    struct history *history = &bisection->history;
    struct buffer *text = &history->text;
    const char *description;
    TRY(describe(history, bisection->bad, &description));
    text->length = 0;
    put_format(text,
               bisection->has_failure ? "The first commit that fails against %s is %s"
                                      : "Nothing fails against %s at %s",
               history->options.reference_name, description);
    FOR_EACH (commit, suspects) {
        if (!strcmp(*commit, bisection->bad))
            continue;
        TRY(describe(history, *commit, &description));
        put_format(text, "\nThe cause may also be this one, which was skipped: %s", description);
    }
    return buffer_take(text, &history->suite->arena, &results->headline);
}

struct error *suite_bisect(struct suite *suite, const struct run_options *options,
                           const char *range, struct results *results)
{
    CLEANUP(bisection_deinit)
    struct bisection bisection = {.history = {suite, *options, .trial = {0}}};
    struct history *history = &bisection.history;
    struct slice bad = slice_of(range), start;
    const char *good, *good_commit;
    name_list suspects = {0};
    if (!take_until(&bad, "..", &start) || slice_is_empty(start) || slice_peek(bad) == '.')
        return error_new("--bisect takes GOOD..BAD, such as v1.2..HEAD, and not '%s'", range);
    TRY_ALLOCATE(good = arena_text(&suite->arena, start.start, slice_length(start)));
    TRY(open_history(history));
    TRY(repository_resolve(&history->repository, good, &good_commit));
    TRY(repository_resolve(&history->repository, slice_is_empty(bad) ? "HEAD" : bad.start,
                           &bisection.bad));
    TRY_ALLOCATE(VECTOR_PUSH(&bisection.good, good_commit));
    TRY(list_suspects(&bisection, &suspects));
    if (!suspects.length)
        return error_new("%s has no commits; the good one goes first", range);
    TRY(record_reference(history, results->suite_path, good, good_commit));
    TRY(check_good(history, good_commit));
    for (const char *next = bisection.bad; next; next = next_suspect(&bisection, suspects)) {
        TRY(try_commit(&bisection, next, results));
        TRY(list_suspects(&bisection, &suspects));
    }
    if (!bisection.has_failure && suspects.length)
        return error_new("%s: no commit fails, but the last one could not be tested", range);
    return conclude(&bisection, suspects, results);
}
