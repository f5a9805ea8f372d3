/* The git repository that holds a suite, and temporary checkouts of its commits. */
#pragma once

#include "base/arena.h"
#include "base/memory.h"
#include "record/process.h"

struct checkout {
    const char *folder, *record; /* its files, and git's record of them */
};

/* Starts as {0}, but for the first two members. */
struct repository {
    const struct held_signals *signals; /* which the owner holds until it has cleaned up */
    bool is_quiet;                      /* git's own messages are dropped */
    struct arena arena;
    const char *top, *home; /* the user's work tree and working folder, as real paths */
    const char *folder;     /* temporary, for anything */
    VECTOR(struct checkout) checkouts;
};

/*
 * `folder` is any folder in the repository. Call repository_deinit() whether or not this succeeds.
 */
MUST_CHECK struct error *repository_open(struct repository *repository, const char *folder);
void repository_deinit(struct repository *repository);

/* Makes `folder`, if it is wanted before the repository is open. */
MUST_CHECK struct error *repository_make_folder(struct repository *repository);

/* Runs git with the arguments, which end with NULL, and gives the lines that it printed. */
MUST_CHECK struct error *repository_ask(struct repository *repository, const char *const *arguments,
                                        name_list *lines);

/* The full hash of a revision that the user named. */
MUST_CHECK struct error *repository_resolve(struct repository *repository, const char *revision,
                                            const char **commit);

/* Makes one more checkout. `top` and `home` get its counterparts of the repository's. */
MUST_CHECK struct error *repository_check_out(struct repository *repository, const char *commit,
                                              const char **top, const char **home);
void repository_remove_checkouts(struct repository *repository);
