/* "Profile data for X": the text that is checked in. profdump-formats(5) gives the grammar. */
#include "render/render.h"

#include "base/escape.h"
#include "model/baseline_words.h"
#include "model/fields.h"
#include "model/value_type.h"

#define DETAIL "        "

static void put_row_name(struct buffer *out, const char *name, bool in_brackets)
{
    if (!strcmp(name, BASELINE_OTHER))
        put_string(out, "\\u006fther");
    else
        put_escaped_with(out, name, in_brackets ? "|()" : "|");
}

/* Trailing blanks are not read back, so one that belongs to the name is escaped. */
static void put_last_on_line(struct buffer *out, const char *name)
{
    put_escaped(out, name);
    if (out->length && !out->failed && out->data[out->length - 1] == ' ') {
        out->length--;
        put_string(out, "\\u0020");
    }
}

static void put_rows(struct buffer *out, row_list rows, bool in_brackets)
{
    FOR_EACH (row, rows) {
        if (row != rows.items)
            put_string(out, " | ");
        if (row->name) {
            put_row_name(out, row->name, in_brackets);
            put_char(out, ' ');
        }
        put_unsigned(out, row->count);
    }
}

static void put_other(struct buffer *out, row_list rows, uint64_t other)
{
    put_string(out, rows.length ? " | " BASELINE_OTHER " " : BASELINE_OTHER " ");
    put_unsigned(out, other);
}

static void put_count(struct buffer *out, bool known, uint64_t count)
{
    if (known)
        put_unsigned(out, count);
    else
        put_char(out, '?');
}

static void put_jvm_entry(struct buffer *out, const struct site *site)
{
    bool counted = site->known & (SITE_HAS_COUNT | SITE_HAS_OUT_OF);
    uint64_t total = site_total(site);
    if (site->kind == SITE_BRANCH) {
        bool has_taken = site->known & SITE_HAS_TAKEN;
        if (has_taken && total)
            put_fixed(out, (share_of(site->taken, total) + 500) / 1000, 3);
        else
            put_char(out, '-');
        put_string(out, " (taken ");
        put_count(out, has_taken, site->taken);
        put_string(out, " of ");
        put_count(out, counted, total);
        put_char(out, ')');
    } else if (site->kind == SITE_TRAP) {
        put_char(out, '-');
    } else {
        put_count(out, counted, total);
    }
    if (site->kind == SITE_SWITCH || site->kind == SITE_TYPE) {
        uint64_t other = site_other(site);
        put_string(out, " (");
        put_string(out, site->kind == SITE_TYPE ? morphism_name(site_morphism(site)) : "Arms");
        if (site->rows.length || other)
            put_string(out, ": ");
        put_rows(out, site->rows, true);
        if (other)
            put_other(out, site->rows, other);
        put_char(out, ')');
    }
}

static void put_spread(struct buffer *out, struct spread spread)
{
    put_fixed(out, spread.low, 6);
    put_string(out, "..");
    put_fixed(out, spread.high, 6);
}

static void put_spreads(struct buffer *out, const struct site *site)
{
    put_string(out, DETAIL "range: ");
    FOR_EACH (row, site->rows) {
        put_spread(out, row->spread);
        if (site->kind == SITE_TYPE || row + 1 < site->rows.items + site->rows.length)
            put_string(out, " | ");
    }
    if (site->kind != SITE_SWITCH || !site->rows.length)
        put_spread(out, site->spread);
    put_char(out, '\n');
}

static void put_detail(struct buffer *out, const char *key, bool known, uint64_t value)
{
    put_format(out, DETAIL "%s: ", key);
    put_count(out, known, value);
    put_char(out, '\n');
}

static void put_jvm_details(struct buffer *out, const struct site *site)
{
    if (site->known & SITE_HAS_OUT_OF)
        put_detail(out, "executions", site->known & SITE_HAS_COUNT, site->count);
    if (site->kind == SITE_TYPE &&
        site_morphism(site) != site->rows.length + (site_other(site) > 0))
        put_detail(out, "morphism", true, site_morphism(site));
    if (site->known & SITE_HAS_FAILED)
        put_detail(out, "failed", true, site->failed);
    if (site->known & SITE_HAS_SPREAD)
        put_spreads(out, site);
    if (site->null_seen != baseline_usual_null_seen(site))
        put_format(out, DETAIL "null: %s\n", baseline_seen_words[site->null_seen]);
    if (site->exception_seen)
        put_format(out, DETAIL "exception: %s\n", baseline_seen_words[site->exception_seen]);
    if (site->traps.length) {
        put_string(out, DETAIL "traps: ");
        put_rows(out, site->traps, false);
        put_char(out, '\n');
    }
    if (site->callees.length || site->known & SITE_HAS_OTHER_CALLEES) {
        put_string(out, DETAIL "callees: ");
        put_rows(out, site->callees, false);
        if (site->known & SITE_HAS_OTHER_CALLEES)
            put_other(out, site->callees, site->other_callees);
        put_char(out, '\n');
    }
}

static void put_value(struct buffer *out, enum family family, enum site_value_kind kind,
                      uint16_t value)
{
    put_unsigned(out, value);
    put_string(out, " (");
    put_value_name(out, family, kind, value);
    put_char(out, ')');
}

static void put_site(struct buffer *out, enum family family, const struct site *site)
{
    put_string(out, "    #");
    put_signed(out, site->index);
    put_string(out, ": ");
    if (family == FAMILY_JVM)
        put_jvm_entry(out, site);
    else if (site->known & SITE_HAS_VALUE)
        put_value(out, family, site_kinds[site->kind].value_kind, site->value);
    else
        put_char(out, '-');
    if (site->op) {
        put_char(out, ' ');
        put_last_on_line(out, site->op);
    }
    put_char(out, '\n');
    if (family == FAMILY_JVM)
        put_jvm_details(out, site);
    if (site->known & SITE_HAS_ARRAY) {
        put_string(out, DETAIL "array: ");
        put_value(out, family, VALUE_TYPE, site->array);
        put_char(out, '\n');
    }
    if (site->known & SITE_HAS_FLAGS && site->flags)
        put_detail(out, "flags", true, site->flags);
}

static void put_fact(struct buffer *out, size_t line_start, const char *key)
{
    put_string(out, out->length == line_start ? "Method: " : " ");
    put_string(out, key);
    put_char(out, '=');
}

static void put_state(struct buffer *out, size_t line_start, const char *key, unsigned state)
{
    if (state == TRI_UNKNOWN)
        return;
    put_fact(out, line_start, key);
    put_string(out, tristate_names[state]);
}

static void put_method_lines(struct buffer *out, const struct profile_header *header,
                             const struct profiling_info *info)
{
    if (info->known & INFO_HAS_INVOCATIONS) {
        put_string(out, "Invocations: ");
        put_unsigned(out, info->invocations);
        put_char(out, '\n');
    }
    size_t start = out->length;
    for (const struct field *field = info_fields; field < info_fields + INFO_FIELD_COUNT; field++) {
        if (info->known & field->known & ~(unsigned)INFO_HAS_INVOCATIONS) {
            put_fact(out, start, field->key);
            put_unsigned(out, field_get(field, info));
        }
    }
    if (info->runs && info->runs != header->runs) {
        put_fact(out, start, "runs");
        put_unsigned(out, info->runs);
    }
    if (info->known & INFO_HAS_WORK_RANGE) {
        put_fact(out, start, "work");
        put_unsigned(out, info->work_range.low);
        put_string(out, "..");
        put_unsigned(out, info->work_range.high);
    }
    put_state(out, start, "mature", info->mature);
    put_state(out, start, "statically_bound", info->statically_bound);
    put_state(out, start, "exception_seen", info->exception_seen);
    put_state(out, start, "wrapped", info->wrapped ? TRI_TRUE : TRI_UNKNOWN);
    put_state(out, start, "probabilities_only", info->probabilities_only ? TRI_TRUE : TRI_UNKNOWN);
    if (out->length != start)
        put_char(out, '\n');
    if (info->known & INFO_HAS_DEOPTIMIZATIONS) {
        put_string(out,
                   info->deoptimizations.length ? "Deoptimizations: " : "Deoptimizations: none");
        put_rows(out, info->deoptimizations, false);
        put_char(out, '\n');
    }
}

void put_baseline_block(struct buffer *out, const struct profile_header *header,
                        const struct profiling_info *info)
{
    put_string(out, BASELINE_TITLE);
    put_last_on_line(out, info->name);
    put_char(out, '\n');
    size_t start = out->length;
    put_method_lines(out, header, info);
    uint32_t kinds = 0;
    FOR_EACH (site, info->sites)
        kinds |= 1U << site->kind;
    for (unsigned kind = 0; kinds >> kind; kind++) {
        if (!(kinds >> kind & 1))
            continue;
        put_string(out, site_kinds[kind].heading);
        put_string(out, ":\n");
        FOR_EACH (site, info->sites) {
            if (site->kind == kind)
                put_site(out, header->family, site);
        }
    }
    put_string(out, out->length == start ? BASELINE_NO_DATA "\n\n\n" : "\n\n");
}

void put_baseline_end(struct buffer *out, const struct profile_header *header)
{
    if (header->family == FAMILY_CHAKRA)
        return;
    put_format(out, BASELINE_END "%s, ", family_names[header->family]);
    put_unsigned(out, header->runs);
    put_string(out, header->runs == 1 ? " run" : " runs");
    if (header->mode)
        put_format(out, ", %s", recording_mode_names[header->mode]);
    if (header->type_width)
        put_format(out, ", %u types a site", header->type_width);
    FOR_EACH (exception, header->thrown) {
        put_string(out, ", thrown ");
        put_escaped_with(out, exception->name, ",.");
        put_char(out, ' ');
        put_unsigned(out, exception->count);
    }
    put_string(out, header->nameless ? ", nameless.\n" : ".\n");
}

struct error *render_baseline(struct buffer *out, const struct profile *profile)
{
    FOR_EACH (info, profile->methods)
        put_baseline_block(out, &profile->header, info);
    put_baseline_end(out, &profile->header);
    return buffer_status(out);
}
