/* "Profile data for X": the text that is checked in. profdump-formats(5) gives the grammar. */
#include "render/render.h"

#include "base/escape.h"
#include "model/baseline_words.h"
#include "model/fields.h"
#include "model/kept_samples.h"
#include "render/baseline_parts.h"

static bool has_usual_text(const struct field *field)
{
    return !(field->traits & (FIELD_OWN_TEXT | FIELD_NOT_IN_BASELINE));
}

/* `usual_fields` has the bits of the fields that the family's own text leaves out. */
static void put_site(struct buffer *out, const struct family *family, const struct site *site,
                     uint32_t usual_fields)
{
    put_string(out, "    #");
    put_signed(out, site->index);
    put_string(out, ": ");
    family->baseline->put_site(out, family, site);
    if (!(site->known & usual_fields))
        return;
    FOR_EACH_FIELD (field, site_fields) {
        if (site->known & usual_fields & field->known)
            put_baseline_detail(out, field->key, true, field_get(field, site));
    }
}

static void put_sites(struct buffer *out, const struct family *family, site_list sites)
{
    uint64_t kinds = 0;
    uint32_t usual_fields = 0;
    FOR_EACH (site, sites)
        kinds |= UINT64_C(1) << (site->kind - family->kinds.items);
    FOR_EACH_FIELD (field, site_fields)
        usual_fields |= has_usual_text(field) ? field->known : 0;
    for (const struct site_kind *kind = family->kinds.items; kinds; kinds >>= 1, kind++) {
        if (!(kinds & 1))
            continue;
        put_string(out, kind->heading);
        put_string(out, ":\n");
        FOR_EACH (site, sites) {
            if (site->kind == kind)
                put_site(out, family, site, usual_fields);
        }
    }
}

static void put_sections(struct buffer *out, section_list sections)
{
    FOR_EACH (entry, sections) {
        if (entry == sections.items || strcmp(entry[-1].tag, entry->tag) != 0)
            put_format(out, BASELINE_SECTION "%s:\n", entry->tag);
        put_string(out, "    #");
        if (entry->index == WHOLE)
            put_char(out, '-');
        else
            put_signed(out, entry->index);
        put_string(out, ": ");
        put_unsigned(out, entry->count);
        put_char(out, ' ');
        put_string(out, entry->key);
        if (entry->name) {
            put_char(out, ' ');
            put_last_on_line(out, entry->name);
        }
        put_char(out, '\n');
    }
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
    FOR_EACH_FIELD (field, info_fields) {
        if (info->known & field->known && has_usual_text(field)) {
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
        put_baseline_rows(out, info->deoptimizations, false);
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
    put_sites(out, header->family, info->sites);
    put_sections(out, info->sections);
    put_string(out, out->length == start ? BASELINE_NO_DATA "\n\n\n" : "\n\n");
}

static void put_producer(struct buffer *out, const struct producer *producer)
{
    for (size_t i = 0; i < PRODUCER_LIST_COUNT; i++) {
        name_list names = producer_get(producer, &producer_lists[i]);
        if (names.length)
            put_format(out, "%s: ", producer_lists[i].heading);
        FOR_EACH (name, names) {
            /* Spaces at a name's ends would be taken for those around the bar. */
            bool is_padded = **name == ' ' || (*name)[strlen(*name) - 1] == ' ';
            put_escaped_with(out, *name, is_padded ? "| " : "|");
            put_string(out, name + 1 < names.items + names.length ? " | " : "\n");
        }
    }
}

void put_baseline_end(struct buffer *out, const struct profile_header *header)
{
    if (header->family->baseline->is_engine_noise)
        return;
    put_format(out, BASELINE_ABOUT "%d:\n", BASELINE_VERSION);
    put_producer(out, &header->producer);
    CLEANUP(arena_deinit) struct arena arena = {0};
    section_list sections;
    struct error *no_memory = sections_for_baseline(header, &arena, &sections);
    out->failed |= no_memory != NULL;
    error_destroy(no_memory);
    put_sections(out, sections);
    put_format(out, BASELINE_END "%s, ", header->family->name);
    put_unsigned(out, header->runs);
    put_string(out, header->runs == 1 ? " run" : " runs");
    if (header->producer.mode)
        put_format(out, ", %s", recording_mode_names[header->producer.mode]);
    if (header->producer.type_width)
        put_format(out, ", %u types a site", header->producer.type_width);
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
