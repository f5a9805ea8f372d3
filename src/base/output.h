/* Writing results. A file is replaced whole or not at all. */
#pragma once

#include "base/buffer.h"

/*
 * Writes `contents` to `path`, gzipped if that ends in ".gz"; NULL or "-" is standard output.
 * Fails if `contents` ran out of memory. An existing file keeps its permissions, and a symbolic
 * link keeps pointing at it.
 */
MUST_CHECK struct error *output_write(const char *path, const struct buffer *contents);

/* Fails now if output_write() to `path` is bound to, so that no long job is wasted. */
MUST_CHECK struct error *output_check(const char *path);

bool output_is_standard(const char *path);

/* Whether `path` ends in `extension` (".prof"), with or without ".gz" after it. */
bool output_has_extension(const char *path, const char *extension);
