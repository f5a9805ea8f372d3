#include "render/render.h"

#include "base/output.h"
#include "packed/writer.h"

static const struct output_format formats[] = {
    {"baseline", {".baseline"}, render_baseline},
    {"yaml", {".prof", ".yaml", ".yml"}, render_yaml},
    {"json", {".json"}, render_json},
    {"profb", {".profb"}, render_profb},
    {"jvmci", {".jvmci"}, render_jvmci},
    {"iprof", {".iprof"}, render_iprof},
    {"html", {".html", ".htm"}, render_profile_html},
};

static const char *name_for_path(const char *path, const char *fallback)
{
    for (size_t i = 0; i < LENGTH_OF(formats); i++) {
        for (size_t j = 0; j < LENGTH_OF(formats[i].extensions) && formats[i].extensions[j]; j++) {
            if (output_has_extension(path, formats[i].extensions[j]))
                return formats[i].name;
        }
    }
    return output_has_extension(path, ".dpl") ? "dpl" : fallback;
}

struct error *output_format_choose(const char *name, const char *path, const char *fallback,
                                   const struct output_format **format)
{
    if (!name)
        name = name_for_path(path, fallback);
    if (!strcmp(name, "prof"))
        name = "yaml";
    for (*format = formats; *format < formats + LENGTH_OF(formats); ++*format) {
        if (!strcmp((*format)->name, name))
            return NULL;
    }
    return error_new("cannot write the format '%s'; choose baseline, yaml, json, profb, jvmci, "
                     "iprof or html",
                     name);
}

struct error *render_to_path(const struct output_format *format, const struct profile *profile,
                             const char *path)
{
    CLEANUP(buffer_deinit) struct buffer out = {0};
    TRY(format->render(&out, profile));
    return output_write(path, &out);
}
