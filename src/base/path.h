/* Paths and folders. */
#pragma once

#include "base/arena.h"
#include "base/error.h"
#include "base/slice.h"

/*
 * `path` as seen from `folder`, which may be NULL, without a needless "./". NULL when memory runs
 * out.
 */
MUST_CHECK const char *path_join(struct arena *arena, const char *folder, const char *path);

/* The folder that holds `path`. NULL when memory runs out. */
MUST_CHECK const char *path_folder(struct arena *arena, const char *path);

/* The way from one folder to another, which both exist; "." if they are the same. */
MUST_CHECK struct error *path_between(struct arena *arena, const char *from, const char *to,
                                      const char **path);

/* Whether there is anything at `path` other than a folder. */
bool path_is_file(const char *path);

/* Maps a whole file for reading. False, with errno, if it cannot be; then `bytes` is unchanged. */
bool file_map(const char *path, struct slice *bytes);
void file_unmap(struct slice bytes);

/* As mkdir -p. */
MUST_CHECK struct error *folder_create(struct arena *arena, const char *path);

/* A new folder under TMPDIR, by its absolute path. Give the variable CLEANUP(folder_remove). */
MUST_CHECK struct error *folder_create_temporary(struct arena *arena, const char **path);

/* Removes the folder, if `*path` is set, with all that it holds. */
void folder_remove(const char **path);
