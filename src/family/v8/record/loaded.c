#include "family/v8/record/loaded.h"

#include "family/v8/name.h"
#include "family/v8/profile/profile.h"

#include <ctype.h>

static bool is_counted(const char *url)
{
    return *url && strcmp(url, "<unknown>") != 0 && !name_is_platform(url) &&
           !strstr(url, RECORDER_SCRIPT);
}

/* A test runner that compiles a file appends a source map, which may hold its absolute path. */
static struct slice take_source_map(struct slice *source)
{
    struct slice rest = *source, code;
    if (!take_until(&rest, "//# sourceMappingURL=data:application/json;", &code))
        return slice_of("");
    take_prefix(&rest, "charset=utf-8;");
    if (!take_prefix(&rest, "base64\\x2C"))
        return slice_of("");
    while (isalnum((unsigned char)slice_peek(rest)) ||
           (slice_peek(rest) && strchr("+/=", slice_peek(rest))))
        rest.start++;
    *source = code;
    return rest;
}

static struct error *add_script(const struct script *script, struct loaded_code *code)
{
    CLEANUP(buffer_deinit) struct buffer path = {0};
    bool is_file = *script->url == '/' || slice_starts_with(slice_of(script->url), "file://");
    struct slice source = script->logged_source;
    if (!source.start) {
        code->is_incomplete |= is_file;
        return NULL;
    }
    put_string(&path, "/");
    if (is_file)
        put_script_path(&path, "/", NULL, script->url);
    const char *text = buffer_string(&path);
    TRY(buffer_status(&path));
    struct slice name = slice_of(basename(text)), after_map = take_source_map(&source);
    TRY(loaded_code_add(code, name, source));
    TRY(slice_is_empty(after_map) ? NULL : loaded_code_add(code, name, after_map));
    return is_file ? loaded_code_add_path(code, text) : NULL;
}

struct error *v8_add_loaded(const struct v8_log *log, struct loaded_code *code)
{
    FOR_EACH (script, log->scripts)
        TRY(is_counted((*script)->url) ? add_script(*script, code) : NULL);
    return NULL;
}

struct error *v8_add_listed_modules(const char *list, struct loaded_code *code)
{
    CLEANUP(input_deinit) struct input input = {0};
    TRY(input_open(&input, list));
    for (const char *path = input.text.start; path < input.text.end; path += strlen(path) + 1)
        TRY(loaded_code_add_file(code, path));
    return NULL;
}
