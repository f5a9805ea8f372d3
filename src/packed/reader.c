#include "packed/reader.h"

#include "base/escape.h"
#include "base/hash.h"
#include "base/limits.h"
#include "model/fields.h"
#include "model/validate.h"
#include "packed/layout.h"

/* A repeated name beyond these is harmless, and looking for one would take quadratic time. */
enum { MOST_ROWS_CHECKED = 32 };

bool packed_recognises(struct slice bytes)
{
    return slice_starts_with(bytes, "\x89PROFB");
}

bool packed_is_current(struct slice bytes)
{
    return slice_starts_with(bytes, PACKED_MAGIC "\2");
}

/* Like the cursor's own reads, these give nothing after a fault, and status() then reports it. */

static struct error *locate(const struct packed_reader *reader, struct error *cause)
{
    return cause ? error_wrap(cause, "%s: byte %zu", reader->name, cursor_offset(&reader->cursor))
                 : NULL;
}

static struct error *status(const struct packed_reader *reader)
{
    TRY_ALLOCATE(!reader->out_of_memory);
    return reader->cursor.failed ? locate(reader, error_new("the .profb file is damaged")) : NULL;
}

static inline uint64_t read_at_most(struct packed_reader *reader, uint64_t most)
{
    uint64_t value = cursor_varint(&reader->cursor);
    if (value <= most)
        return value;
    cursor_fail(&reader->cursor);
    return 0;
}

static inline int32_t read_zigzag(struct packed_reader *reader)
{
    uint32_t value = (uint32_t)read_at_most(reader, UINT32_MAX);
    return (int32_t)(value >> 1 ^ -(value & 1));
}

static const char *read_text(struct packed_reader *reader)
{
    struct slice text = cursor_c_string(&reader->cursor);
    if (slice_length(text) > LIMIT_NAME_BYTES || !is_valid_text(text))
        cursor_fail(&reader->cursor);
    return reader->cursor.failed ? "" : text.start;
}

static inline const char *read_optional_name(struct packed_reader *reader)
{
    return reader->strings.items[read_at_most(reader, reader->strings.length - 1)];
}

static const char *read_name(struct packed_reader *reader)
{
    const char *name = read_optional_name(reader);
    if (!name)
        cursor_fail(&reader->cursor);
    return name ? name : "";
}

/*
 * Reads a length, and allocates for that many items, each of which takes `least_bytes` in the file.
 */
static void *read_list(struct packed_reader *reader, size_t *length, size_t size,
                       size_t least_bytes)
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

static inline struct spread read_spread(struct packed_reader *reader)
{
    uint32_t low = (uint32_t)read_at_most(reader, SHARE_ALL);
    return (struct spread){low, (uint32_t)read_at_most(reader, SHARE_ALL)};
}

static struct moments read_moments(struct packed_reader *reader)
{
    uint64_t sum = reader->version > 1 ? cursor_varint(&reader->cursor) : 0;
    return (struct moments){sum, reader->version > 1 ? cursor_varint(&reader->cursor) : 0};
}

static void read_sections(struct packed_reader *reader, section_list *sections)
{
    if (reader->version > 1)
        READ_LIST(reader, sections, 5);
    FOR_EACH (entry, *sections) {
        entry->tag = read_name(reader);
        entry->key = read_name(reader);
        entry->name = read_optional_name(reader);
        entry->index = read_zigzag(reader);
        entry->count = cursor_varint(&reader->cursor);
    }
}

static void read_rows(struct packed_reader *reader, row_list *rows, bool with_spreads)
{
    READ_LIST(reader, rows, 2);
    FOR_EACH (row, *rows) {
        row->name = read_optional_name(reader);
        row->count = cursor_varint(&reader->cursor);
        if (with_spreads) {
            row->spread = read_spread(reader);
            row->moments = read_moments(reader);
        }
    }
}

static inline void read_field(struct packed_reader *reader, const struct field *field, void *owner)
{
    if (!field_set(field, owner, cursor_varint(&reader->cursor)))
        cursor_fail(&reader->cursor);
}

static void check_distinct(struct packed_reader *reader, row_list rows)
{
    for (size_t i = 1; i < MIN_OF(rows.length, MOST_ROWS_CHECKED); i++) {
        if (rows.items[i].name && rows_find((row_list){rows.items, i}, rows.items[i].name))
            cursor_fail(&reader->cursor);
    }
}

static void read_site(struct packed_reader *reader, struct site *site)
{
    const struct family *family = reader->header.family;
    /* Version 1 numbered all kinds in one series: the first family's, and then the others'. */
    uint64_t kind = cursor_varint(&reader->cursor) -
                    (reader->version == 1 && family != families[0] ? families[0]->kinds.length : 0);
    if (kind >= family->kinds.length)
        cursor_fail(&reader->cursor);
    site->kind = &family->kinds.items[kind < family->kinds.length ? kind : 0];
    unsigned parts = (unsigned)cursor_little_endian(&reader->cursor, 1);
    site->null_seen = parts & 3;
    site->exception_seen = parts >> 2 & 3;
    site->known = (uint32_t)read_at_most(reader, 2 * SITE_HAS_LINE - 1);
    site->index = read_zigzag(reader);
    if (site->known & SITE_HAS_COUNT) /* nearly every site has only these two */
        site->count = cursor_varint(&reader->cursor);
    if (site->known & SITE_HAS_TAKEN)
        site->taken = cursor_varint(&reader->cursor);
    unsigned left = site->known & ~(unsigned)(SITE_HAS_SPREAD | SITE_HAS_COUNT | SITE_HAS_TAKEN);
    for (const struct field *field = site_fields + 2; left; left &= ~(unsigned)field++->known) {
        if (left & field->known)
            read_field(reader, field, site);
    }
    if (site->known & SITE_HAS_SPREAD) {
        site->spread = read_spread(reader);
        site->moments = read_moments(reader);
        site->moment_runs = reader->version > 1 ? cursor_varint(&reader->cursor) : 0;
    }
    if (parts & PACKED_OP)
        site->op = read_name(reader);
    if (parts & PACKED_ROWS)
        read_rows(reader, &site->rows, site->known & SITE_HAS_SPREAD);
    if (site->kind->rows == ROWS_TYPES && site->rows.length > 1)
        check_distinct(reader, site->rows);
    if (parts & PACKED_TRAPS)
        read_rows(reader, &site->traps, false);
    if (parts & PACKED_CALLEES)
        read_rows(reader, &site->callees, false);
}

static void read_context(struct packed_reader *reader, struct context *context)
{
    context->kind = (enum context_kind)read_at_most(reader, CONTEXT_KIND_COUNT - 1);
    context->bci = read_zigzag(reader);
    READ_LIST(reader, &context->callers, 2);
    FOR_EACH (frame, context->callers) {
        frame->method = read_name(reader);
        frame->bci = read_zigzag(reader);
    }
    READ_LIST(reader, &context->entries, 4);
    FOR_EACH (entry, context->entries) {
        entry->type = read_optional_name(reader);
        entry->target = read_zigzag(reader);
        entry->successor = read_zigzag(reader);
        entry->count = cursor_varint(&reader->cursor);
    }
}

static void read_method_facts(struct packed_reader *reader, struct profiling_info *info)
{
    *info = (struct profiling_info){.name = read_text(reader)};
    info->occurrence =
        (uint32_t)read_at_most(reader, reader->header.family->names_repeat ? UINT32_MAX : 0);
    info->runs = cursor_varint(&reader->cursor);
    unsigned states = (unsigned)cursor_little_endian(&reader->cursor, 1);
    info->mature = states & 3;
    info->statically_bound = states >> 2 & 3;
    info->exception_seen = states >> 4 & 3;
    info->wrapped = states & PACKED_WRAPPED;
    info->probabilities_only = states & PACKED_PROBABILITIES_ONLY;
    info->known = (uint32_t)read_at_most(reader, 2 * INFO_HAS_LINE - 1);
    FOR_EACH_FIELD (field, info_fields) {
        if (info->known & field->known)
            read_field(reader, field, info);
    }
    if (info->known & INFO_HAS_WORK_RANGE) {
        info->work_range.low = cursor_varint(&reader->cursor);
        info->work_range.high = cursor_varint(&reader->cursor);
    }
    if (info->known & INFO_HAS_DEOPTIMIZATIONS)
        read_rows(reader, &info->deoptimizations, false);
}

struct error *packed_reader_next(struct packed_reader *reader, struct arena *arena,
                                 const struct profiling_info *previous, struct profiling_info *info)
{
    reader->arena = arena;
    if (reader->has_positions)
        reader->position = cursor_varint(&reader->cursor);
    read_method_facts(reader, info);
    READ_LIST(reader, &info->sites, 4);
    FOR_EACH (site, info->sites)
        read_site(reader, site);
    READ_LIST(reader, &info->contexts, 4);
    FOR_EACH (context, info->contexts)
        read_context(reader, context);
    read_sections(reader, &info->sections);
    if (!--reader->records_left && cursor_left(&reader->cursor))
        cursor_fail(&reader->cursor);
    TRY(status(reader));
    TRY(locate(reader, validate_info(&reader->header, info)));
    if (previous && profiling_info_compare(previous, info) >= 0)
        return locate(reader,
                      error_new("the .profb file is damaged: its records are out of order"));
    return NULL;
}

static struct error *check_frame(struct packed_reader *reader, struct slice bytes)
{
    struct cursor *cursor = &reader->cursor;
    *cursor = cursor_over(bytes);
    bool has_magic = slice_equals(cursor_bytes(cursor, strlen(PACKED_MAGIC)), PACKED_MAGIC);
    uint64_t version = cursor_little_endian(cursor, 4), length = cursor_little_endian(cursor, 8);
    reader->version = version;
    if (has_magic && !cursor->failed && (!version || version > PACKED_VERSION))
        return error_new(
            "%s: byte 8: this release reads .profb versions 1 to %d only; upgrade proftools, "
            "unless the file is damaged",
            reader->name, PACKED_VERSION);
    if (!has_magic || length != slice_length(bytes) || cursor_left(cursor) < PACKED_CHECKSUM_BYTES)
        return error_new("%s: byte %zu: the .profb file is cut off or damaged: its length is wrong",
                         reader->name, slice_length(bytes));
    struct cursor body = cursor_section(cursor, cursor_left(cursor) - PACKED_CHECKSUM_BYTES);
    size_t checked = cursor_offset(cursor);
    if (cursor_little_endian(cursor, PACKED_CHECKSUM_BYTES) != hash_bytes(bytes.start, checked, 0))
        return error_new("%s: byte %zu: the .profb file is damaged: its checksum is wrong",
                         reader->name, checked);
    *cursor = body;
    return NULL;
}

static void read_names(struct packed_reader *reader, name_list *names)
{
    READ_LIST(reader, names, 1);
    FOR_EACH (name, *names)
        *name = read_name(reader);
}

struct error *packed_reader_open(struct packed_reader *reader, const char *name, struct slice bytes,
                                 struct arena *arena)
{
    *reader = (struct packed_reader){.name = name, .arena = arena};
    TRY(check_frame(reader, bytes));
    reader->strings.length = (size_t)read_at_most(reader, cursor_left(&reader->cursor)) + 1;
    TRY_ALLOCATE(reader->strings.items =
                     arena_allocate(arena, reader->strings.length, sizeof(char *)));
    for (size_t i = 1; i < reader->strings.length; i++)
        reader->strings.items[i] = read_text(reader);
    struct profile_header *header = &reader->header;
    enum { LAST_FAMILY = 2 };
    header->family = families[read_at_most(reader, LAST_FAMILY)];
    header->runs = cursor_varint(&reader->cursor);
    header->producer.mode = (enum recording_mode)read_at_most(reader, MODE_MIXED);
    header->producer.type_width = (uint32_t)read_at_most(reader, UINT32_MAX);
    uint64_t flags =
        read_at_most(reader, PACKED_NAMELESS | PACKED_HAS_POSITIONS | PACKED_HAS_THROWN);
    header->nameless = flags & PACKED_NAMELESS;
    reader->has_positions = flags & PACKED_HAS_POSITIONS;
    read_names(reader, &header->class_path);
    read_names(reader, &header->known_types);
    read_names(reader, &header->known_methods);
    read_rows(reader, &header->monitors, false);
    if (flags & PACKED_HAS_THROWN)
        read_rows(reader, &header->thrown, false);
    for (size_t i = 0; reader->version > 1 && i < PRODUCER_LIST_COUNT; i++)
        read_names(reader, producer_member(&header->producer, &producer_lists[i]));
    read_sections(reader, &header->sections);
    reader->records_left = cursor_varint(&reader->cursor);
    enum { LEAST_RECORD_BYTES = 8 };
    cursor_expect(&reader->cursor, reader->records_left, LEAST_RECORD_BYTES);
    TRY(status(reader));
    return locate(reader, validate_header(header));
}

struct error *packed_read_all(const char *name, struct slice bytes, struct profile *profile)
{
    struct packed_reader reader;
    TRY(packed_reader_open(&reader, name, bytes, &profile->arena));
    profile->header = reader.header;
    size_t count = (size_t)reader.records_left;
    struct profiling_info *infos = memory_allocate(count, sizeof *infos), *previous = NULL;
    TRY_ALLOCATE(profile->methods.items = infos);
    profile->methods.capacity = count;
    for (size_t i = 0; i < count; i++) {
        struct profiling_info info;
        TRY(packed_reader_next(&reader, &profile->arena, previous, &info));
        uint64_t position = reader.has_positions ? reader.position : i;
        if (position >= count || infos[position].name)
            return locate(&reader, error_new("the .profb file is damaged: a position is wrong"));
        previous = &infos[position];
        *previous = info;
    }
    profile->methods.length = count;
    return reader.version > 1 ? NULL : profile->header.family->assume_producer(profile);
}
