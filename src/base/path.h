/* Paths and folders. */
#pragma once

#include "base/arena.h"
#include "base/error.h"

/*
 * `path` as seen from `folder`, which may be NULL, without a needless "./". NULL when memory runs
 * out.
 */
MUST_CHECK const char *path_join(struct arena *arena, const char *folder, const char *path);

/* The folder that holds `path`. NULL when memory runs out. */
MUST_CHECK const char *path_folder(struct arena *arena, const char *path);

/* Whether there is anything at `path` other than a folder. */
bool path_is_file(const char *path);

/* As mkdir -p. */
MUST_CHECK struct error *folder_create(struct arena *arena, const char *path);

/* A new folder under TMPDIR, by its absolute path. Give the variable CLEANUP(folder_remove). */
MUST_CHECK struct error *folder_create_temporary(struct arena *arena, const char **path);

/* Removes the folder, if `*path` is set, with all that it holds. */
void folder_remove(const char **path);
