#include "suite/bisect.h"

#include "suite/reference.h"

struct bisection {
    struct suite *suite;
    struct past *past;
    struct run_options options;       /* those for a run against GOOD */
    VECTOR(struct run_options) forks; /* and against each merge base, and under old workloads */
    const char *slower_base;          /* the merge base of GOOD and BAD, if it fails against GOOD */
    const char *reference_of_bad;
    result_list trial; /* of the commit that ran last */
    const char *bad;
    bool has_failure; /* `bad` is known to fail, and the results are its own */
    VECTOR(const char *) good, skipped;
    VECTOR(const char *) unfit_bases; /* nothing can be held to these */
};

static void bisection_deinit(struct bisection *bisection)
{
    vector_release(&bisection->forks);
    vector_release(&bisection->good);
    vector_release(&bisection->unfit_bases);
    vector_release(&bisection->skipped);
    results_clear(&bisection->trial);
}

/*
 * Runs the suite at a commit, under the workload of the commit that it is compared with. No test
 * runs if the tree has a failure, as when it did not build.
 */
static struct error *run_commit(struct bisection *bisection, struct run_options options,
                                const char *commit, struct tree **tree)
{
    TRY(past_check_out_under(bisection->past, commit, options.reference_tree->workload_commit, NULL,
                             &options.tree));
    TRY(past_run_suite(bisection->past, &options, bisection->trial));
    *tree = options.tree;
    return NULL;
}

static bool has_failed(const struct test_result *result)
{
    return result->status == TEST_FAIL && !result->did_not_run;
}

static void keep_results(result_list trial, struct results *results)
{
    results_clear(&results->tests);
    for (size_t i = 0; i < trial.length; i++) {
        results->tests.items[i] = trial.items[i];
        trial.items[i] = (struct test_result){0};
    }
}

/*
 * If a reference ran the wrong code, no commit can be judged. And though it equals itself, it may
 * fail an expectation, for which the next commit would get the blame.
 */
static struct error *check_reference(struct bisection *bisection, const struct run_options *options)
{
    struct tree *tree;
    bool has_expectations = false;
    FOR_EACH (sighting, options->reference_tree->sightings) {
        if (sighting->objection)
            return error_new("the test '%s' cannot be judged: %s", sighting->test,
                             sighting->objection);
    }
    FOR_EACH (test, bisection->suite->tests)
        has_expectations |= test->expectations.length > 0;
    if (!has_expectations)
        return NULL;
    TRY(run_commit(bisection, *options, options->reference_tree->commit, &tree));
    FOR_EACH (result, bisection->trial) {
        if (has_failed(result))
            return error_new("the test '%s' fails at %s too; start from an earlier commit",
                             result->test->name, options->reference_name);
    }
    return NULL;
}

/* `as_it_was` asks for the base's own workload, even if today's works there. */
static struct error *find_reference(struct bisection *bisection, const char *base, const char *name,
                                    bool as_it_was, struct run_options *options)
{
    FOR_EACH (known, bisection->forks) {
        if (!strcmp(known->reference_tree->commit, base) &&
            (!as_it_was || known->reference_tree->workload_commit)) {
            *options = *known;
            return NULL;
        }
    }
    TRY(as_it_was ? reference_record_as_it_was(options, name, base)
                  : reference_record(options, name, base));
    TRY(check_reference(bisection, options));
    TRY_ALLOCATE(VECTOR_PUSH(&bisection->forks, *options));
    return NULL;
}

/* A side branch lacks GOOD's later speed-ups, so it is held to the last commit that the two share.
 */
static struct error *choose_reference(struct bisection *bisection, const char *commit,
                                      struct run_options *options)
{
    const char *good = bisection->good.items[0], *name;
    name_list bases = {0}, unfit = {bisection->unfit_bases.items, bisection->unfit_bases.length};
    *options = bisection->options;
    TRY(repository_ask(&bisection->past->repository,
                       (const char *[]){"merge-base", good, commit, NULL}, &bases));
    if (!bases.length || !strcmp(bases.items[0], good))
        return NULL;
    TRY_ALLOCATE(name = arena_format(&bisection->suite->arena, "%.7s", bases.items[0]));
    if (names_contain(unfit, bases.items[0]))
        return error_new("the merge base %s cannot be tested", name);
    struct error *error = find_reference(bisection, bases.items[0], name, false, options);
    if (!error || !VECTOR_PUSH(&bisection->unfit_bases, bases.items[0]))
        return error;
    return error_wrap(error, "the merge base %s", name);
}

/* Today's workload may work at the reference and yet not at a commit after it. */
static struct error *run_under_either_workload(struct bisection *bisection,
                                               struct run_options *options, const char *commit,
                                               struct tree **tree)
{
    const struct tree *reference = options->reference_tree;
    TRY(run_commit(bisection, *options, commit, tree));
    bool works = !(*tree)->failure;
    FOR_EACH (result, bisection->trial)
        works &= !result->did_not_run;
    if (works || !reference->is_overlaid)
        return NULL;
    struct error *error =
        find_reference(bisection, reference->commit, options->reference_name, true, options);
    if (!error)
        return run_commit(bisection, *options, commit, tree);
    (*tree)->failure = "neither workload works on both sides";
    results_clear(&bisection->trial);
    return unless_refusal(error);
}

static struct error *skip_branch(struct bisection *bisection, const char *commit)
{
    const char *description, *message;
    TRY(past_describe(bisection->past, commit, &description));
    TRY_ALLOCATE(
        (message = arena_format(&bisection->suite->arena,
                                "skipped, since the start of its branch cannot be tested: %s",
                                description)) &&
        VECTOR_PUSH(&bisection->skipped, commit));
    bisection->options.on_step(message);
    return NULL;
}

static struct error *try_commit(struct bisection *bisection, const char *commit,
                                struct results *results)
{
    struct tree *tree;
    struct run_options options;
    const char *description, *message;
    struct error *error = choose_reference(bisection, commit, &options);
    if (error) {
        TRY(unless_refusal(error));
        return skip_branch(bisection, commit);
    }
    TRY(run_under_either_workload(bisection, &options, commit, &tree));
    bool fails = false, is_unknown = tree->failure;
    FOR_EACH (result, bisection->trial) {
        fails |= has_failed(result);
        is_unknown |= result->status >= TEST_FAIL;
    }
    TRY(past_describe(bisection->past, commit, &description));
    TRY_ALLOCATE(message = arena_format(&tree->arena, "%s: %s",
                                        fails           ? "fails"
                                        : !is_unknown   ? "passes"
                                        : tree->failure ? "skipped, since it does not build"
                                                        : "skipped, since a test cannot be judged",
                                        description));
    bisection->options.on_step(message);
    FOR_EACH (sighting, tree->sightings) {
        if (sighting->objection)
            bisection->options.on_step(sighting->objection);
    }
    if (fails || (!is_unknown && commit == bisection->bad)) {
        keep_results(bisection->trial, results);
        bisection->reference_of_bad = options.reference_name;
    }
    bisection->has_failure |= fails;
    if (fails)
        bisection->bad = commit;
    else
        TRY_ALLOCATE(is_unknown ? VECTOR_PUSH(&bisection->skipped, commit)
                                : VECTOR_PUSH(&bisection->good, commit));
    return NULL;
}

/* GOOD may have a gain that BAD's branch never had. No commit of the branch is to blame for that.
 */
static struct error *check_merge_base(struct bisection *bisection)
{
    struct run_options options;
    struct tree *tree;
    TRY(choose_reference(bisection, bisection->bad, &options));
    const char *base = options.reference_tree->commit;
    if (!strcmp(base, bisection->good.items[0]))
        return NULL;
    TRY(run_commit(bisection, bisection->options, base, &tree));
    FOR_EACH (result, bisection->trial) {
        if (has_failed(result))
            bisection->slower_base = base;
    }
    return NULL;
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
    TRY(repository_ask(&bisection->past->repository, words.items, suspects));
    FOR_EACH (line, *suspects) /* "HASH (dist=3)" */
        TRY_ALLOCATE(*line = arena_text(&bisection->past->repository.arena, *line,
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
    CLEANUP(buffer_deinit) struct buffer text = {0};
    const char *description;
    TRY(past_describe(bisection->past, bisection->bad, &description));
    put_format(&text,
               bisection->has_failure ? "The first commit that fails against %s is %s"
                                      : "Nothing fails against %s at %s",
               bisection->reference_of_bad, description);
    FOR_EACH (commit, suspects) {
        if (!strcmp(*commit, bisection->bad))
            continue;
        TRY(past_describe(bisection->past, *commit, &description));
        put_format(&text, "\nThe cause may also be this one, which was skipped: %s", description);
    }
    if (bisection->slower_base) {
        TRY(past_describe(bisection->past, bisection->slower_base, &description));
        put_format(&text, "\nThe merge base fails against %s, whose gain the branch never had: %s",
                   bisection->options.reference_name, description);
    }
    return buffer_take(&text, &bisection->suite->arena, &results->headline);
}

struct error *suite_bisect(struct suite *suite, const struct run_options *options,
                           const char *range, struct results *results)
{
    CLEANUP(bisection_deinit)
    struct bisection bisection = {.suite = suite, .past = options->past, .options = *options};
    struct slice bad = slice_of(range), start;
    const char *good, *good_commit;
    name_list suspects = {0};
    if (!take_until(&bad, "..", &start) || slice_is_empty(start) || slice_peek(bad) == '.')
        return error_new("--bisect takes GOOD..BAD, such as v1.2..HEAD, and not '%s'", range);
    TRY_ALLOCATE(good = arena_text(&suite->arena, start.start, slice_length(start)));
    TRY_ALLOCATE(bisection.trial.items = arena_allocate(&suite->arena, suite->tests.length,
                                                        sizeof *bisection.trial.items));
    bisection.trial.length = suite->tests.length;
    bisection.options.on_result = NULL;
    TRY(past_resolve(bisection.past, good, &good_commit));
    TRY(past_resolve(bisection.past, slice_is_empty(bad) ? "HEAD" : bad.start, &bisection.bad));
    TRY_ALLOCATE(VECTOR_PUSH(&bisection.good, good_commit));
    TRY(list_suspects(&bisection, &suspects));
    if (!suspects.length)
        return error_new("%s has no commits; the good one goes first", range);
    TRY(find_reference(&bisection, good_commit, good, false, &bisection.options));
    TRY(check_merge_base(&bisection));
    for (const char *next = bisection.bad; next; next = next_suspect(&bisection, suspects)) {
        TRY(try_commit(&bisection, next, results));
        TRY(list_suspects(&bisection, &suspects));
    }
    if (!bisection.has_failure && suspects.length)
        return error_new("%s: no commit fails, but the last one could not be tested", range);
    return conclude(&bisection, suspects, results);
}
