#include "family/jvm/classes/class_reader.h"

static struct error *read_pool(struct class_reader *reader)
{
    static const uint8_t sizes[CONSTANT_LAST + 1] = {0, 0, 0, 4, 4, 8, 8, 2, 2, 4, 4,
                                                     4, 4, 0, 0, 3, 2, 4, 4, 2, 2};
    struct cursor *cursor = &reader->cursor;
    const struct constant unused = {0, cursor_bytes(cursor, 0)};
    TRY_ALLOCATE(VECTOR_PUSH(&reader->pool, unused));
    for (uint32_t count = read_u16(cursor); reader->pool.length < count && !cursor->failed;) {
        uint8_t tag = (uint8_t)cursor_big_endian(cursor, 1);
        if (tag > CONSTANT_LAST || (tag != CONSTANT_UTF8 && !sizes[tag])) {
            cursor_fail(cursor);
            break;
        }
        struct constant constant = {
            tag, cursor_bytes(cursor, tag == CONSTANT_UTF8 ? read_u16(cursor) : sizes[tag])};
        bool takes_two_slots = tag == CONSTANT_LONG || tag == CONSTANT_DOUBLE;
        TRY_ALLOCATE(VECTOR_PUSH(&reader->pool, constant) &&
                     (!takes_two_slots || VECTOR_PUSH(&reader->pool, unused)));
    }
    return NULL;
}

struct slice constant_at(const struct class_reader *reader, uint32_t index, enum constant_tag tag)
{
    bool fits = index < reader->pool.length && reader->pool.items[index].tag == tag;
    return fits ? reader->pool.items[index].bytes : slice_of("");
}

struct member_reference member_at(const struct class_reader *reader, uint32_t index)
{
    unsigned tag = index < reader->pool.length ? reader->pool.items[index].tag : 0;
    bool is_member =
        tag == CONSTANT_FIELD || tag == CONSTANT_INTERFACE_METHOD || tag == CONSTANT_INVOKE_DYNAMIC;
    struct cursor reference =
        cursor_over(constant_at(reader, index, is_member ? tag : CONSTANT_METHOD));
    struct member_reference member = {.owner = read_u16(&reference)};
    struct cursor names =
        cursor_over(constant_at(reader, read_u16(&reference), CONSTANT_NAME_AND_TYPE));
    member.name = constant_at(reader, read_u16(&names), CONSTANT_UTF8);
    member.descriptor = constant_at(reader, read_u16(&names), CONSTANT_UTF8);
    return member;
}

struct slice class_name_at(const struct class_reader *reader, uint32_t index)
{
    struct cursor class = cursor_over(constant_at(reader, index, CONSTANT_CLASS));
    return constant_at(reader, read_u16(&class), CONSTANT_UTF8);
}

bool next_attribute(const struct class_reader *reader, struct cursor *cursor, uint32_t *left,
                    struct slice *name, struct cursor *body)
{
    if (!*left || cursor->failed)
        return false;
    --*left;
    *name = constant_at(reader, read_u16(cursor), CONSTANT_UTF8);
    *body = cursor_section(cursor, cursor_big_endian(cursor, 4));
    return !cursor->failed;
}

struct cursor take_attribute(const struct class_reader *reader, struct cursor *cursor,
                             const char *wanted)
{
    struct cursor found = cursor_section(cursor, 0), body;
    struct slice name;
    found.failed = true;
    for (uint32_t left = read_u16(cursor); next_attribute(reader, cursor, &left, &name, &body);) {
        if (slice_equals(name, wanted))
            found = body;
    }
    return found;
}

static void read_member(struct class_reader *reader, struct class_member *member)
{
    struct cursor *cursor = &reader->cursor;
    member->access = read_u16(cursor);
    member->name = constant_at(reader, read_u16(cursor), CONSTANT_UTF8);
    member->descriptor = constant_at(reader, read_u16(cursor), CONSTANT_UTF8);
    member->attributes = *cursor;
    for (uint32_t left = read_u16(cursor); left && !cursor->failed; left--) {
        read_u16(cursor);
        cursor_bytes(cursor, cursor_big_endian(cursor, 4));
    }
}

struct error *class_reader_init(struct class_reader *reader, struct slice bytes)
{
    struct cursor *cursor = &reader->cursor;
    struct class_member field;
    *cursor = cursor_over(bytes);
    uint64_t magic_and_version = cursor_big_endian(cursor, 8);
    if (magic_and_version >> 32 != 0xcafebabe)
        return error_new("byte 0: this is not a class file");
    reader->major_version = (uint16_t)magic_and_version;
    TRY(read_pool(reader));
    reader->access = read_u16(cursor);
    reader->name = class_name_at(reader, read_u16(cursor));
    read_u16(cursor);                                     /* the superclass */
    cursor_bytes(cursor, (uint64_t)read_u16(cursor) * 2); /* the interfaces */
    for (uint32_t left = read_u16(cursor); left && !cursor->failed; left--) {
        read_member(reader, &field);
        TRY_ALLOCATE(
            VECTOR_PUSH(&reader->fields,
                        (struct field_name){field.name, (field.access & ACCESS_VOLATILE) != 0}));
    }
    reader->methods_left = read_u16(cursor);
    return NULL;
}

void class_reader_deinit(struct class_reader *reader)
{
    vector_release(&reader->pool);
    vector_release(&reader->fields);
}

bool class_reader_next_method(struct class_reader *reader, struct class_member *method)
{
    if (!reader->methods_left)
        return false;
    reader->methods_left--;
    read_member(reader, method);
    return !reader->cursor.failed;
}

struct error *class_reader_status(const struct class_reader *reader)
{
    if (!reader->cursor.failed)
        return NULL;
    return error_new("byte %zu: the class file is damaged or cut off",
                     cursor_offset(&reader->cursor));
}
