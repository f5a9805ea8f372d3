#include "packed/record_writer.h"

#include "packed/numbers.h"
#include "packed/record.h"

void record_writer_deinit(struct record_writer *writer)
{
    vector_release(&writer->names);
    buffer_deinit(&writer->shapes);
    buffer_deinit(&writer->counters);
    vector_release(&writer->starts);
    buffer_deinit(&writer->shape);
    buffer_deinit(&writer->spreads);
    vector_release(&writer->values);
    vector_release(&writer->sorted_rows);
}

struct error *record_writer_status(const struct record_writer *writer)
{
    TRY_ALLOCATE(!writer->out_of_memory && !writer->shapes.failed && !writer->counters.failed &&
                 !writer->spreads.failed);
    return NULL;
}

static inline void add_name(struct record_writer *writer, const char *name)
{
    if (!VECTOR_PUSH(&writer->names, name))
        writer->out_of_memory = true;
}

static inline void add_counter(struct record_writer *writer, uint64_t value)
{
    if (!VECTOR_PUSH(&writer->values, value))
        writer->out_of_memory = true;
}

static inline void add_fields(struct record_writer *writer, const struct field *field,
                              uint32_t left, const void *owner)
{
    for (; left && field->key; left &= ~field++->known) {
        if (!(left & field->known))
            continue;
        if (field_is_counter(field))
            add_counter(writer, field_get(field, owner));
        else
            put_varint(&writer->shape, field_get(field, owner));
    }
}

static void add_rows(struct record_writer *writer, row_list rows)
{
    bool named = rows.length && rows.items[0].name;
    put_varint(&writer->shape, (uint64_t)rows.length << 1 | named);
    FOR_EACH (row, rows) {
        if (named)
            add_name(writer, row->name);
        add_counter(writer, row->count);
    }
}

/*
 * Types and callees are stored by name, so that the shape stays the same when one overtakes
 * another, and validate_info() ranks them again. That would not restore a VM's own order among
 * equal counts, so such a list is stored as it is. The result lasts until the next call.
 */
static row_list in_stored_order(struct record_writer *writer, row_list rows)
{
    for (size_t i = 1; i < rows.length; i++) {
        const struct row *row = &rows.items[i];
        if (row[-1].count == row->count && strcmp(row[-1].name, row->name) >= 0)
            return rows;
    }
    if (rows.length < 2)
        return rows;
    writer->sorted_rows.length = 0;
    FOR_EACH (row, rows)
        writer->out_of_memory |= !VECTOR_PUSH(&writer->sorted_rows, *row);
    row_list sorted = {writer->sorted_rows.items, writer->sorted_rows.length};
    rows_sort_by_name(sorted);
    return sorted;
}

static inline char *store_share(char *next, struct spread spread, struct moments moments)
{
    next = store_varint(store_varint(next, spread.low), spread.high - spread.low);
    return store_varint(store_varint(next, moments.sum), moments.squares);
}

/* `skipped` sites without a spread stand between this one and the last that had one. */
static void put_site_spreads(struct buffer *out, size_t skipped, const struct site *site,
                             row_list rows)
{
    enum { SHARE_BYTES = 4 * LONGEST_VARINT };
    if (!buffer_reserve(out, (rows.length + 2) * SHARE_BYTES))
        return;
    char *next = store_varint(store_varint(out->data + out->length, skipped), site->moment_runs);
    next = store_share(next, site->spread, site->moments);
    FOR_EACH (row, rows)
        next = store_share(next, row->spread, row->moments);
    out->length = (size_t)(next - out->data);
}

static void add_site(struct record_writer *writer, const struct family *family,
                     const struct site *site, size_t skipped)
{
    struct buffer *shape = &writer->shape;
    const char *op = site_shown_op(site);
    uint32_t known = site->known & ~(uint32_t)SITE_HAS_SPREAD;
    put_varint(shape, (uint64_t)(site->kind - family->kinds.items));
    put_char(shape, (char)(site->null_seen | site->exception_seen << 2 | (op ? PACKED_OP : 0) |
                           (site->rows.length ? PACKED_ROWS : 0) |
                           (site->traps.length ? PACKED_TRAPS : 0) |
                           (site->callees.length ? PACKED_CALLEES : 0)));
    put_varint(shape, known);
    put_zigzag(shape, site->index);
    add_fields(writer, site_fields, known, site);
    if (op)
        add_name(writer, op);
    row_list rows =
        site->kind->rows == ROWS_TYPES ? in_stored_order(writer, site->rows) : site->rows;
    if (site->rows.length)
        add_rows(writer, rows);
    if (site->known & SITE_HAS_SPREAD)
        put_site_spreads(&writer->spreads, skipped, site, rows);
    if (site->traps.length)
        add_rows(writer, site->traps);
    if (site->callees.length)
        add_rows(writer, in_stored_order(writer, site->callees));
}

static void add_context(struct record_writer *writer, const struct context *context)
{
    struct buffer *shape = &writer->shape;
    put_varint(shape, context->kind);
    put_zigzag(shape, context->bci);
    put_varint(shape, context->callers.length);
    FOR_EACH (frame, context->callers) {
        add_name(writer, frame->method);
        put_zigzag(shape, frame->bci);
    }
    bool typed = context->entries.length && context->entries.items[0].type;
    put_varint(shape, (uint64_t)context->entries.length << 1 | typed);
    FOR_EACH (entry, context->entries) {
        if (typed) {
            add_name(writer, entry->type);
        } else if (context->kind == CONTEXT_CONDITIONAL) {
            put_zigzag(shape, entry->target);
            put_zigzag(shape, entry->successor);
        }
        add_counter(writer, entry->count);
    }
}

static void add_section_entry(struct record_writer *writer, const struct section_entry *entry)
{
    add_name(writer, entry->tag);
    add_name(writer, entry->key);
    put_zigzag(&writer->shape, entry->index);
    put_varint(&writer->shape, entry->name != NULL);
    if (entry->name)
        add_name(writer, entry->name);
    add_counter(writer, entry->count);
}

static void add_method(struct record_writer *writer, const struct profiling_info *info)
{
    uint32_t known = info->known & ~(uint32_t)INFO_HAS_WORK_RANGE;
    add_name(writer, info->name);
    put_varint(&writer->shape, info->occurrence);
    put_char(&writer->shape,
             (char)(info->mature | info->statically_bound << 2 | info->exception_seen << 4 |
                    (info->wrapped ? PACKED_WRAPPED : 0) |
                    (info->probabilities_only ? PACKED_PROBABILITIES_ONLY : 0)));
    put_varint(&writer->shape, known);
    add_counter(writer, info->runs);
    add_fields(writer, info_fields, known, info);
    if (known & INFO_HAS_DEOPTIMIZATIONS)
        add_rows(writer, info->deoptimizations);
    if (info->known & INFO_HAS_WORK_RANGE) {
        put_varint(&writer->spreads, info->work_range.low);
        put_varint(&writer->spreads, info->work_range.high);
    }
}

static void put_counters(struct record_writer *writer, bool has_work_range)
{
    uint64_t bits = 1;
    FOR_EACH (value, writer->values)
        bits |= *value;
    unsigned width = 8 - (unsigned)__builtin_clzll(bits) / 8;
    struct buffer *out = &writer->counters;
    put_varint(out, 1 + width * writer->values.length + writer->spreads.length);
    put_char(out, (char)(width | (has_work_range ? PACKED_WORK_RANGE : 0)));
    put_vector(out, width, writer->values.items, writer->values.length);
    put_bytes(out, writer->spreads.data, writer->spreads.length);
    writer->values.length = writer->spreads.length = 0;
}

FLATTEN void record_writer_add(struct record_writer *writer, const struct family *family,
                               const struct profiling_info *info)
{
    struct record_start start = {writer->names.length, writer->shapes.length,
                                 writer->counters.length};
    writer->out_of_memory |= !VECTOR_PUSH(&writer->starts, start);
    add_method(writer, info);
    put_varint(&writer->shape, info->sites.length);
    size_t skipped = 0;
    FOR_EACH (site, info->sites) {
        add_site(writer, family, site, skipped);
        skipped = site->known & SITE_HAS_SPREAD ? 0 : skipped + 1;
    }
    put_varint(&writer->shape, info->contexts.length);
    FOR_EACH (context, info->contexts)
        add_context(writer, context);
    put_varint(&writer->shape, info->sections.length);
    FOR_EACH (entry, info->sections)
        add_section_entry(writer, entry);
    put_varint(&writer->shapes, writer->names.length - start.name);
    put_with_length(&writer->shapes, &writer->shape);
    put_counters(writer, info->known & INFO_HAS_WORK_RANGE);
}
