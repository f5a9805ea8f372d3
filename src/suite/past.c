#include "suite/past.h"

#include "base/path.h"
#include "suite/build_key.h"
#include "suite/checkout.h"

#include <limits.h>
#include <stdlib.h>
#include <unistd.h>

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
    name_list install = tree->id ? past->suite->install : (name_list){0};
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
    /*
     * The commit's build may have left a link elsewhere that leads into its checkout. That shows
     * only when the user's own run follows the link and loads the commit's code.
     */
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

/* Whether tests have run in the checkout, and all that they loaded of its build lies within it. */
static bool is_self_contained(const struct tree *tree)
{
    bool is_contained = tree->sightings.length;
    FOR_EACH (sighting, tree->sightings)
        is_contained &= sighting->is_contained;
    return is_contained;
}

static void put_checkouts_away(struct past *past)
{
    bool may_keep = true;
    FOR_EACH (sighting, past->work_tree.sightings)
        may_keep &= !sighting->objection;
    for (struct tree *tree = past->work_tree.next; tree; tree = tree->next) {
        bool is_untouched = tree_is_reused(tree) && !tree->sightings.length;
        cache_give_back(&tree->entry, may_keep && (is_untouched || is_self_contained(tree)));
    }
    cache_deinit(&past->cache);
}

void past_deinit(struct past *past)
{
    put_checkouts_away(past);
    if (past->work_tree.next)
        leave_own_build(past);
    for (struct tree *tree = past->work_tree.next; tree; tree = tree->next)
        tree_deinit(tree);
    tree_deinit(&past->work_tree);
    repository_deinit(&past->repository);
    signals_release(&past->signals);
}

static struct tree *find_tree(struct past *past, const char *id)
{
    struct tree *tree = &past->work_tree;
    while (tree && id && (!tree->id || tree->is_retired || strcmp(tree->id, id) != 0))
        tree = tree->next;
    return tree;
}

static struct error *name_tree(struct past *past, const char *commit, const char *workload_commit,
                               const char **id)
{
    struct arena *arena = &past->work_tree.arena;
    TRY_ALLOCATE(*id = workload_commit
                           ? arena_format(arena, "%s+%s", commit ? commit : "", workload_commit)
                           : arena_string(arena, commit));
    return NULL;
}

/* The commit that is checked out, before anything is laid over it. */
static const char *base_of(const struct tree *tree)
{
    return tree->commit ? tree->commit : tree->workload_commit;
}

static struct error *find_overlay(struct past *past, const struct tree *tree,
                                  struct overlay *overlay)
{
    const char *other = tree->commit ? tree->workload_commit : NULL, *id = NULL;
    if (other && !strcmp(other, tree->commit))
        return NULL;
    TRY(other ? name_tree(past, other, other, &id) : NULL);
    const struct tree *source = find_tree(past, id);
    if (!source || !source->top)
        return error_new("the workload of %.7s is not at hand", tree->workload_commit);
    overlay->source = source->top;
    return overlay_find(&past->repository, past->suite, base_of(tree), other,
                        tree->commit ? THE_WORKLOAD : ALL_BUT_THE_WORKLOAD, overlay);
}

/* A checkout's path ends in the work tree's: /home/me/app goes to FOLDER/home/me/app. */
static struct error *find_place(struct past *past, struct tree *tree, const struct overlay *overlay,
                                bool may_reuse)
{
    struct repository *repository = &past->repository;
    const char *folder = path_join(&tree->arena, repository->home, past->suite->folder);
    char real[PATH_MAX];
    uint64_t key = 0;
    TRY_ALLOCATE(folder);
    digest_text(&key, repository->top);
    digest_text(&key, realpath(folder, real) ? real : folder);
    digest_text(&key, base_of(tree));
    TRY(overlay_digest(&tree->arena, overlay, &key));
    TRY(build_key_add(&tree->arena, past->suite, &key));
    TRY(cache_take(&past->cache, key, may_reuse, &tree->entry));
    TRY_ALLOCATE((tree->top = arena_format(&tree->arena, "%s/tree%s", tree->entry.folder,
                                           repository->top)) &&
                 (tree->home = arena_format(&tree->arena, "%s/tree%s", tree->entry.folder,
                                            repository->home)));
    return NULL;
}

static struct error *fill_tree(struct past *past, struct tree *tree, const struct overlay *overlay,
                               bool may_reuse)
{
    CLEANUP(buffer_deinit) struct buffer failure = {0};
    struct test in_suite_folder;
    const char *description = "the work tree";
    TRY(tree->commit ? past_describe(past, tree->commit, &description) : NULL);
    TRY(find_place(past, tree, overlay, may_reuse));
    TRY(tell(past,
             tree_is_reused(tree) ? "using the kept checkout of"
             : tree->commit       ? "checking out"
                                  : "copying",
             description));
    if (tree_is_reused(tree))
        return folder_create(&tree->arena, tree->home);
    TRY(checkout_write(&past->repository, base_of(tree), tree->top));
    TRY(overlay_apply(&tree->arena, overlay, tree->top));
    /* The commit may be older than the working folder, or the suite's. */
    TRY(folder_create(&tree->arena, tree->home));
    TRY(tree_move_test(tree, &(struct test){.folder = past->suite->folder}, &in_suite_folder));
    TRY(folder_create(&tree->arena, in_suite_folder.folder));
    TRY(build(past, tree, &failure));
    if (failure.length)
        TRY_ALLOCATE(tree->failure = arena_format(&tree->arena, "the build of %s failed: %s",
                                                  tree->name, buffer_string(&failure)));
    return NULL;
}

/* The new tree takes its id, its commits and its name from `like`. */
static struct error *add_tree(struct past *past, const struct tree *like, bool may_reuse,
                              struct tree **tree)
{
    struct arena *arena = &past->work_tree.arena;
    struct tree *last = &past->work_tree;
    struct overlay overlay = {0};
    TRY(past_open_repository(past, true));
    if (!past->cache.folder) {
        TRY(checkouts_remove_registered(&past->repository));
        TRY(cache_open(&past->cache, past->repository.top, past->repository.folder));
    }
    TRY(find_overlay(past, like, &overlay));
    TRY_ALLOCATE(*tree = arena_allocate(arena, 1, sizeof **tree));
    **tree = (struct tree){.work_tree = &past->work_tree,
                           .id = like->id,
                           .commit = like->commit,
                           .workload_commit = like->workload_commit,
                           .is_overlaid = overlay.replaced.length,
                           .name = like->name};
    while (last->next)
        last = last->next;
    last->next = *tree;
    struct error *error = fill_tree(past, *tree, &overlay, may_reuse);
    if (!error)
        return NULL;
    const char *failure =
        arena_format(arena, "%s cannot be checked out: %s", like->name, error_message(error));
    (*tree)->failure = failure ? failure : "out of memory";
    return unless_refusal(error);
}

struct error *past_check_out_under(struct past *past, const char *commit,
                                   const char *workload_commit, const char *name,
                                   struct tree **tree)
{
    struct arena *arena = &past->work_tree.arena;
    struct tree like = {.commit = commit, .workload_commit = workload_commit, .name = name};
    TRY(commit || workload_commit ? name_tree(past, commit, workload_commit, &like.id) : NULL);
    if ((*tree = find_tree(past, like.id)))
        return NULL;
    if (!name)
        TRY_ALLOCATE(like.name = commit ? arena_format(arena, "%.7s", commit)
                                        : "the work tree's code under the old workload");
    return add_tree(past, &like, true, tree);
}

struct error *past_check_out(struct past *past, const char *commit, const char *name,
                             struct tree **tree)
{
    return past_check_out_under(past, commit, NULL, name, tree);
}

/*
 * An earlier run's build may have left files outside its checkout, which have since been replaced
 * or removed. So it is trusted only while the tests run, and load nothing newer from outside.
 */
static bool is_stale(const struct tree *tree, bool tests_ran)
{
    return tree_is_reused(tree) &&
           !(tests_ran && (!tree->sightings.length || is_self_contained(tree)));
}

static struct error *renew(struct past *past, struct tree **tree)
{
    struct tree *stale = *tree;
    cache_give_back(&stale->entry, false);
    stale->is_retired = true;
    return add_tree(past, stale, false, tree);
}

/*
 * We work in the checkout meanwhile, so that findings quote that tree's sources, under the names
 * that they have in the work tree.
 */
static struct error *run_suite_in_tree(struct past *past, const struct run_options *options,
                                       result_list results)
{
    const char *home = past->work_tree.home;
    results_clear(&results);
    if (options->tree->failure)
        return NULL;
    if (options->keep_in)
        return suite_run(past->suite, options, results);
    if (chdir(options->tree->home) != 0)
        return error_system("%s", options->tree->home);
    struct error *error = suite_run(past->suite, options, results);
    return chdir(home) == 0 || error ? error : error_system("%s", home);
}

struct error *past_run_suite(struct past *past, struct run_options *options, result_list results)
{
    bool tests_ran = true;
    TRY(run_suite_in_tree(past, options, results));
    FOR_EACH (result, results) /* one that has never run at the reference is new */
        tests_ran &= !result->did_not_run || result->status == TEST_SKIP;
    if (!is_stale(options->tree, tests_ran))
        return NULL;
    TRY(renew(past, &options->tree));
    return run_suite_in_tree(past, options, results);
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
    if (is_stale(tree, side->profile)) {
        TRY(renew(past, &tree));
        *side = (struct past_side){.why_not = tree->failure};
        TRY(tree->failure ? NULL : record_in(past, tree, test, side));
    }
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
    return tree->id ? tree_move_test(tree, test, copy) : NULL;
}

struct error *past_can_run_together(struct past *past, const char *a, const char *b,
                                    const struct test *test, bool *can)
{
    struct tree *tree_a = find_tree(past, a), *tree_b = find_tree(past, b);
    *can = false;
    return tree_a && tree_b && tree_a != tree_b ? trees_are_apart(tree_a, tree_b, test, can) : NULL;
}
