#include "packed/string_list.h"

#include "base/escape.h"
#include "base/limits.h"
#include "packed/numbers.h"

/* So that a small file cannot spell out a huge list. */
enum { MOST_SHARED_BYTES = 255 };

void string_writer_deinit(struct string_writer *writer)
{
    buffer_deinit(&writer->lengths);
    buffer_deinit(&writer->text);
    buffer_deinit(&writer->last);
}

static size_t shared_bytes(const char *a, const char *b, size_t most)
{
    size_t shared = 0;
    while (shared + sizeof(uint64_t) <= most && !memcmp(a + shared, b + shared, sizeof(uint64_t)))
        shared += sizeof(uint64_t);
    while (shared < most && a[shared] == b[shared])
        shared++;
    return shared;
}

void string_writer_add(struct string_writer *writer, const char *string, size_t length)
{
    size_t most = MIN_OF(MIN_OF(length, writer->last.length), MOST_SHARED_BYTES);
    size_t shared = shared_bytes(writer->last.data, string, most);
    put_char(&writer->lengths, (char)shared);
    put_varint(&writer->lengths, length - shared);
    put_bytes(&writer->text, string + shared, length - shared);
    writer->last.length = shared;
    put_bytes(&writer->last, string + shared, length - shared);
    writer->count++;
    writer->whole_bytes += length;
}

void string_writer_finish(struct string_writer *writer, struct buffer *out)
{
    if (!writer->count)
        return;
    put_varint(out, writer->count);
    put_varint(out, writer->whole_bytes);
    put_with_length(out, &writer->lengths);
    put_bytes(out, writer->text.data, writer->text.length);
    out->failed |= writer->text.failed || writer->last.failed;
}

void string_list_write(struct buffer *out, name_list sorted)
{
    CLEANUP(string_writer_deinit) struct string_writer writer = {0};
    FOR_EACH (string, sorted)
        string_writer_add(&writer, *string, strlen(*string));
    string_writer_finish(&writer, out);
}

struct error *string_reader_open(struct string_reader *reader, const struct packed_file *file,
                                 enum packed_tag tag)
{
    enum { LEAST_LENGTHS_BYTES = 2 };
    *reader = (struct string_reader){file, tag, .text = packed_file_cursor(file, tag)};
    struct cursor *text = &reader->text;
    if (!cursor_left(text))
        return NULL;
    size_t bytes = cursor_left(text);
    reader->left = (size_t)cursor_varint_at_most(text, bytes / LEAST_LENGTHS_BYTES);
    uint64_t most = MIN_OF(bytes + (uint64_t)reader->left * MOST_SHARED_BYTES, LIMIT_INPUT_BYTES);
    reader->whole_bytes = (size_t)cursor_varint_at_most(text, most);
    reader->lengths = cursor_section(text, cursor_varint(text));
    if (!reader->left)
        cursor_fail(text);
    struct cursor rest = *text;
    reader->is_ascii = is_ascii_text(cursor_bytes(&rest, cursor_left(&rest)));
    return packed_file_status(file, tag, text);
}

void string_reader_deinit(struct string_reader *reader)
{
    buffer_deinit(&reader->current);
}

static bool sorts_after(struct slice text, const char *before, size_t before_length)
{
    if (slice_is_empty(text) || !before_length)
        return !slice_is_empty(text);
    if (*text.start != *before) /* nearly always, since equal bytes would have been shared */
        return (uint8_t)*text.start > (uint8_t)*before;
    int order = memcmp(text.start, before, MIN_OF(slice_length(text), before_length));
    return order ? order > 0 : slice_length(text) > before_length;
}

struct error *string_reader_next(struct string_reader *reader)
{
    struct buffer *current = &reader->current;
    bool is_first = !current->data;
    size_t shared = (size_t)cursor_little_endian(&reader->lengths, 1);
    struct slice rest = cursor_bytes(&reader->text, cursor_varint(&reader->lengths));
    size_t length = shared + slice_length(rest);
    TRY_ALLOCATE(buffer_reserve(current, slice_length(rest)));
    if (shared > current->length || length > MIN_OF(reader->whole_bytes, LIMIT_NAME_BYTES) ||
        (!is_first && !sorts_after(rest, current->data + shared, current->length - shared)))
        cursor_fail(&reader->lengths);
    TRY(packed_file_status(reader->file, reader->tag, &reader->lengths));
    memcpy(current->data + shared, rest.start, slice_length(rest));
    current->data[current->length = length] = '\0';
    reader->whole_bytes -= length;
    reader->left--;
    if ((!reader->is_ascii && !is_valid_text(buffer_slice(current))) ||
        (!reader->left && (cursor_left(&reader->text) || cursor_left(&reader->lengths))))
        cursor_fail(&reader->text);
    return packed_file_status(reader->file, reader->tag, &reader->text);
}

struct error *string_list_check(const struct packed_file *file, enum packed_tag tag)
{
    CLEANUP(string_reader_deinit) struct string_reader reader = {0};
    TRY(string_reader_open(&reader, file, tag));
    while (reader.left)
        TRY(string_reader_next(&reader));
    return NULL;
}

struct error *string_list_read(const struct packed_file *file, enum packed_tag tag,
                               struct arena *arena, name_list *list)
{
    CLEANUP(string_reader_deinit) struct string_reader reader = {0};
    *list = (name_list){0};
    TRY(string_reader_open(&reader, file, tag));
    if (!reader.left)
        return NULL;
    list->items = arena_reserve(arena, reader.left, sizeof *list->items);
    char *next = arena_reserve(arena, reader.whole_bytes + reader.left * (sizeof(uint32_t) + 1), 1);
    TRY_ALLOCATE(list->items && next);
    for (uint32_t number = 0; reader.left; number++) {
        TRY(string_reader_next(&reader));
        list->items[list->length++] = next = mempcpy(next, &number, sizeof number);
        next = mempcpy(next, reader.current.data, reader.current.length + 1);
    }
    return NULL;
}
