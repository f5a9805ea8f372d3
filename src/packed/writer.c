#include "packed/writer.h"

#include "base/hash.h"
#include "model/fields.h"
#include "packed/layout.h"

#include <endian.h>

enum { LONGEST_VARINT = 10 };

void packed_writer_deinit(struct packed_writer *writer)
{
    buffer_deinit(&writer->strings);
    buffer_deinit(&writer->records);
    name_table_deinit(&writer->string_numbers);
}

static inline void put_varint(struct buffer *out, uint64_t value)
{
    if (!buffer_reserve(out, LONGEST_VARINT))
        return;
    char *next = out->data + out->length;
    for (; value >= 0x80; value >>= 7)
        *next++ = (char)(value | 0x80);
    *next++ = (char)value;
    out->length = (size_t)(next - out->data);
}

static void put_zigzag(struct buffer *out, int32_t value)
{
    put_varint(out, (uint32_t)value << 1 ^ (value < 0 ? UINT32_MAX : 0));
}

/* Strings are numbered from 1 in order of first use; 0 is none. */
static void put_name(struct packed_writer *writer, struct buffer *out, const char *name)
{
    size_t length = name ? strlen(name) : 0;
    struct name_entry *entry =
        name ? name_table_add(&writer->string_numbers, NULL, name, length) : NULL;
    if (entry && !entry->number) {
        entry->number = writer->string_numbers.length;
        put_bytes(&writer->strings, name, length + 1);
    }
    writer->strings.failed |= name && !entry;
    put_varint(out, entry ? entry->number : 0);
}

static void put_spread(struct buffer *out, struct spread spread, struct moments moments)
{
    put_varint(out, spread.low);
    put_varint(out, spread.high);
    put_varint(out, moments.sum);
    put_varint(out, moments.squares);
}

static void put_sections(struct packed_writer *writer, struct buffer *out, section_list sections)
{
    put_varint(out, sections.length);
    FOR_EACH (entry, sections) {
        put_name(writer, out, entry->tag);
        put_name(writer, out, entry->key);
        put_name(writer, out, entry->name);
        put_zigzag(out, entry->index);
        put_varint(out, entry->count);
    }
}

static void put_rows(struct packed_writer *writer, struct buffer *out, row_list rows,
                     bool with_spreads)
{
    put_varint(out, rows.length);
    FOR_EACH (row, rows) {
        put_name(writer, out, row->name);
        put_varint(out, row->count);
        if (with_spreads)
            put_spread(out, row->spread, row->moments);
    }
}

static void put_site(struct packed_writer *writer, const struct site *site)
{
    struct buffer *out = &writer->records;
    put_char(out, (char)(site->kind - writer->family->kinds.items));
    put_char(out,
             (char)(site->null_seen | site->exception_seen << 2 |
                    (site_shown_op(site) ? PACKED_OP : 0) | (site->rows.length ? PACKED_ROWS : 0) |
                    (site->traps.length ? PACKED_TRAPS : 0) |
                    (site->callees.length ? PACKED_CALLEES : 0)));
    put_varint(out, site->known);
    put_zigzag(out, site->index);
    unsigned left = site->known & ~(unsigned)SITE_HAS_SPREAD;
    for (const struct field *field = site_fields; left; left &= ~(unsigned)field++->known) {
        if (left & field->known)
            put_varint(out, field_get(field, site));
    }
    if (site->known & SITE_HAS_SPREAD) {
        put_spread(out, site->spread, site->moments);
        put_varint(out, site->moment_runs);
    }
    if (site_shown_op(site))
        put_name(writer, out, site_shown_op(site));
    if (site->rows.length)
        put_rows(writer, out, site->rows, site->known & SITE_HAS_SPREAD);
    if (site->traps.length)
        put_rows(writer, out, site->traps, false);
    if (site->callees.length)
        put_rows(writer, out, site->callees, false);
}

static void put_context(struct packed_writer *writer, const struct context *context)
{
    struct buffer *out = &writer->records;
    put_varint(out, context->kind);
    put_zigzag(out, context->bci);
    put_varint(out, context->callers.length);
    FOR_EACH (frame, context->callers) {
        put_name(writer, out, frame->method);
        put_zigzag(out, frame->bci);
    }
    put_varint(out, context->entries.length);
    FOR_EACH (entry, context->entries) {
        put_name(writer, out, entry->type);
        put_zigzag(out, entry->target);
        put_zigzag(out, entry->successor);
        put_varint(out, entry->count);
    }
}

void packed_writer_add(struct packed_writer *writer, const struct profiling_info *info)
{
    struct buffer *out = &writer->records;
    writer->record_count++;
    put_bytes(out, info->name, strlen(info->name) + 1);
    put_varint(out, info->occurrence);
    put_varint(out, info->runs);
    put_char(out, (char)(info->mature | info->statically_bound << 2 | info->exception_seen << 4 |
                         (info->wrapped ? PACKED_WRAPPED : 0) |
                         (info->probabilities_only ? PACKED_PROBABILITIES_ONLY : 0)));
    put_varint(out, info->known);
    FOR_EACH_FIELD (field, info_fields) {
        if (info->known & field->known)
            put_varint(out, field_get(field, info));
    }
    if (info->known & INFO_HAS_WORK_RANGE) {
        put_varint(out, info->work_range.low);
        put_varint(out, info->work_range.high);
    }
    if (info->known & INFO_HAS_DEOPTIMIZATIONS)
        put_rows(writer, out, info->deoptimizations, false);
    put_varint(out, info->sites.length);
    FOR_EACH (site, info->sites)
        put_site(writer, site);
    put_varint(out, info->contexts.length);
    FOR_EACH (context, info->contexts)
        put_context(writer, context);
    put_sections(writer, out, info->sections);
}

static void put_names(struct packed_writer *writer, struct buffer *out, name_list names)
{
    put_varint(out, names.length);
    FOR_EACH (name, names)
        put_name(writer, out, *name);
}

void packed_seal(struct buffer *out, size_t start)
{
    if (out->failed)
        return;
    uint64_t length = htole64(out->length - start + PACKED_CHECKSUM_BYTES);
    memcpy(out->data + start + PACKED_PREAMBLE_BYTES - sizeof length, &length, sizeof length);
    uint64_t checksum = htole64(hash_bytes(out->data + start, out->length - start, 0));
    put_bytes(out, &checksum, sizeof checksum);
}

struct error *packed_writer_finish(struct packed_writer *writer,
                                   const struct profile_header *header, struct buffer *out)
{
    CLEANUP(buffer_deinit) struct buffer head = {0};
    size_t family = 0;
    while (families[family] != header->family)
        family++;
    put_varint(&head, family);
    put_varint(&head, header->runs);
    put_varint(&head, header->producer.mode);
    put_varint(&head, header->producer.type_width);
    put_varint(&head, (header->nameless ? PACKED_NAMELESS : 0U) |
                          (header->thrown.length ? PACKED_HAS_THROWN : 0U) |
                          (writer->has_positions ? PACKED_HAS_POSITIONS : 0U));
    put_names(writer, &head, header->class_path);
    put_names(writer, &head, header->known_types);
    put_names(writer, &head, header->known_methods);
    put_rows(writer, &head, header->monitors, false);
    if (header->thrown.length)
        put_rows(writer, &head, header->thrown, false);
    for (size_t i = 0; i < PRODUCER_LIST_COUNT; i++)
        put_names(writer, &head, producer_get(&header->producer, &producer_lists[i]));
    put_sections(writer, &head, header->sections);
    put_varint(&head, writer->record_count);
    TRY_ALLOCATE(!head.failed && !writer->strings.failed && !writer->records.failed);

    const uint32_t version_and_room_for_length[3] = {htole32(PACKED_VERSION)};
    size_t start = out->length;
    TRY_ALLOCATE(
        buffer_reserve(out, writer->strings.length + head.length + writer->records.length + 64));
    put_string(out, PACKED_MAGIC);
    put_bytes(out, version_and_room_for_length, sizeof version_and_room_for_length);
    put_varint(out, writer->string_numbers.length);
    put_bytes(out, writer->strings.data, writer->strings.length);
    put_bytes(out, head.data, head.length);
    put_bytes(out, writer->records.data, writer->records.length);
    packed_seal(out, start);
    return buffer_status(out);
}

struct error *render_profb(struct buffer *out, const struct profile *profile)
{
    CLEANUP(packed_writer_deinit) struct packed_writer writer = {.family = profile->header.family};
    CLEANUP(memory_release) const struct profiling_info **sorted = profile_sorted_view(profile);
    TRY_ALLOCATE(sorted);
    for (size_t i = 0; i < profile->methods.length; i++)
        writer.has_positions |= sorted[i] != &profile->methods.items[i];
    for (size_t i = 0; i < profile->methods.length; i++) {
        if (writer.has_positions)
            put_varint(&writer.records, (uint64_t)(sorted[i] - profile->methods.items));
        packed_writer_add(&writer, sorted[i]);
    }
    return packed_writer_finish(&writer, &profile->header, out);
}
