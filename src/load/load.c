#include "load/load.h"

#include "load/format.h"
#include "model/validate.h"

static const struct input_format *const own_formats[] = {
    &profb_input, &foreign_binary_input, &baseline_input,
    &json_input,  &yaml_input,           &foreign_text_input,
    NULL};

static const struct input_format *find_among(const struct input_format *const *formats,
                                             enum format_mark mark, struct slice text)
{
    while (*formats && ((*formats)->mark != mark || !(*formats)->recognises(text)))
        formats++;
    return *formats;
}

/* NULL if none fits. A stored format names its family itself. */
static const struct input_format *find_format(struct slice text, const struct family **owner)
{
    const struct input_format *format = NULL;
    for (enum format_mark mark = 0; !format && mark <= MARK_NONE; mark++) {
        *owner = families[0];
        format = find_among(own_formats, mark, text);
        for (const struct family *const *family = families; !format && *family; family++)
            format = find_among((*owner = *family)->inputs, mark, text);
    }
    return format;
}

static bool is_blank(struct slice text)
{
    return strspn(text.start, " \t\r\n") >= slice_length(text);
}

/* Text that was copied from a terminal or a web page looks sound, so name what is hidden in it. */
static struct error *explain_stray_bytes(const struct input *input, struct error *error)
{
    struct slice text = input->text;
    if (!error || strlen(text.start) < slice_length(text))
        return error;
    const char *stray = slice_find(text, "\033[")      ? "terminal colour codes"
                        : slice_find(text, "\xc2\xa0") ? "no-break spaces"
                        : slice_find(text, "\r") && !slice_find(text, "\n")
                            ? "carriage returns for line ends"
                            : NULL;
    return stray ? error_append(error, "; the file has %s, which may be the cause", stray) : error;
}

void warn_of_unreachable_counts(const char *name, const struct warnings *warnings,
                                const struct profile *profile)
{
    for (size_t i = 0; warnings && i < profile->methods.length; i++) {
        if (has_unreachable_count(&profile->methods.items[i])) {
            warn_user(warnings, "%s: %s " UNREACHABLE_COUNT "; the file may be damaged", name,
                      profile->methods.items[i].name);
            return;
        }
    }
}

struct error *load_input(struct input *input, const struct warnings *warnings,
                         struct profile *profile)
{
    if (is_blank(input->text))
        return error_new("%s: the file is empty", input->name);
    profile->header = (struct profile_header){.runs = 1};
    const struct input_format *format = find_format(input->text, &profile->header.family);
    if (format) {
        struct error *error = format->load(input, warnings, profile);
        TRY(explain_stray_bytes(input, error_name_file(error, input->name)));
        warn_of_unreachable_counts(input->name, warnings, profile);
        profile->is_baseline_text = format == &baseline_input;
        return NULL;
    }
    TRY(input_check_conflict(input));
    return explain_stray_bytes(input, input_error(input, input->text.start,
                                                  "unknown format, or cut off before its data; "
                                                  "profdump-formats(5) lists the formats"));
}

struct error *load_file(const char *path, const struct warnings *warnings, struct profile *profile)
{
    CLEANUP(input_deinit) struct input input = {0};
    TRY(input_open(&input, path));
    return load_input(&input, warnings, profile);
}

struct error *load_require_data(const struct profile *profile, const char *name)
{
    if (profile_has_data(profile))
        return NULL;
    return error_new("%s: the profile has no counts or other data; record it again", name);
}
