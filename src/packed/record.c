#include "packed/record.h"

/* A repeated name beyond these is harmless, and looking for one would take quadratic time. */
enum { MOST_ROWS_CHECKED = 32 };

/* Like the cursors' own reads, these give nothing after a fault. */
struct decoder {
    struct cursor names, shape;
    name_list strings;
    struct arena *arena;
    uint64_t **next_place, **last_place;
    bool out_of_memory;
};

static inline const char *read_name(struct decoder *decoder)
{
    uint64_t number = cursor_little_endian(&decoder->names, PACKED_NAME_BYTES);
    if (number < decoder->strings.length)
        return decoder->strings.items[number];
    cursor_fail(&decoder->names);
    return "";
}

static inline void add_counter(struct decoder *decoder, uint64_t *place)
{
    if (decoder->next_place < decoder->last_place)
        *decoder->next_place++ = place;
    else
        cursor_fail(&decoder->shape);
}

/* `most` is how many items the rest of the record has room for. */
static inline void *allocate(struct decoder *decoder, uint64_t count, size_t most, size_t size,
                             size_t *length)
{
    if (count > most)
        cursor_fail(&decoder->shape);
    if (!count || decoder->shape.failed)
        return NULL;
    void *items = arena_allocate(decoder->arena, (size_t)count, size);
    if (items) {
        *length = (size_t)count;
    } else {
        decoder->out_of_memory = true;
        cursor_fail(&decoder->shape);
    }
    return items;
}

#define ALLOCATE(decoder, list, count, most)                                                       \
    ((list)->items = allocate(decoder, count, most, sizeof *(list)->items, &(list)->length))

static inline size_t counters_left(const struct decoder *decoder)
{
    return (size_t)(decoder->last_place - decoder->next_place);
}

/* A list whose items take at least two bytes of the shape, or a name and one byte. */
#define READ_LIST(decoder, list)                                                                   \
    ALLOCATE(decoder, list, cursor_varint(&(decoder)->shape), cursor_left(&(decoder)->shape))

/* A list of counters, whose length is stored with a bit that says whether they have names. */
#define READ_COUNTED_LIST(decoder, list, length_and_bit)                                           \
    ALLOCATE(decoder, list, (length_and_bit) >> 1, counters_left(decoder))

static inline void read_rows(struct decoder *decoder, row_list *rows)
{
    uint64_t length_and_bit = cursor_varint(&decoder->shape);
    READ_COUNTED_LIST(decoder, rows, length_and_bit);
    FOR_EACH (row, *rows) {
        row->name = length_and_bit & 1 ? read_name(decoder) : NULL;
        add_counter(decoder, &row->count);
    }
}

static inline void read_fields(struct decoder *decoder, const struct field *field, uint32_t left,
                               void *owner)
{
    for (; left && field->key; left &= ~field++->known) {
        if (!(left & field->known))
            continue;
        if (field_is_counter(field))
            add_counter(decoder, (uint64_t *)((char *)owner + field->offset));
        else if (!field_set(field, owner, cursor_varint(&decoder->shape)))
            cursor_fail(&decoder->shape);
    }
    if (left)
        cursor_fail(&decoder->shape);
}

/* Equal names have one address, since a file's strings are distinct. */
static inline void check_distinct(struct decoder *decoder, row_list rows)
{
    for (size_t i = 1; rows.items && i < MIN_OF(rows.length, MOST_ROWS_CHECKED); i++) {
        for (size_t j = 0; j < i; j++) {
            if (rows.items[i].name == rows.items[j].name)
                cursor_fail(&decoder->shape);
        }
    }
}

static inline void read_site(struct decoder *decoder, const struct family *family,
                             struct site *site)
{
    struct cursor *shape = &decoder->shape;
    site->kind = &family->kinds.items[cursor_varint_at_most(shape, family->kinds.length - 1)];
    unsigned parts = (unsigned)cursor_little_endian(shape, 1);
    site->null_seen = parts & 3;
    site->exception_seen = parts >> 2 & 3;
    site->known = (uint32_t)cursor_varint_at_most(shape, UINT32_MAX);
    site->index = cursor_zigzag(shape);
    read_fields(decoder, site_fields, site->known, site);
    if (parts & PACKED_OP)
        site->op = read_name(decoder);
    if (parts & PACKED_ROWS)
        read_rows(decoder, &site->rows);
    if (site->kind->rows == ROWS_TYPES)
        check_distinct(decoder, site->rows);
    if (parts & PACKED_TRAPS)
        read_rows(decoder, &site->traps);
    if (parts & PACKED_CALLEES)
        read_rows(decoder, &site->callees);
}

static inline void read_context(struct decoder *decoder, struct context *context)
{
    struct cursor *shape = &decoder->shape;
    context->kind = (enum context_kind)cursor_varint_at_most(shape, CONTEXT_KIND_COUNT - 1);
    context->bci = cursor_zigzag(shape);
    READ_LIST(decoder, &context->callers);
    FOR_EACH (frame, context->callers) {
        frame->method = read_name(decoder);
        frame->bci = cursor_zigzag(shape);
    }
    uint64_t length_and_bit = cursor_varint(shape);
    READ_COUNTED_LIST(decoder, &context->entries, length_and_bit);
    FOR_EACH (entry, context->entries) {
        if (length_and_bit & 1) {
            entry->type = read_name(decoder);
        } else if (context->kind == CONTEXT_CONDITIONAL) {
            entry->target = cursor_zigzag(shape);
            entry->successor = cursor_zigzag(shape);
        }
        add_counter(decoder, &entry->count);
    }
}

/* Their counters go to `unwanted`. */
static inline void skip_contexts(struct decoder *decoder, uint64_t *unwanted)
{
    struct cursor *shape = &decoder->shape;
    for (uint64_t left = cursor_varint(shape); left && !shape->failed; left--) {
        bool is_conditional = cursor_varint(shape) == CONTEXT_CONDITIONAL;
        cursor_varint(shape);
        uint64_t callers = cursor_varint_at_most(shape, cursor_left(shape));
        cursor_skip_varints(shape, callers);
        uint64_t length_and_bit = cursor_varint_at_most(shape, counters_left(decoder) * 2 + 1),
                 entries = length_and_bit >> 1;
        bool is_typed = length_and_bit & 1;
        cursor_bytes(&decoder->names, (callers + is_typed * entries) * PACKED_NAME_BYTES);
        cursor_skip_varints(shape, is_conditional && !is_typed ? 2 * entries : 0);
        while (entries--)
            *decoder->next_place++ = unwanted;
    }
}

static inline void read_section_entry(struct decoder *decoder, struct section_entry *entry)
{
    entry->tag = read_name(decoder);
    entry->key = read_name(decoder);
    entry->index = cursor_zigzag(&decoder->shape);
    if (cursor_varint_at_most(&decoder->shape, 1))
        entry->name = read_name(decoder);
    add_counter(decoder, &entry->count);
}

static inline void read_method(struct decoder *decoder, const struct family *family,
                               struct profiling_info *info)
{
    struct cursor *shape = &decoder->shape;
    *info = (struct profiling_info){.name = read_name(decoder)};
    info->occurrence =
        (uint32_t)cursor_varint_at_most(shape, family->names_repeat ? UINT32_MAX : 0);
    unsigned states = (unsigned)cursor_little_endian(shape, 1);
    info->mature = states & 3;
    info->statically_bound = states >> 2 & 3;
    info->exception_seen = states >> 4 & 3;
    info->wrapped = states & PACKED_WRAPPED;
    info->probabilities_only = states & PACKED_PROBABILITIES_ONLY;
    info->known = (uint32_t)cursor_varint_at_most(shape, UINT32_MAX);
    add_counter(decoder, &info->runs);
    read_fields(decoder, info_fields, info->known & ~(uint32_t)INFO_HAS_DEOPTIMIZATIONS, info);
    if (info->known & INFO_HAS_DEOPTIMIZATIONS)
        read_rows(decoder, &info->deoptimizations);
}

FLATTEN bool packed_read_shape(struct packed_record *record, const struct family *family,
                               name_list strings, struct arena *arena, bool keeps_contexts,
                               struct profiling_info *info, struct counter_places *places)
{
    size_t most = cursor_left(&record->counters); /* a counter takes at least a byte */
    while (places->capacity <= most) {
        if (!vector_grow(places, sizeof *places->items))
            return false;
    }
    struct decoder decoder = {record->names, record->shape,        strings, arena,
                              places->items, places->items + most, false};
    read_method(&decoder, family, info);
    READ_LIST(&decoder, &info->sites);
    FOR_EACH (site, info->sites)
        read_site(&decoder, family, site);
    places->before_contexts = (size_t)(decoder.next_place - places->items);
    if (keeps_contexts)
        READ_LIST(&decoder, &info->contexts);
    else
        skip_contexts(&decoder, &places->unwanted);
    FOR_EACH (context, info->contexts)
        read_context(&decoder, context);
    READ_LIST(&decoder, &info->sections);
    FOR_EACH (entry, info->sections)
        read_section_entry(&decoder, entry);
    places->length = (size_t)(decoder.next_place - places->items);
    if (cursor_left(&decoder.shape))
        cursor_fail(&decoder.shape);
    if (cursor_left(&decoder.names))
        cursor_fail(&decoder.names);
    record->names = decoder.names;
    record->shape = decoder.shape;
    return !decoder.out_of_memory;
}

void packed_read_spreads(struct cursor *counters, struct counter_form form,
                         struct profiling_info *info)
{
    if (form.has_work_range) {
        info->known |= INFO_HAS_WORK_RANGE;
        info->work_range = packed_read_work_range(counters);
    }
    size_t count = info->sites.length;
    for (size_t i = 0; (i = packed_read_spread_site(counters, i, count)) < count; i++) {
        struct site *site = &info->sites.items[i];
        site->known |= SITE_HAS_SPREAD;
        site->moment_runs = cursor_varint(counters);
        packed_read_share(counters, &site->spread, &site->moments);
        FOR_EACH (row, site->rows)
            packed_read_share(counters, &row->spread, &row->moments);
    }
}
