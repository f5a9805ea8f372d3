#include "suite/past.h"

#include "base/path.h"

#include <limits.h>
#include <stdlib.h>

void past_init(struct past *past, const struct suite *suite, const char *suite_path,
               struct run_options *options)
{
    *past = (struct past){.suite = suite,
                          .suite_path = suite_path,
                          .options = {.architecture = options->architecture,
                                      .jobs = options->jobs,
                                      .timeout = options->timeout,
                                      .tree = &past->work_tree,
                                      .on_progress = options->on_progress,
                                      .on_step = options->on_step,
                                      .on_timing = options->on_timing},
                          .repository = {.signals = &past->signals},
                          .work_tree = {.work_tree = &past->work_tree, .name = "the work tree"},
                          .last_undone = &past->work_tree};
    signals_hold(&past->signals);
    options->past = past;
    options->tree = &past->work_tree;
}

static struct error *tell(struct past *past, const char *lead, const char *text)
{
    const char *message = arena_format(&past->work_tree.arena, "%s %s", lead, text);
    TRY_ALLOCATE(message);
    past->options.on_step(message);
    return NULL;
}

struct error *unless_refusal(struct error *error)
{
    if (error && (error_is_no_memory(error) || interruption_is_pending()))
        return error;
    error_destroy(error);
    return NULL;
}

struct error *past_open_repository(struct past *past, bool quietly)
{
    if (past->work_tree.top)
        return NULL;
    if (past->lacks_repository)
        return error_new("%s: cannot find its git repository", past->suite->folder);
    past->repository.is_quiet = quietly;
    past->lacks_repository = true;
    TRY(repository_open(&past->repository, past->suite->folder));
    past->lacks_repository = false;
    past->work_tree.top = past->repository.top;
    past->work_tree.home = past->repository.home;
    return NULL;
}

struct error *past_resolve(struct past *past, const char *revision, const char **commit)
{
    TRY(past_open_repository(past, false));
    return repository_resolve(&past->repository, revision, commit);
}

struct error *past_describe(struct past *past, const char *commit, const char **text)
{
    name_list lines = {0};
    TRY(past_open_repository(past, true));
    TRY(repository_ask(
        &past->repository,
        (const char *[]){"log", "-1", "--no-show-signature", "--format=%h %s", commit, NULL},
        &lines));
    *text = lines.length ? lines.items[0] : commit;
    return NULL;
}

static struct error *build(struct past *past, struct tree *tree, struct buffer *failure)
{
    struct run_options options = past->options;
    options.tree = tree;
    name_list install = tree->commit ? past->suite->install : (name_list){0};
    if (!install.length && !past->suite->build.length)
        return NULL;
    TRY(tree_begin_build(tree));
    struct error *error = suite_build(past->suite, install, &options, failure);
    if (!error && !failure->length)
        error = suite_build(past->suite, past->suite->build, &options, failure);
    tree_end_build(tree);
    return error;
}

struct error *past_build_work_tree(struct past *past)
{
    CLEANUP(buffer_deinit) struct buffer failure = {0};
    TRY(build(past, &past->work_tree, &failure));
    return failure.length ? error_new("the build failed: %s", buffer_string(&failure)) : NULL;
}

/*
 * Only the files that the tests loaded show where a build wrote. So nothing is known of a build
 * that failed or was interrupted, or before each test has run on it.
 */
static bool may_have_written_outside(const struct past *past, const struct tree *tree)
{
    bool is_contained = true;
    FOR_EACH (test, past->suite->tests) {
        const struct sighting *sighting = tree_sighting(tree, test);
        is_contained &=
            sighting ? sighting->is_contained : test_skips(test, past->options.architecture);
    }
    /* A link that it left outside leads into the checkout, and shows only in the user's run. */
    FOR_EACH (sighting, past->work_tree.sightings)
        is_contained &= !sighting->objection;
    return tree->builds.length && !is_contained;
}

struct error *past_restore_build(struct past *past)
{
    const struct tree *culprit = NULL, *last = past->last_undone;
    while (last->next) {
        last = last->next;
        culprit = may_have_written_outside(past, last) ? last : culprit;
    }
    if (!culprit || !past->suite->build.length)
        return NULL;
    TRY(tell(past, "building the work tree, whose output may have been overwritten by that of",
             culprit->name));
    past->last_undone = last;
    return past_build_work_tree(past);
}

/* After Ctrl-C too, since the user would go on with another commit's build. A second one ends it.
 */
static void leave_own_build(struct past *past)
{
    int interruption = 0;
    for (int number; (number = signals_wait(&past->signals, 0, NULL));)
        interruption = number == SIGCHLD ? interruption : number;
    struct error *error = past_restore_build(past);
    if (error)
        error_destroy(
            tell(past, "warning: another commit's build may still be in place, since",
                 interruption_is_pending() ? "yours was interrupted" : error_message(error)));
    error_destroy(error);
    if (interruption)
        raise(interruption);
}

void past_deinit(struct past *past)
{
    repository_remove_checkouts(&past->repository);
    if (past->work_tree.next)
        leave_own_build(past);
    for (struct tree *tree = past->work_tree.next; tree; tree = tree->next)
        tree_deinit(tree);
    tree_deinit(&past->work_tree);
    repository_deinit(&past->repository);
    signals_release(&past->signals);
}

static struct tree *find_tree(struct past *past, const char *commit)
{
    struct tree *tree = &past->work_tree;
    while (tree && commit && (!tree->commit || strcmp(tree->commit, commit) != 0))
        tree = tree->next;
    return tree;
}

static struct error *fill_tree(struct past *past, struct tree *tree)
{
    CLEANUP(buffer_deinit) struct buffer failure = {0};
    struct test in_suite_folder;
    const char *description;
    TRY(past_describe(past, tree->commit, &description));
    TRY(tell(past, "checking out", description));
    TRY(repository_check_out(&past->repository, tree->commit, &tree->top, &tree->home));
    /* The commit may be older than the suite's folder. */
    TRY(tree_move_test(tree, &(struct test){.folder = past->suite->folder}, &in_suite_folder));
    TRY(folder_create(&tree->arena, in_suite_folder.folder));
    TRY(build(past, tree, &failure));
    if (failure.length)
        TRY_ALLOCATE(tree->failure = arena_format(&tree->arena, "the build of %s failed: %s",
                                                  tree->name, buffer_string(&failure)));
    return NULL;
}

struct error *past_check_out(struct past *past, const char *commit, const char *name,
                             struct tree **tree)
{
    struct arena *arena = &past->work_tree.arena;
    struct tree *last = &past->work_tree;
    if ((*tree = find_tree(past, commit)))
        return NULL;
    TRY_ALLOCATE((*tree = arena_allocate(arena, 1, sizeof **tree)) &&
                 (commit = arena_string(arena, commit)) &&
                 (name = name ? name : arena_format(arena, "%.7s", commit)));
    **tree = (struct tree){.work_tree = &past->work_tree, .commit = commit, .name = name};
    while (last->next)
        last = last->next;
    last->next = *tree;
    struct error *error = fill_tree(past, *tree);
    if (!error)
        return NULL;
    const char *failure =
        arena_format(arena, "%s cannot be checked out: %s", name, error_message(error));
    (*tree)->failure = failure ? failure : "out of memory";
    return unless_refusal(error);
}

/* In a bisection the work tree neither builds nor runs, so its build can wait until the end. */
static struct error *restore_if_in_use(struct past *past)
{
    return past->work_tree.builds.length ? past_restore_build(past) : NULL;
}

static struct error *record_in(struct past *past, struct tree *tree, const struct test *test,
                               struct past_side *side)
{
    CLEANUP(test_result_deinit) struct test_result result = {0};
    struct run_options options = past->options;
    options.tree = tree;
    TRY(repository_make_folder(&past->repository));
    TRY_ALLOCATE(options.keep_in = arena_format(&tree->arena, "%s/recording-%u",
                                                past->repository.folder, past->recordings++));
    TRY(test_run_and_keep(*test, &options, &tree->arena, &result, &side->profile));
    if (side->profile)
        return NULL;
    struct slice details = test_result_complaint(&result);
    if (result.did_not_run || result.status == TEST_SKIP)
        side->why_not =
            arena_format(&tree->arena, "the test does not run at %s (%s)%s%.*s", tree->name,
                         buffer_string(&result.summary), slice_is_empty(details) ? "" : "\n",
                         (int)slice_length(details), details.start);
    else
        side->why_not = tree->sightings.items[tree->sightings.length - 1].objection;
    TRY_ALLOCATE(side->why_not);
    return NULL;
}

struct error *past_record(struct past *past, const char *commit, const struct test *test,
                          struct past_side *side)
{
    struct tree *tree;
    TRY(past_check_out(past, commit, NULL, &tree));
    *side = (struct past_side){.why_not = tree->failure};
    TRY(tree->failure ? NULL : record_in(past, tree, test, side));
    return restore_if_in_use(past);
}

struct error *past_test_in(struct past *past, const char *commit, const struct test *test,
                           struct test *copy)
{
    struct tree *tree;
    *copy = *test;
    TRY(past_check_out(past, commit, NULL, &tree));
    TRY(restore_if_in_use(past));
    if (tree->failure)
        return error_new("%s", tree->failure);
    return tree->commit ? tree_move_test(tree, test, copy) : NULL;
}

struct error *past_can_run_together(struct past *past, const char *a, const char *b,
                                    const struct test *test, bool *can)
{
    struct tree *tree_a = find_tree(past, a), *tree_b = find_tree(past, b);
    *can = false;
    return tree_a && tree_b && tree_a != tree_b ? trees_are_apart(tree_a, tree_b, test, can) : NULL;
}
