/* Listing, hashing and copying files. A symbolic link counts as a file, and is never followed. */
#pragma once

#include "base/arena.h"
#include "base/error.h"

/* The paths of what the folder holds, in no order. Empty if it cannot be read. */
MUST_CHECK struct error *folder_list(struct arena *arena, const char *folder, name_list *paths);

/* The parts of a file, each of which ends with `separator`. */
MUST_CHECK struct error *read_items(struct arena *arena, const char *path, char separator,
                                    name_list *items);

/* These two add to a digest. A file's covers its contents, and whether it can be run. */
void digest_text(uint64_t *digest, const char *text);
MUST_CHECK struct error *digest_file(uint64_t *digest, const char *path);

/* Nothing may be at `to` yet. */
MUST_CHECK struct error *file_copy(const char *from, const char *to);

/* Where PATH leads for that name, or NULL. */
MUST_CHECK struct error *find_program(struct arena *arena, const char *name, const char **path);
