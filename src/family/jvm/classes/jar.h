/* Reading jars. One that is open holds no file descriptor, so any number of them can be. */
#pragma once

#include "base/input.h"

/* Starts as {0}. */
struct jar {
    struct archive *archive; /* NULL if it has no files, or could not be read */
    struct slice mapping;
    struct input copy; /* the bytes of a jar within a jar */
};

/* Call jar_deinit() whether or not these succeed. */
MUST_CHECK struct error *jar_open(struct jar *jar, const char *path);
MUST_CHECK struct error *jar_open_inner(struct jar *jar, const struct jar *outer, const char *file,
                                        const char *name);
void jar_deinit(struct jar *jar);

size_t jar_count(const struct jar *jar);
const char *jar_file_name(const struct jar *jar, size_t number);
bool jar_has(const struct jar *jar, const char *file);

/* `input` has its name, and is otherwise {0}. */
MUST_CHECK struct error *jar_read(const struct jar *jar, const char *file, struct input *input);

/* Appends the value of the manifest's Class-Path, if it has one. */
MUST_CHECK struct error *jar_put_class_path(const struct jar *jar, struct buffer *out);

/* Appends the path of a URL, without its percent escapes. */
void put_url_path(struct buffer *path, struct slice url);
