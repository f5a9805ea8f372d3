#include "packed/header.h"

#include "base/escape.h"
#include "base/limits.h"
#include "model/validate.h"
#include "packed/numbers.h"

static void put_text(struct buffer *out, const char *text)
{
    put_bytes(out, text, strlen(text) + 1);
}

static void put_texts(struct buffer *out, name_list texts)
{
    put_varint(out, texts.length);
    FOR_EACH (text, texts)
        put_text(out, *text);
}

static void put_rows(struct buffer *out, row_list rows)
{
    put_varint(out, rows.length);
    FOR_EACH (row, rows) {
        put_text(out, row->name);
        put_varint(out, row->count);
    }
}

void packed_put_header(struct buffer *out, const struct profile_header *header, size_t record_count)
{
    put_text(out, header->family->name);
    put_varint(out, record_count);
    put_varint(out, header->runs);
    put_varint(out, header->nameless);
    put_varint(out, header->producer.mode);
    put_varint(out, header->producer.type_width);
    put_varint(out, PRODUCER_LIST_COUNT);
    for (size_t i = 0; i < PRODUCER_LIST_COUNT; i++)
        put_texts(out, producer_get(&header->producer, &producer_lists[i]));
    put_texts(out, header->class_path);
    put_rows(out, header->monitors);
    put_rows(out, header->thrown);
    put_varint(out, header->sections.length);
    FOR_EACH (entry, header->sections) {
        put_text(out, entry->tag);
        put_zigzag(out, entry->index);
        put_text(out, entry->key);
        put_text(out, entry->name ? entry->name : "");
        put_varint(out, entry->count);
    }
}

/* Like the cursor's own reads, these give nothing after a fault. */
struct header_reader {
    struct cursor cursor;
    struct arena *arena;
    bool out_of_memory;
};

static void *require_memory(struct header_reader *reader, void *allocation)
{
    if (!allocation) {
        reader->out_of_memory = true;
        cursor_fail(&reader->cursor);
    }
    return allocation;
}

static const char *read_text(struct header_reader *reader)
{
    struct slice text = cursor_c_string(&reader->cursor);
    if (slice_length(text) > LIMIT_NAME_BYTES || !is_valid_text(text))
        cursor_fail(&reader->cursor);
    if (reader->cursor.failed)
        return "";
    const char *copy =
        require_memory(reader, arena_text(reader->arena, text.start, slice_length(text)));
    return copy ? copy : "";
}

static void *read_list(struct header_reader *reader, size_t *length, size_t size)
{
    size_t count = (size_t)cursor_varint_at_most(&reader->cursor, cursor_left(&reader->cursor));
    void *items = count ? require_memory(reader, arena_allocate(reader->arena, count, size)) : NULL;
    *length = items ? count : 0;
    return items;
}

#define READ_LIST(reader, list)                                                                    \
    ((list)->items = read_list(reader, &(list)->length, sizeof *(list)->items))

static void read_texts(struct header_reader *reader, name_list *texts)
{
    READ_LIST(reader, texts);
    FOR_EACH (text, *texts)
        *text = read_text(reader);
}

static void read_rows(struct header_reader *reader, row_list *rows)
{
    READ_LIST(reader, rows);
    FOR_EACH (row, *rows) {
        row->name = read_text(reader);
        row->count = cursor_varint(&reader->cursor);
    }
}

static void read_producer(struct header_reader *reader, struct producer *producer)
{
    producer->mode = (enum recording_mode)cursor_varint_at_most(&reader->cursor, MODE_MIXED);
    producer->type_width = (uint32_t)cursor_varint_at_most(&reader->cursor, UINT32_MAX);
    uint64_t lists = cursor_varint_at_most(&reader->cursor, PRODUCER_LIST_COUNT);
    for (size_t i = 0; i < lists; i++)
        read_texts(reader, producer_member(producer, &producer_lists[i]));
}

static void read_sections(struct header_reader *reader, section_list *sections)
{
    READ_LIST(reader, sections);
    FOR_EACH (entry, *sections) {
        entry->tag = read_text(reader);
        entry->index = cursor_zigzag(&reader->cursor);
        entry->key = read_text(reader);
        const char *name = read_text(reader);
        entry->name = *name ? name : NULL;
        entry->count = cursor_varint(&reader->cursor);
    }
}

struct error *packed_read_header(const struct packed_file *file, struct arena *arena,
                                 struct profile_header *header, size_t *record_count)
{
    struct header_reader reader = {packed_file_cursor(file, PACKED_HEADER), arena, false};
    struct cursor *cursor = &reader.cursor;
    const char *family = read_text(&reader);
    *header = (struct profile_header){.family = family_named(slice_of(family))};
    if (!header->family && !cursor->failed)
        return packed_file_locate(
            file, PACKED_HEADER, cursor,
            error_new("this release does not know the family '%.100s'; upgrade proftools", family));
    size_t most_records = slice_length(file->sections[PACKED_NAMES].bytes) / PACKED_NAME_BYTES;
    *record_count = (size_t)cursor_varint_at_most(cursor, most_records);
    header->runs = cursor_varint(cursor);
    header->nameless = cursor_varint_at_most(cursor, 1);
    read_producer(&reader, &header->producer);
    read_texts(&reader, &header->class_path);
    read_rows(&reader, &header->monitors);
    read_rows(&reader, &header->thrown);
    read_sections(&reader, &header->sections);
    if (cursor_left(cursor))
        cursor_fail(cursor);
    TRY_ALLOCATE(!reader.out_of_memory);
    TRY(packed_file_status(file, PACKED_HEADER, cursor));
    return packed_file_locate(file, PACKED_HEADER, cursor, validate_header(header));
}
