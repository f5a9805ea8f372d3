#include "packed/version1.h"

#include "base/escape.h"
#include "base/limits.h"
#include "model/fields.h"
#include "model/validate.h"

/* A repeated name beyond these is harmless, and looking for one would take quadratic time. */
enum { MOST_ROWS_CHECKED = 32 };

/* The header's flags. */
enum { NAMELESS = 1, HAS_POSITIONS = 2, HAS_THROWN = 4 };

struct reader {
    const struct packed_file *file;
    struct cursor cursor;
    struct arena *arena;
    bool out_of_memory;
    name_list strings;
    struct profile_header *header;
    bool has_positions;
};

/* Like the cursor's own reads, these give nothing after a fault, and status() then reports it. */

static struct error *locate(const struct reader *reader, struct error *cause)
{
    return packed_file_locate(reader->file, PACKED_HEADER, &reader->cursor, cause);
}

static struct error *status(const struct reader *reader)
{
    TRY_ALLOCATE(!reader->out_of_memory);
    return packed_file_status(reader->file, PACKED_HEADER, &reader->cursor);
}

static const char *read_text(struct reader *reader)
{
    struct slice text = cursor_c_string(&reader->cursor);
    if (slice_length(text) > LIMIT_NAME_BYTES || !is_valid_text(text))
        cursor_fail(&reader->cursor);
    return reader->cursor.failed ? "" : text.start;
}

static const char *read_optional_name(struct reader *reader)
{
    return reader->strings
        .items[cursor_varint_at_most(&reader->cursor, reader->strings.length - 1)];
}

static const char *read_name(struct reader *reader)
{
    const char *name = read_optional_name(reader);
    if (!name)
        cursor_fail(&reader->cursor);
    return name ? name : "";
}

/* Reads a length, and allocates that many items. Each takes `least_bytes` in the file. */
static void *read_list(struct reader *reader, size_t *length, size_t size, size_t least_bytes)
{
    uint64_t count = cursor_varint(&reader->cursor);
    *length = 0;
    if (!count || !cursor_expect(&reader->cursor, count, least_bytes))
        return NULL;
    void *items = arena_allocate(reader->arena, (size_t)count, size);
    if (items) {
        *length = (size_t)count;
    } else {
        reader->out_of_memory = true;
        cursor_fail(&reader->cursor);
    }
    return items;
}

#define READ_LIST(reader, list, least_bytes)                                                       \
    ((list)->items = read_list(reader, &(list)->length, sizeof *(list)->items, least_bytes))

static struct spread read_spread(struct reader *reader)
{
    uint32_t low = (uint32_t)cursor_varint_at_most(&reader->cursor, SHARE_ALL);
    return (struct spread){low, (uint32_t)cursor_varint_at_most(&reader->cursor, SHARE_ALL)};
}

static void read_rows(struct reader *reader, row_list *rows, bool with_spreads)
{
    READ_LIST(reader, rows, 2);
    FOR_EACH (row, *rows) {
        row->name = read_optional_name(reader);
        row->count = cursor_varint(&reader->cursor);
        if (with_spreads)
            row->spread = read_spread(reader);
    }
}

static void read_fields(struct reader *reader, const struct field *table, uint32_t known,
                        void *owner)
{
    FOR_EACH_FIELD (field, table) {
        if (known & field->known && !field_set(field, owner, cursor_varint(&reader->cursor)))
            cursor_fail(&reader->cursor);
    }
}

static void check_distinct(struct reader *reader, row_list rows)
{
    for (size_t i = 1; i < MIN_OF(rows.length, MOST_ROWS_CHECKED); i++) {
        if (rows.items[i].name && rows_find((row_list){rows.items, i}, rows.items[i].name))
            cursor_fail(&reader->cursor);
    }
}

/* All kinds were numbered in one series: the JVM's five, and then ChakraCore's sixteen. */
static const struct site_kind *read_kind(struct reader *reader)
{
    enum { JVM_KINDS = 5, CHAKRA_KINDS = 16 };
    const struct family *family = reader->header->family;
    bool is_jvm = !strcmp(family->name, "jvm");
    uint64_t kind = cursor_varint(&reader->cursor) - (is_jvm ? 0 : JVM_KINDS);
    if (kind < MIN_OF(family->kinds.length, is_jvm ? JVM_KINDS : CHAKRA_KINDS))
        return &family->kinds.items[kind];
    cursor_fail(&reader->cursor);
    return family->kinds.items;
}

static void read_site(struct reader *reader, struct site *site)
{
    site->kind = read_kind(reader);
    unsigned parts = (unsigned)cursor_little_endian(&reader->cursor, 1);
    site->null_seen = parts & 3;
    site->exception_seen = parts >> 2 & 3;
    site->known = (uint32_t)cursor_varint_at_most(&reader->cursor, 2 * SITE_HAS_FLAGS - 1);
    site->index = cursor_zigzag(&reader->cursor);
    read_fields(reader, site_fields, site->known, site);
    if (site->known & SITE_HAS_SPREAD)
        site->spread = read_spread(reader);
    if (parts & PACKED_OP)
        site->op = read_name(reader);
    if (parts & PACKED_ROWS)
        read_rows(reader, &site->rows, site->known & SITE_HAS_SPREAD);
    if (site->kind->rows == ROWS_TYPES)
        check_distinct(reader, site->rows);
    if (parts & PACKED_TRAPS)
        read_rows(reader, &site->traps, false);
    if (parts & PACKED_CALLEES)
        read_rows(reader, &site->callees, false);
}

static void read_context(struct reader *reader, struct context *context)
{
    context->kind =
        (enum context_kind)cursor_varint_at_most(&reader->cursor, CONTEXT_KIND_COUNT - 1);
    context->bci = cursor_zigzag(&reader->cursor);
    READ_LIST(reader, &context->callers, 2);
    FOR_EACH (frame, context->callers) {
        frame->method = read_name(reader);
        frame->bci = cursor_zigzag(&reader->cursor);
    }
    READ_LIST(reader, &context->entries, 4);
    FOR_EACH (entry, context->entries) {
        entry->type = read_optional_name(reader);
        entry->target = cursor_zigzag(&reader->cursor);
        entry->successor = cursor_zigzag(&reader->cursor);
        entry->count = cursor_varint(&reader->cursor);
    }
}

static void read_method_facts(struct reader *reader, struct profiling_info *info)
{
    *info = (struct profiling_info){.name = read_text(reader)};
    info->occurrence = (uint32_t)cursor_varint_at_most(
        &reader->cursor, reader->header->family->names_repeat ? UINT32_MAX : 0);
    info->runs = cursor_varint(&reader->cursor);
    unsigned states = (unsigned)cursor_little_endian(&reader->cursor, 1);
    info->mature = states & 3;
    info->statically_bound = states >> 2 & 3;
    info->exception_seen = states >> 4 & 3;
    info->wrapped = states & PACKED_WRAPPED;
    info->probabilities_only = states & PACKED_PROBABILITIES_ONLY;
    info->known = (uint32_t)cursor_varint_at_most(&reader->cursor, 2 * INFO_HAS_IR_SIZE - 1);
    read_fields(reader, info_fields, info->known, info);
    if (info->known & INFO_HAS_WORK_RANGE) {
        info->work_range.low = cursor_varint(&reader->cursor);
        info->work_range.high = cursor_varint(&reader->cursor);
    }
    if (info->known & INFO_HAS_DEOPTIMIZATIONS)
        read_rows(reader, &info->deoptimizations, false);
}

static struct error *read_record(struct reader *reader, const struct profiling_info *previous,
                                 struct profiling_info *info)
{
    read_method_facts(reader, info);
    READ_LIST(reader, &info->sites, 4);
    FOR_EACH (site, info->sites)
        read_site(reader, site);
    READ_LIST(reader, &info->contexts, 4);
    FOR_EACH (context, info->contexts)
        read_context(reader, context);
    TRY(status(reader));
    TRY(locate(reader, validate_info(reader->header, info)));
    if (previous && profiling_info_compare(previous, info) >= 0)
        return locate(reader,
                      error_new("the .profb file is damaged: its records are out of order"));
    return NULL;
}

static void read_names(struct reader *reader, name_list *names)
{
    READ_LIST(reader, names, 1);
    FOR_EACH (name, *names)
        *name = read_name(reader);
}

static struct error *read_header(struct reader *reader)
{
    static const char *const family_names[] = {"jvm", "chakra", "chakra-dpl"};
    struct cursor *cursor = &reader->cursor;
    struct profile_header *header = reader->header;
    reader->strings.length = (size_t)cursor_varint_at_most(cursor, cursor_left(cursor)) + 1;
    TRY_ALLOCATE(reader->strings.items =
                     arena_allocate(reader->arena, reader->strings.length, sizeof(char *)));
    for (size_t i = 1; i < reader->strings.length; i++)
        reader->strings.items[i] = read_text(reader);
    uint64_t family = cursor_varint_at_most(cursor, LENGTH_OF(family_names) - 1);
    *header = (struct profile_header){.family = family_named(slice_of(family_names[family]))};
    header->runs = cursor_varint(cursor);
    header->producer.mode = (enum recording_mode)cursor_varint_at_most(cursor, MODE_MIXED);
    header->producer.type_width = (uint32_t)cursor_varint_at_most(cursor, UINT32_MAX);
    uint64_t flags = cursor_varint_at_most(cursor, NAMELESS | HAS_POSITIONS | HAS_THROWN);
    header->nameless = flags & NAMELESS;
    reader->has_positions = flags & HAS_POSITIONS;
    read_names(reader, &header->class_path);
    read_names(reader, &header->known_types);
    read_names(reader, &header->known_methods);
    read_rows(reader, &header->monitors, false);
    if (flags & HAS_THROWN)
        read_rows(reader, &header->thrown, false);
    TRY(status(reader));
    return locate(reader, validate_header(header));
}

static struct error *read_records(struct reader *reader, struct profile *profile)
{
    enum { LEAST_RECORD_BYTES = 8 };
    struct cursor *cursor = &reader->cursor;
    size_t count = (size_t)cursor_varint_at_most(cursor, cursor_left(cursor) / LEAST_RECORD_BYTES);
    struct profiling_info *infos = memory_allocate(count, sizeof *infos), *previous = NULL;
    TRY_ALLOCATE(profile->methods.items = infos);
    profile->methods.capacity = count;
    for (size_t i = 0; i < count; i++) {
        uint64_t position = reader->has_positions ? cursor_varint(cursor) : i;
        if (position >= count || infos[position].name)
            return locate(reader, error_new("the .profb file is damaged: a position is wrong"));
        TRY(read_record(reader, previous, &infos[position]));
        previous = &infos[position];
    }
    profile->methods.length = count;
    if (cursor_left(cursor))
        cursor_fail(cursor);
    return status(reader);
}

struct error *packed_read_version1(const struct packed_file *file, struct profile *profile)
{
    struct slice body = file->sections[PACKED_HEADER].bytes;
    const char *copy = arena_text(&profile->arena, body.start, slice_length(body));
    TRY_ALLOCATE(copy);
    struct reader reader = {file, cursor_over((struct slice){copy, copy + slice_length(body)}),
                            &profile->arena, .header = &profile->header};
    TRY(read_header(&reader));
    TRY(read_records(&reader, profile));
    return profile->header.family->assume_producer(profile);
}
