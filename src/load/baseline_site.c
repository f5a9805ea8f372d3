#include "load/baseline_site.h"

#include "model/baseline_words.h"
#include "model/jvm_name.h"
#include "model/value_type.h"

struct error *baseline_expected(const struct builder *builder, const char *place, const char *what)
{
    return input_error(builder->input, place, "the baseline is damaged or cut off: expected %s",
                       what);
}

struct error *baseline_read_rows(struct builder *builder, struct slice text, row_list *rows,
                                 uint64_t *other, bool *has_other)
{
    for (struct slice name; take_item(&text, " | ", &name);) {
        struct row row = {0};
        struct slice number = name;
        bool named = take_after_last(&name, ' ', &number);
        if (!take_unsigned(&number, &row.count) || !slice_is_empty(number))
            return baseline_expected(builder, number.start, "a count");
        if (named && other && slice_equals(name, BASELINE_OTHER)) {
            *other = row.count;
            *has_other = true;
            continue;
        }
        if (named)
            TRY(builder_unescape(builder, name, &row.name));
        TRY_ALLOCATE(VECTOR_PUSH(&builder->rows, row));
    }
    return builder_take_rows(builder, rows);
}

/* A number, which sets `bit`, or "?". */
static bool take_count(struct slice *text, struct site *site, uint16_t bit, uint64_t *count)
{
    *count = 0;
    site->known &= (uint16_t)~bit;
    if (take_prefix(text, "?"))
        return true;
    site->known |= bit;
    return take_unsigned(text, count);
}

static struct error *read_branch(struct builder *builder, struct slice *text, struct site *site)
{
    const char *place = text->start;
    uint32_t shown = 0;
    bool has_shown = !take_prefix(text, "-");
    if ((has_shown && !take_millionths(text, &shown)) || !take_prefix(text, " (taken ") ||
        !take_count(text, site, SITE_HAS_TAKEN, &site->taken) || !take_prefix(text, " of ") ||
        !take_count(text, site, SITE_HAS_COUNT, &site->count) || !take_prefix(text, ")"))
        return baseline_expected(builder, text->start, "PROBABILITY (taken N of M)");
    uint32_t share = share_of(site->taken, site->count);
    if (has_shown && MAX_OF(share, shown) - MIN_OF(share, shown) > SHARE_ALL / 1000)
        return input_error(builder->input, place, "the probability is not what the counts give");
    return NULL;
}

static struct error *read_mix(struct builder *builder, struct slice *text, struct site *site)
{
    struct slice rows, label;
    if (!take_prefix(text, " (") || !take_until(text, ")", &rows))
        return baseline_expected(builder, text->start, "types or arms in brackets");
    if (!take_until(&rows, ": ", &label))
        rows.start = rows.end;
    bool typed = site->kind == SITE_TYPE, has_other = false;
    TRY(baseline_read_rows(builder, rows, &site->rows, typed ? &site->other : NULL, &has_other));
    if (!typed)
        return NULL;
    TRY_ALLOCATE(!rows_all_named(site->rows) ||
                 jvm_name_number_repeats(&builder->profile->arena, site->rows));
    site->morphism = (uint32_t)site->rows.length + has_other;
    if (site->morphism)
        site->known |= SITE_HAS_MORPHISM | SITE_HAS_OTHER;
    return NULL;
}

static struct error *read_jvm_entry(struct builder *builder, struct slice *text, struct site *site)
{
    if (site->kind == SITE_BRANCH)
        return read_branch(builder, text, site);
    if (site->kind == SITE_TRAP ? !take_prefix(text, "-")
                                : !take_count(text, site, SITE_HAS_COUNT, &site->count))
        return baseline_expected(builder, text->start, site->kind == SITE_TRAP ? "'-'" : "a count");
    return site->kind == SITE_SWITCH || site->kind == SITE_TYPE ? read_mix(builder, text, site)
                                                                : NULL;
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
static struct error *read_value(struct builder *builder, struct slice *text,
                                const struct warnings *warnings, struct site *site)
{
    enum family family = builder->profile->header.family;
    enum site_value_kind kind = site_kinds[site->kind].value_kind;
    struct slice name;
    if (family == FAMILY_CHAKRA_DPL)
        site->known |= (uint16_t)(site_kinds[site->kind].fields & SITE_HAS_FLAGS);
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
        warn_user(warnings, "%s", error_message(note));
        error_destroy(note);
        builder->warned = true;
    }
    return NULL;
}

struct error *baseline_read_entry(struct builder *builder, struct slice text,
                                  const struct warnings *warnings, struct site *site)
{
    bool jvm = builder->profile->header.family == FAMILY_JVM;
    TRY(jvm ? read_jvm_entry(builder, &text, site) : read_value(builder, &text, warnings, site));
    if (take_prefix(&text, " "))
        TRY(builder_unescape(builder, text, &site->op));
    else if (!slice_is_empty(text))
        return baseline_expected(builder, text.start, "the end of the line");
    site->null_seen = baseline_usual_null_seen(site);
    return NULL;
}

static bool take_spread(struct slice *text, struct spread *spread)
{
    take_prefix(text, " | ");
    return take_millionths(text, &spread->low) && take_prefix(text, "..") &&
           take_millionths(text, &spread->high);
}

static bool take_spreads(struct slice *text, struct site *site)
{
    site->known |= SITE_HAS_SPREAD;
    FOR_EACH (row, site->rows) {
        if (!take_spread(text, &row->spread))
            return false;
    }
    return (site->kind == SITE_SWITCH && site->rows.length) || take_spread(text, &site->spread);
}

static bool take_seen(struct slice *text, uint8_t *state)
{
    int word = slice_find_word(*text, baseline_seen_words);
    if (word >= 0)
        text->start = text->end;
    *state = (uint8_t)MAX_OF(word, 0);
    return word >= 0;
}

static bool take_plain_detail(struct slice *text, struct site *site)
{
    struct slice name;
    uint64_t number = 0;
    if (take_prefix(text, "executions: ")) {
        site->out_of = site->count;
        site->known |= SITE_HAS_OUT_OF;
        return take_count(text, site, SITE_HAS_COUNT, &site->count);
    }
    if (take_prefix(text, "morphism: ")) {
        bool taken = take_count(text, site, SITE_HAS_MORPHISM, &number) && number <= UINT32_MAX;
        site->morphism = (uint32_t)number;
        site->known |= SITE_HAS_OTHER;
        return taken;
    }
    if (take_prefix(text, "array: ")) {
        site->known |= SITE_HAS_ARRAY;
        return take_value(text, &site->array, &name);
    }
    if (take_prefix(text, "failed: "))
        return take_count(text, site, SITE_HAS_FAILED, &site->failed);
    if (take_prefix(text, "flags: "))
        return take_count(text, site, SITE_HAS_FLAGS, &site->flags);
    if (take_prefix(text, "range: "))
        return take_spreads(text, site);
    if (take_prefix(text, "null: "))
        return take_seen(text, &site->null_seen);
    return take_prefix(text, "exception: ") && take_seen(text, &site->exception_seen);
}

struct error *baseline_read_detail(struct builder *builder, struct slice text, struct site *site)
{
    if (take_prefix(&text, "traps: "))
        return baseline_read_rows(builder, text, &site->traps, NULL, NULL);
    if (take_prefix(&text, "callees: ")) {
        bool has_other = false;
        TRY(baseline_read_rows(builder, text, &site->callees, &site->other_callees, &has_other));
        if (has_other)
            site->known |= SITE_HAS_OTHER_CALLEES;
        return NULL;
    }
    if (!take_plain_detail(&text, site) || !slice_is_empty(text))
        return baseline_expected(builder, text.start, "a site's detail, such as 'null: seen'");
    return NULL;
}
