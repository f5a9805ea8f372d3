/* A whole input file in memory: gunzipped, from UTF-16 if it has that BOM, without any BOM. */
#pragma once

#include "base/buffer.h"
#include "base/slice.h"

struct input {
    const char *name; /* for messages; borrowed */
    struct slice text;
    struct buffer storage;  /* holds `text`, with a NUL after it; a loader may rewrite it */
    bool may_be_partial;    /* the user accepts a part of a dump; set it after opening */
    bool has_long_values;   /* JSON whose texts may pass the limit on lines; set it likewise */
    bool needs_no_contexts; /* a loader may leave out calling contexts; set it likewise */
};

/* `path` may be "-". Call input_deinit() whether or not these succeed. */
MUST_CHECK struct error *input_open(struct input *input, const char *path);
MUST_CHECK struct error *input_from_bytes(struct input *input, const char *name, const void *bytes,
                                          size_t length);

/* As input_open(), for an input that is {0} or was opened before. It uses the same memory again. */
MUST_CHECK struct error *input_reopen(struct input *input, const char *path);

void input_deinit(struct input *input);

/* "name:line:column: ..." for `place` in the text; a byte offset if the file is one long line. */
NEW_ERROR PRINTF_LIKE(3) struct error *input_error(const struct input *input, const char *place,
                                                   const char *format, ...);

/* Consumes `cause`, and puts the place before its message as input_error() does. */
NEW_ERROR struct error *input_locate(const struct input *input, const char *place,
                                     struct error *cause);

/* An error if `line` is past the limit on line length. */
MUST_CHECK struct error *input_check_line(const struct input *input, struct slice line);

/* An error at the first marker of an unresolved merge conflict, if the text has one. */
MUST_CHECK struct error *input_check_conflict(const struct input *input);
