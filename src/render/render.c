#include "render/render.h"

#include "base/output.h"
#include "packed/writer.h"

static const struct output_format formats[] = {
    {"baseline", {".baseline"}, render_baseline},
    {"yaml", {".prof", ".yaml", ".yml"}, render_yaml},
    {"json", {".json"}, render_json},
    {"profb", {".profb"}, render_profb},

    {"html", {".html", ".htm"}, render_profile_html},
    {0},
};

typedef bool format_test(const struct output_format *format, const char *text);

static bool has_name(const struct output_format *format, const char *name)
{
    return !strcmp(format->name, name);
}

static bool suits_path(const struct output_format *format, const char *path)
{
    bool suits = false;
    for (size_t i = 0; i < LENGTH_OF(format->extensions) && format->extensions[i]; i++)
        suits |= output_has_extension(path, format->extensions[i]);
    return suits;
}

/* The stored formats come first, and then each family's own. */
static const struct output_format *find_format(format_test *test, const char *text)
{
    const struct output_format *table = formats;
    for (const struct family *const *next = families;; table = (*next++)->outputs) {
        for (; table && table->name; table++) {
            if (test(table, text))
                return table;
        }
        if (!*next)
            return NULL;
    }
}

struct error *output_format_choose(const char *name, const char *path, const char *fallback,
                                   const struct output_format **format)
{
    if (!name && (*format = find_format(suits_path, path)))
        return NULL;
    if (!name) /* a .dpl can only be read, so its name must not get the fallback's content */
        name = output_has_extension(path, ".dpl") ? "dpl" : fallback;
    *format = find_format(has_name, strcmp(name, "prof") ? name : "yaml");
    return *format ? NULL
                   : error_new("cannot write the format '%s'; choose baseline, yaml, json, profb, "
                               "jvmci, iprof or html",
                               name);
}

struct error *render_to_path(const struct output_format *format, const struct profile *profile,
                             const char *path)
{
    CLEANUP(buffer_deinit) struct buffer out = {0};
    TRY(format->render(&out, profile));
    return output_write(path, &out);
}
