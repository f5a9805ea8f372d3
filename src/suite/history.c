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
        /* By its name too, since the baselines may share their folder with code. */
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

static struct error *add_if_different(struct past *past, const char *revision, name_list *commits)
{
    const char *commit;
    bool differs;
    TRY_ALLOCATE(revision);
    TRY(repository_resolve(&past->repository, revision, &commit));
    TRY(differs_from(past, commit, &differs));
    if (differs)
        commits->items[commits->length++] = commit;
    return NULL;
}

static struct error *find_commits_of_baseline(struct past *past, const char *path,
                                              name_list *commits)
{
    struct arena *arena = &past->work_tree.arena;
    name_list last = {0}, edits = {0};
    const char *name = NULL;
    TRY(past_open_repository(past, true));
    TRY(name_in_git(past, path, &name));
    if (!name)
        return NULL;
    TRY_ALLOCATE((name = arena_format(arena, ":(top,literal)%s", name)) &&
                 (commits->items = arena_allocate(arena, 2, sizeof *commits->items)));
    TRY(repository_ask(&past->repository,
                       (const char *[]){"rev-list", "-1", "HEAD", "--", name, NULL}, &last));
    TRY(repository_ask(&past->repository,
                       (const char *[]){"diff", "--name-only", "HEAD", "--", name, NULL}, &edits));
    if (!last.length || edits.length)
        return add_if_different(past, "HEAD", commits);
    TRY(add_if_different(past, last.items[0], commits));
    return add_if_different(past, arena_format(arena, "%s^", last.items[0]), commits);
}

struct error *past_commits_of_baseline(struct past *past, const char *path, name_list *commits)
{
    *commits = (name_list){0};
    return unless_refusal(find_commits_of_baseline(past, path, commits));
}
