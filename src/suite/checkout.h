/*
 * A commit's files in a folder of their own. A checkout is a repository that borrows the objects of
 * the user's, so a build can ask git about it, and the user's repository holds no record of it.
 */
#pragma once

#include "suite/repository.h"

/* Writes the commit, with its submodules, to `top`, which is an absolute path. */
MUST_CHECK struct error *checkout_write(struct repository *repository, const char *commit,
                                        const char *top);

/* Earlier releases made checkouts with `git worktree`. This removes those that they left. */
MUST_CHECK struct error *checkouts_remove_registered(struct repository *repository);
