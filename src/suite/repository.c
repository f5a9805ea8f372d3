#include "suite/repository.h"

#include "base/memory.h"
#include "base/path.h"

#include <limits.h>
#include <stdlib.h>
#include <unistd.h>

struct error *unless_refusal(struct error *error)
{
    if (error && (error_is_no_memory(error) || interruption_is_pending()))
        return error;
    error_destroy(error);
    return NULL;
}

/* Without its hooks, which are meant for the user's own checkouts. */
struct error *repository_ask_with(struct repository *repository, const char *const *options,
                                  const char *const *arguments, name_list *lines)
{
    const char *const start[] = {"git", "-C", repository->top, "-c", "core.hooksPath=/dev/null"};
    CLEANUP(vector_release) VECTOR(const char *) words = {0};
    for (size_t i = 0; i < LENGTH_OF(start); i++)
        TRY_ALLOCATE(VECTOR_PUSH(&words, start[i]));
    for (; *options; options++)
        TRY_ALLOCATE(VECTOR_PUSH(&words, *options));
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
    return read_items(&repository->arena, git.output,
                      names_contain(git.arguments, "-z") ? '\0' : '\n', lines);
}

struct error *repository_ask(struct repository *repository, const char *const *arguments,
                             name_list *lines)
{
    return repository_ask_with(repository, (const char *[]){NULL}, arguments, lines);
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

void repository_forget_hook(void)
{
    static const char *const variables[] = {"GIT_DIR", "GIT_INDEX_FILE", "GIT_WORK_TREE"};
    for (size_t i = 0; i < LENGTH_OF(variables); i++)
        unsetenv(variables[i]);
}

struct error *repository_open(struct repository *repository, const char *folder)
{
    char home[PATH_MAX];
    repository_forget_hook();
    if (!getcwd(home, sizeof home))
        return error_system("cannot find the working folder");
    TRY_ALLOCATE(repository->home = arena_string(&repository->arena, home));
    TRY(repository_make_folder(repository));
    repository->top = folder;
    struct error *error = ask_one(
        repository, (const char *[]){"rev-parse", "--show-toplevel", NULL}, &repository->top);
    if (error)
        return error_wrap(error, "%s: cannot find its git repository", folder);
    return ask_one(repository, (const char *[]){"rev-parse", "--absolute-git-dir", NULL},
                   &repository->git_folder);
}

void repository_deinit(struct repository *repository)
{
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
