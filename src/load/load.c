#include "load/load.h"

#include "load/format.h"

/*
 * Magic numbers come first. A dump comes before other text, since a program's output is mixed in.
 */
static const struct input_format *const formats[] = {
    &profb_input, &dpl_input,   &foreign_binary_input, &hotspot_input, &baseline_input,
    &json_input,  &iprof_input, &yaml_input,           &jvmci_input,   &foreign_text_input,
};

static bool is_blank(struct slice text)
{
    return strspn(text.start, " \t\r\n") >= slice_length(text);
}

/*
 * A text that was copied from a terminal or a web page looks sound, so the message says what is in
 * it.
 */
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

struct error *load_input(struct input *input, const struct warnings *warnings,
                         struct profile *profile)
{
    if (is_blank(input->text))
        return error_new("%s: the file is empty", input->name);
    profile->header = (struct profile_header){.family = FAMILY_JVM, .runs = 1};
    for (size_t i = 0; i < LENGTH_OF(formats); i++) {
        if (formats[i]->recognises(input->text))
            return explain_stray_bytes(input, formats[i]->load(input, warnings, profile));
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
