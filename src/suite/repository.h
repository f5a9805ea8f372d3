/* The git repository that holds a suite. */
#pragma once

#include "base/arena.h"
#include "base/memory.h"
#include "record/process.h"
#include "suite/files.h"

/* Starts as {0}, but for the first two members. */
struct repository {
    const struct held_signals *signals; /* which the owner holds until it has cleaned up */
    bool is_quiet;                      /* git's own messages are dropped */
    struct arena arena;
    const char *top, *home; /* the user's work tree and working folder, as real paths */
    const char *folder;     /* temporary, for anything */
    const char *git_folder; /* an absolute path */
};

/*
 * `folder` is any folder in the repository. Call repository_deinit() whether or not this succeeds.
 */
MUST_CHECK struct error *repository_open(struct repository *repository, const char *folder);
void repository_deinit(struct repository *repository);

/* Unsets what git sets for a hook, which would lead any git to the user's own index. */
void repository_forget_hook(void);

/* Makes `folder`, if it is wanted before the repository is open. */
MUST_CHECK struct error *repository_make_folder(struct repository *repository);

/* Runs git with the arguments, which end with NULL. Gives its lines, or with -z its items. */
MUST_CHECK struct error *repository_ask(struct repository *repository, const char *const *arguments,
                                        name_list *lines);

/* The full hash of a revision that the user named. */
MUST_CHECK struct error *repository_resolve(struct repository *repository, const char *revision,
                                            const char **commit);

/* As repository_ask(), with `options` for git itself before the arguments. */
MUST_CHECK struct error *repository_ask_with(struct repository *repository,
                                             const char *const *options,
                                             const char *const *arguments, name_list *lines);

/* Drops an error of git's, which only says that there is no answer. */
MUST_CHECK struct error *unless_refusal(struct error *error);
