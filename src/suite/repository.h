/* The git repository that holds a suite, and temporary work trees of its commits. */
#pragma once

#include "base/arena.h"
#include "record/process.h"

/* Starts as {0}. While it is open, Ctrl-C waits until it has cleaned up. */
struct repository {
    struct arena arena;
    struct held_signals signals;
    bool holds_signals;
    const char *top, *home;    /* the user's work tree and working folder, as absolute paths */
    const char *folder;        /* temporary, for anything */
    const char *tree, *record; /* while in a commit: its files, and git's record of them */
};

/*
 * `folder` is any folder in the repository. Call repository_deinit() whether or not this succeeds.
 */
MUST_CHECK struct error *repository_open(struct repository *repository, const char *folder);
void repository_deinit(struct repository *repository);

/* Runs git with the arguments, which end with NULL, and gives the lines that it printed. */
MUST_CHECK struct error *repository_ask(struct repository *repository, const char *const *arguments,
                                        name_list *lines);

/* The full hash of a revision that the user named. */
MUST_CHECK struct error *repository_resolve(struct repository *repository, const char *revision,
                                            const char **commit);

/*
 * Checks the commit out, and changes the working folder so that a relative path means there what it
 * meant in the user's work tree.
 */
MUST_CHECK struct error *repository_enter(struct repository *repository, const char *commit);
MUST_CHECK struct error *repository_leave(struct repository *repository);
