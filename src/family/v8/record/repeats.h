/*
 * Keeping V8's logs small while they are written.
 *
 * V8 logs a shape each time that an object becomes a dictionary, so a hot `delete` writes megabytes
 * a second. Lines that say nothing new are dropped, and the rest moves to a second file. That
 * leaves a hole in the log, which takes no room on the disk.
 */
#pragma once

#include "base/arena.h"
#include "base/buffer.h"

/* Writes the whole lines of `text` without the repeats, and leaves what follows them in `text`. */
void put_without_repeats(struct buffer *out, struct slice *text);

/* Does nothing to a small log, or where the file system has no holes. Adds the room now taken. */
MUST_CHECK struct error *shrink_log(struct arena *arena, const char *path, uint64_t *bytes);

/* For a log that is complete. Changes `path` to that of the file with all its lines. */
MUST_CHECK struct error *finish_log(struct arena *arena, const char **path);
