#include "suite/repository.h"

#include "base/input.h"
#include "base/memory.h"
#include "base/path.h"

#include <limits.h>
#include <stdlib.h>
#include <unistd.h>

static struct error *read_lines(struct arena *arena, const char *path, name_list *lines)
{
    CLEANUP(input_deinit) struct input input = {0};
    CLEANUP(vector_release) VECTOR(const char *) list = {0};
    TRY(input_open(&input, path));
    for (struct slice rest = input.text, line; take_item(&rest, "\n", &line);) {
        const char *copy = arena_text(arena, line.start, slice_length(line));
        TRY_ALLOCATE(copy && VECTOR_PUSH(&list, copy));
    }
    TRY_ALLOCATE(ARENA_COPY_LIST(arena, lines, list));
    return NULL;
}

/* Without its hooks, which are meant for the user's own checkouts. */
struct error *repository_ask(struct repository *repository, const char *const *arguments,
                             name_list *lines)
{
    const char *const start[] = {"git", "-C", repository->top, "-c", "core.hooksPath=/dev/null"};
    CLEANUP(vector_release) VECTOR(const char *) words = {0};
    for (size_t i = 0; i < LENGTH_OF(start); i++)
        TRY_ALLOCATE(VECTOR_PUSH(&words, start[i]));
    do
        TRY_ALLOCATE(VECTOR_PUSH(&words, *arguments));
    while (*arguments++);
    struct process git = {.arguments = {words.items, words.length - 1},
                          .drops_errors = repository->is_quiet,
                          .output =
                              path_join(&repository->arena, repository->folder, "git-output")};
    TRY_ALLOCATE(git.output);
    TRY(process_run(&git, repository->signals));
    if (git.interrupted) {
        raise(SIGINT); /* it ends us once we have cleaned up */
        return error_new("interrupted");
    }
    TRY(process_check(&git));
    return read_lines(&repository->arena, git.output, lines);
}

static struct error *ask_one(struct repository *repository, const char *const *arguments,
                             const char **line)
{
    name_list lines = {0};
    TRY(repository_ask(repository, arguments, &lines));
    if (lines.length != 1)
        return error_new("git %s gave no single answer", arguments[0]);
    *line = lines.items[0];
    return NULL;
}

struct error *repository_make_folder(struct repository *repository)
{
    return repository->folder ? NULL
                              : folder_create_temporary(&repository->arena, &repository->folder);
}

struct error *repository_open(struct repository *repository, const char *folder)
{
    /* In a hook these name the user's index and work tree, which a checkout would overwrite. */
    static const char *const variables[] = {"GIT_DIR", "GIT_INDEX_FILE", "GIT_WORK_TREE"};
    char home[PATH_MAX];
    for (size_t i = 0; i < LENGTH_OF(variables); i++)
        unsetenv(variables[i]);
    if (!getcwd(home, sizeof home))
        return error_system("cannot find the working folder");
    TRY_ALLOCATE(repository->home = arena_string(&repository->arena, home));
    TRY(repository_make_folder(repository));
    repository->top = folder;
    struct error *error = ask_one(
        repository, (const char *[]){"rev-parse", "--show-toplevel", NULL}, &repository->top);
    return error ? error_wrap(error, "%s: cannot find its git repository", folder) : NULL;
}

void repository_deinit(struct repository *repository)
{
    repository_remove_checkouts(repository);
    folder_remove(&repository->folder);
    arena_deinit(&repository->arena);
}

struct error *repository_resolve(struct repository *repository, const char *revision,
                                 const char **commit)
{
    const char *name = arena_format(&repository->arena, "%s^{commit}", revision);
    TRY_ALLOCATE(name);
    struct error *error = ask_one(
        repository,
        (const char *[]){"rev-parse", "--verify", "--quiet", "--end-of-options", name, NULL},
        commit);
    if (!error || error_is_no_memory(error))
        return error;
    error_destroy(error);
    return error_new("'%s' names no commit; a shallow clone may need to fetch it first", revision);
}

/* A work tree's .git is a file that names git's record of it. */
static struct error *find_record(struct repository *repository, const char *top, const char **found)
{
    const char *path = path_join(&repository->arena, top, ".git");
    name_list lines = {0};
    TRY_ALLOCATE(path);
    TRY(read_lines(&repository->arena, path, &lines));
    struct slice record = slice_of(lines.length ? lines.items[0] : "");
    if (!take_prefix(&record, "gitdir: ") || !slice_find(record, "/worktrees/"))
        return error_new("%s: git did not make a work tree", path);
    TRY_ALLOCATE(*found = path_join(&repository->arena, top, record.start));
    return NULL;
}

/* A checkout has the work tree's absolute path again, beneath a folder of its own. */
struct error *repository_check_out(struct repository *repository, const char *commit,
                                   const char **top, const char **home)
{
    struct arena *arena = &repository->arena;
    const char *folder =
        arena_format(arena, "%s/tree-%zu", repository->folder, repository->checkouts.length);
    name_list ignored;
    TRY_ALLOCATE(folder && (*top = arena_format(arena, "%s%s", folder, repository->top)) &&
                 (*home = arena_format(arena, "%s%s", folder, repository->home)) &&
                 VECTOR_PUSH(&repository->checkouts, (struct checkout){.folder = folder}));
    struct checkout *checkout = &repository->checkouts.items[repository->checkouts.length - 1];
    struct error *error = repository_ask(
        repository, (const char *[]){"worktree", "add", "--quiet", "--detach", *top, commit, NULL},
        &ignored);
    /* Even if Ctrl-C came as git finished. */
    struct error *unknown = find_record(repository, *top, &checkout->record);
    error_destroy(error ? unknown : NULL);
    TRY(error ? error : unknown);
    return folder_create(arena, *home);
}

/* This does what `git worktree remove` would, since a second Ctrl-C could stop git half-way. */
void repository_remove_checkouts(struct repository *repository)
{
    FOR_EACH (checkout, repository->checkouts) {
        const char *records =
            checkout->record ? path_folder(&repository->arena, checkout->record) : NULL;
        folder_remove(&checkout->folder);
        folder_remove(&checkout->record);
        if (records)
            rmdir(records); /* only if it is empty */
    }
    vector_release(&repository->checkouts);
}
