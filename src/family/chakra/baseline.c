/* A ChakraCore site in baseline text. */
#include "family/chakra/value_type.h"
#include "load/baseline_site.h"
#include "render/baseline_parts.h"

#include <ctype.h>

static void put_value(struct buffer *out, const struct family *family, enum site_value_kind kind,
                      uint16_t value)
{
    put_unsigned(out, value);
    put_string(out, " (");
    put_value_name(out, family, kind, value);
    put_char(out, ')');
}

static void put_site(struct buffer *out, const struct family *family, const struct site *site)
{
    if (site->known & SITE_HAS_VALUE)
        put_value(out, family, value_kind_of(site->kind), site->value);
    else
        put_char(out, '-');
    put_baseline_op(out, site);
    if (site->known & SITE_HAS_ARRAY) {
        put_string(out, BASELINE_DETAIL "array: ");
        put_value(out, family, VALUE_TYPE, site->array);
        put_char(out, '\n');
    }
    if (site->flags)
        put_baseline_detail(out, "flags", true, site->flags);
}

static bool take_value(struct slice *text, uint16_t *value, struct slice *name)
{
    uint64_t number;
    if (!take_unsigned(text, &number) || number > UINT16_MAX || !take_prefix(text, " ("))
        return false;
    *value = (uint16_t)number;
    return take_until(text, ")", name);
}

/* The number is what counts, since many values share a name. */
static struct error *read_value(struct builder *builder, struct slice *text, struct site *site)
{
    const struct family *family = builder->profile->header.family;
    enum site_value_kind kind = value_kind_of(site->kind);
    struct slice name;
    if (family == FAMILY_CHAKRA_DPL)
        site->known |= site->kind->fields & SITE_HAS_FLAGS;
    if (kind == VALUE_NONE)
        return take_prefix(text, "-") ? NULL : baseline_expected(builder, text->start, "'-'");
    if (!take_value(text, &site->value, &name))
        return baseline_expected(builder, text->start, "VALUE (NAME)");
    site->known |= SITE_HAS_VALUE;
    if (!value_is_valid(family, kind, site->value))
        return NULL; /* validate_info() refuses it */
    const char *expected;
    put_value_name(&builder->name, family, kind, site->value);
    TRY(builder_take_name(builder, name.start, &expected));
    if (!slice_equals(name, expected) && !builder->warned) {
        struct error *note = input_error(builder->input, name.start,
                                         "%u is '%s', not '%.*s'; numbers are used, not names",
                                         site->value, expected, SLICE_ARGUMENTS(name));
        warn_user(builder->warnings, "%s", error_message(note));
        error_destroy(note);
        builder->warned = true;
    }
    return NULL;
}

static struct error *read_entry(struct builder *builder, struct slice text, struct site *site)
{
    TRY(read_value(builder, &text, site));
    return baseline_read_op(builder, text, site);
}

static struct error *read_detail(struct builder *builder, struct slice text, struct site *site)
{
    struct slice name;
    bool taken;
    if (take_prefix(&text, "array: ")) {
        site->known |= SITE_HAS_ARRAY;
        taken = take_value(&text, &site->array, &name);
    } else {
        taken = take_prefix(&text, "flags: ") &&
                take_site_count(&text, site, SITE_HAS_FLAGS, &site->flags);
    }
    return taken && slice_is_empty(text)
               ? NULL
               : baseline_expected(builder, text.start, "a site's detail, such as 'flags: 1'");
}

/* The old engine's debugging output, "LikelyFloat: 129". */
static bool is_stray_line(struct slice line)
{
    struct slice name;
    uint64_t value;
    if (!take_until(&line, ": ", &name) || !take_unsigned(&line, &value) || !slice_is_empty(line))
        return false;
    for (const char *next = name.start; next < name.end; next++) {
        if (!isalnum((unsigned char)*next) && *next != '_')
            return false;
    }
    return !slice_is_empty(name) && !slice_equals(name, "Invocations");
}

static bool ends_with_blank_line(struct slice text)
{
    return take_suffix(&text, "\n\n") || take_suffix(&text, "\n\r\n");
}

/* The engine prints its implicit call flags for every function that has data, so text that stops
 * short of them was cut. */
static struct error *finish_block(struct builder *builder, const char *end)
{
    bool is_whole = !builder->sites.length || end != builder->input->text.end ||
                    ends_with_blank_line(builder->input->text);
    FOR_EACH (site, builder->sites)
        is_whole |= site->kind == SITE_IMPLICIT_CALLS;
    return is_whole ? NULL : baseline_expected(builder, end, "'Implicit call flags:'");
}

const struct baseline_syntax chakra_baseline_syntax = {put_site, read_entry, NULL, finish_block,
                                                       is_stray_line},
                             dpl_baseline_syntax = {put_site, read_entry, read_detail, NULL, NULL};
