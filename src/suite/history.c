#include "suite/history.h"

#include "base/path.h"

#include <limits.h>
#include <stdlib.h>

/* As git names the file: from the top of the work tree. NULL if it is not there. */
static struct error *name_in_git(struct past *past, const char *path, const char **name)
{
    char real[PATH_MAX];
    TRY_ALLOCATE(path = path_join(&past->work_tree.arena, past->work_tree.home, path));
    *name = realpath(path, real) ? path_within(past->work_tree.top, real) : NULL;
    if (*name)
        TRY_ALLOCATE(*name = arena_string(&past->work_tree.arena, *name + (**name == '/')));
    return NULL;
}

static struct error *differs_from(struct past *past, const char *commit, bool *differs)
{
    name_list changed = {0};
    const char *suite = NULL, *baselines = NULL;
    *differs = false;
    TRY(name_in_git(past, past->suite_path, &suite));
    TRY(name_in_git(past, past->suite->baselines, &baselines));
    TRY(repository_ask(&past->repository,
                       (const char *[]){"-c", "core.quotePath=false", "diff", "--name-only",
                                        "--no-renames", commit, "--", NULL},
                       &changed));
    FOR_EACH (name, changed) {
        /* The folder alone does not mark a baseline, since it may hold code too. */
        bool is_baseline = baselines && (!*baselines || path_within(baselines, *name)) &&
                           strstr(*name + strlen(baselines), ".baseline");
        *differs |= !is_baseline && !(suite && !strcmp(*name, suite));
    }
    return NULL;
}

static struct error *find_commit_before(struct past *past, const char **commit)
{
    bool is_edited;
    TRY(past_open_repository(past, true));
    TRY(differs_from(past, "HEAD", &is_edited));
    return repository_resolve(&past->repository, is_edited ? "HEAD" : "HEAD^", commit);
}

struct error *past_commit_before(struct past *past, const char **commit)
{
    *commit = NULL;
    return unless_refusal(find_commit_before(past, commit));
}

/* `is_committed` if the first candidate is known to have changed the file to what it is now. */
static struct error *find_candidates(struct past *past, const char *path, const char *candidates[2],
                                     bool *is_committed)
{
    struct arena *arena = &past->work_tree.arena;
    struct repository *repository = &past->repository;
    name_list last = {0}, edits = {0}, shallow = {0};
    const char *name = NULL, *parent;
    TRY(past_open_repository(past, true));
    TRY(name_in_git(past, path, &name));
    if (!name)
        return NULL;
    TRY_ALLOCATE(name = arena_format(arena, ":(top,literal)%s", name));
    TRY(repository_ask(repository, (const char *[]){"rev-list", "-1", "HEAD", "--", name, NULL},
                       &last));
    TRY(repository_ask(repository,
                       (const char *[]){"diff", "--name-only", "HEAD", "--", name, NULL}, &edits));
    if (!last.length || edits.length)
        return repository_resolve(repository, "HEAD", &candidates[0]);
    candidates[0] = last.items[0];
    TRY_ALLOCATE(parent = arena_format(arena, "%s^", last.items[0]));
    TRY(unless_refusal(repository_resolve(repository, parent, &candidates[1])));
    /* The oldest commit of a shallow clone seems to have added every file. */
    if (!candidates[1])
        TRY(repository_ask(
            repository, (const char *[]){"rev-parse", "--is-shallow-repository", NULL}, &shallow));
    *is_committed = !names_contain(shallow, "true");
    return NULL;
}

static struct error *find_commits_of_baseline(struct past *past, const char *path,
                                              name_list *commits)
{
    const char *candidates[2] = {0};
    TRY(find_candidates(past, path, candidates, &(bool){0}));
    TRY_ALLOCATE(commits->items = arena_allocate(&past->work_tree.arena, LENGTH_OF(candidates),
                                                 sizeof *commits->items));
    for (size_t i = 0; i < LENGTH_OF(candidates) && candidates[i]; i++) {
        bool differs;
        TRY(differs_from(past, candidates[i], &differs));
        if (differs)
            commits->items[commits->length++] = candidates[i];
    }
    return NULL;
}

struct error *past_commits_of_baseline(struct past *past, const char *path, name_list *commits)
{
    *commits = (name_list){0};
    return unless_refusal(find_commits_of_baseline(past, path, commits));
}

struct error *past_origin_of_baseline(struct past *past, const char *path,
                                      struct baseline_origin *origin)
{
    struct overlay overlay = {0};
    bool is_committed = false;
    *origin = (struct baseline_origin){0};
    TRY(unless_refusal(find_candidates(past, path, origin->candidates, &is_committed)));
    if (!is_committed)
        return NULL;
    overlay.source = past->work_tree.top;
    TRY(overlay_find(&past->repository, past->suite, origin->candidates[0], NULL, THE_WORKLOAD,
                     &overlay));
    origin->is_certain = overlay.replaced.length;
    return NULL;
}
