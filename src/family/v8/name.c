#include "family/v8/name.h"

#include "base/escape.h"

struct function_name function_name_split(const char *name)
{
    struct function_name parts = {slice_of(name), slice_of(name)};
    if (!take_after_last(&parts.path, ':', &parts.name))
        parts.path.end = parts.path.start;
    return parts;
}

struct slice without_serial(struct slice name)
{
    const char *end = name.end;
    while (end > name.start && is_digit(end[-1]))
        end--;
    if (end < name.end && end > name.start && end[-1] == SERIAL_MARK)
        name.end = end - 1;
    return name;
}

bool name_is_platform(const char *name)
{
    return slice_starts_with(slice_of(name), "node:");
}

bool name_is_library(const char *name)
{
    static const char *const folders[] = {"node_modules/", "/share/nodejs/", ".yarn/", "/corepack/",
                                          "/@vite/"};
    bool is_library = name_is_platform(name);
    for (size_t i = 0; i < LENGTH_OF(folders); i++)
        is_library |= strstr(name, folders[i]) != NULL;
    return is_library;
}

void put_url_decoded(struct buffer *out, struct slice url)
{
    while (!slice_is_empty(url)) {
        struct slice digits = {url.start + 1, url.start + MIN_OF(slice_length(url), 3)};
        uint64_t byte = 0;
        bool is_escape = *url.start == '%' && take_hex(&digits, &byte) && slice_is_empty(digits);
        put_char(out, (char)(is_escape ? (char)byte : *url.start));
        url.start = is_escape ? digits.end : url.start + 1;
    }
}

void put_path_of_url(struct buffer *out, struct slice url)
{
    struct slice path = {url.start, url.start};
    while (path.end < url.end && *path.end != '?' && *path.end != '#')
        path.end++;
    put_url_decoded(out, path);
}

/* The "webpack://NAME/" before a path from the project's top. A package's NAME may have a scope. */
static bool take_webpack_prefix(struct slice *url)
{
    struct slice name;
    if (!take_prefix(url, "webpack://") || !take_until(url, "/", &name))
        return false;
    if (slice_peek(name) == '@' && slice_peek(*url) != '.')
        take_until(url, "/", &name);
    return true;
}

/* Appends the steps of `path` to an absolute path, and follows those that go up. */
static void put_steps(struct buffer *out, struct slice path)
{
    for (struct slice step; take_item(&path, "/", &step);) {
        struct slice above = buffer_slice(out), last;
        if (slice_equals(step, "..")) {
            out->length = take_after_last(&above, '/', &last) ? slice_length(above) : 0;
        } else if (!slice_is_empty(step) && !slice_equals(step, ".")) {
            put_char(out, '/');
            put_utf8(out, step);
        }
    }
}

static void put_relative(struct buffer *out, struct slice folder, struct slice path)
{
    struct slice whole = path, step;
    take_suffix(&folder, "/");
    size_t steps_up = 0;
    while (!(slice_length(path) > slice_length(folder) &&
             !memcmp(path.start, folder.start, slice_length(folder)) &&
             path.start[slice_length(folder)] == '/') &&
           take_after_last(&folder, '/', &step))
        steps_up++;
    path.start += MIN_OF(slice_length(folder) + 1, slice_length(path));
    /* A package is the same wherever it is installed. */
    const char *package = steps_up ? slice_find(path, "node_modules/") : NULL;
    if (package || (steps_up && slice_is_empty(folder))) {
        put_slice(out, package ? (struct slice){package, path.end} : whole);
        return;
    }
    while (steps_up--)
        put_string(out, "../");
    put_slice(out, path);
}

void put_script_path(struct buffer *out, const char *folder, const char *from, const char *url)
{
    CLEANUP(buffer_deinit) struct buffer decoded = {0};
    CLEANUP(buffer_deinit) struct buffer whole = {0};
    struct slice path = slice_of(url);
    if (take_prefix(&path, "file://")) {
        put_path_of_url(&decoded, path);
        path = buffer_slice(&decoded);
    } else if (take_webpack_prefix(&path)) {
        put_steps(&whole, slice_of(folder));
    } else if (*url != '/' && from) {
        put_steps(&whole, slice_of(*from == '/' ? "" : folder));
        put_steps(&whole, slice_of(from));
        put_steps(&whole, slice_of(".."));
    } else if (*url != '/') {
        put_string(out, url);
        return;
    }
    put_steps(&whole, path);
    put_relative(out, slice_of(folder), buffer_slice(&whole));
    out->failed |= decoded.failed || whole.failed;
}
