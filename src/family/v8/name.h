/* A function's name is PATH:NAME, as in "src/shop.js:Cart.total.<map>#2". */
#pragma once

#include "base/buffer.h"

/* What tells apart the functions of a file that would have one name, or such shapes at a site. */
#define SERIAL_MARK '#'

struct function_name {
    struct slice path, name;
};

/* The path is empty if there is no colon. */
struct function_name function_name_split(const char *name);

/* Without a final "#2". */
struct slice without_serial(struct slice name);

/* Whether a function, or a path, is node's own. */
bool name_is_platform(const char *name);

/* The same, or a dependency's or a package manager's. */
bool name_is_library(const char *name);

/* Appends a URL with each "%20" and the like as its byte. */
void put_url_decoded(struct buffer *out, struct slice url);

/* The same without a query or a fragment. */
void put_path_of_url(struct buffer *out, struct slice url);

/*
 * Writes the path of a script from `folder`, so that it is the same in any checkout. `url` is a
 * file: URL or a path; a relative one starts from the folder that holds the file `from`. Anything
 * else, such as "node:fs", stays as it is.
 */
void put_script_path(struct buffer *out, const char *folder, const char *from, const char *url);
