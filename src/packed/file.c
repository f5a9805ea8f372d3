#include "packed/file.h"

#include "base/hash.h"
#include "packed/numbers.h"

bool packed_recognises(struct slice bytes)
{
    return slice_starts_with(bytes, "\x89PROFB");
}

bool packed_is_current(struct slice bytes)
{
    struct cursor cursor = cursor_over(bytes);
    return slice_equals(cursor_bytes(&cursor, strlen(PACKED_MAGIC)), PACKED_MAGIC) &&
           cursor_little_endian(&cursor, 4) == PACKED_VERSION;
}

struct error *packed_file_locate(const struct packed_file *file, enum packed_tag tag,
                                 const struct cursor *cursor, struct error *cause)
{
    if (!cause)
        return NULL;
    return error_wrap(cause, "%s: byte %zu", file->name,
                      file->sections[tag].offset + cursor_offset(cursor));
}

static struct packed_section take_section(struct cursor *body, uint64_t length)
{
    size_t offset = cursor_offset(body);
    return (struct packed_section){cursor_bytes(body, length), offset};
}

/* Tags rise. A section that is left out is empty, and one from a later release is skipped. */
static struct error *find_sections(struct packed_file *file, struct cursor *body)
{
    for (size_t tag = 0; tag < PACKED_SECTION_COUNT; tag++)
        file->sections[tag] = take_section(body, 0);
    if (file->version == 1)
        file->sections[PACKED_HEADER] = take_section(body, cursor_left(body));
    for (uint64_t least = 0; cursor_left(body);) {
        uint64_t tag = cursor_varint_at_most(body, UINT32_MAX);
        if (tag < least)
            cursor_fail(body);
        struct packed_section section = take_section(body, cursor_varint(body));
        if (tag < PACKED_SECTION_COUNT)
            file->sections[tag] = section;
        least = tag + 1;
    }
    if (body->failed)
        return error_new("%s: byte %zu: the .profb file is damaged", file->name,
                         cursor_offset(body));
    return NULL;
}

struct error *packed_file_open(struct packed_file *file, const char *name, struct slice bytes)
{
    struct cursor cursor = cursor_over(bytes);
    bool has_magic = slice_equals(cursor_bytes(&cursor, strlen(PACKED_MAGIC)), PACKED_MAGIC);
    *file = (struct packed_file){name, .version = (unsigned)cursor_little_endian(&cursor, 4)};
    uint64_t length = cursor_little_endian(&cursor, 8);
    if (has_magic && !cursor.failed && (!file->version || file->version > PACKED_VERSION))
        return error_new("%s: byte 8: this release reads .profb versions 1 to %d; upgrade "
                         "proftools, unless the file is damaged",
                         name, PACKED_VERSION);
    if (!has_magic || length != slice_length(bytes) || cursor_left(&cursor) < PACKED_CHECKSUM_BYTES)
        return error_new("%s: byte %zu: the .profb file is cut off or damaged: its length is wrong",
                         name, slice_length(bytes));
    struct cursor body = cursor_section(&cursor, cursor_left(&cursor) - PACKED_CHECKSUM_BYTES);
    size_t checked = cursor_offset(&cursor);
    if (cursor_little_endian(&cursor, PACKED_CHECKSUM_BYTES) != hash_bytes(bytes.start, checked, 0))
        return error_new("%s: byte %zu: the .profb file is damaged: its checksum is wrong", name,
                         checked);
    return find_sections(file, &body);
}

void packed_put_preamble(struct buffer *out)
{
    put_string(out, PACKED_MAGIC);
    put_little_endian(out, 4, PACKED_VERSION);
    put_little_endian(out, 8, 0); /* room for the length */
}

void packed_put_section_start(struct buffer *out, enum packed_tag tag, size_t length)
{
    if (!length)
        return;
    put_varint(out, tag);
    put_varint(out, length);
}

void packed_seal(struct buffer *out, size_t start)
{
    if (out->failed)
        return;
    uint64_t length = htole64(out->length - start + PACKED_CHECKSUM_BYTES);
    memcpy(out->data + start + PACKED_PREAMBLE_BYTES - sizeof length, &length, sizeof length);
    put_little_endian(out, PACKED_CHECKSUM_BYTES,
                      hash_bytes(out->data + start, out->length - start, 0));
}
