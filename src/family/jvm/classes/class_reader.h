/* The outline of a class file: constants, methods and attributes (JVM specification, chapter 4). */
#pragma once

#include "base/cursor.h"
#include "base/error.h"
#include "base/memory.h"

enum constant_tag {
    CONSTANT_UTF8 = 1,
    CONSTANT_LONG = 5,
    CONSTANT_DOUBLE = 6,
    CONSTANT_CLASS = 7,
    CONSTANT_FIELD = 9,
    CONSTANT_METHOD = 10,
    CONSTANT_INTERFACE_METHOD = 11,
    CONSTANT_NAME_AND_TYPE = 12,
    CONSTANT_METHOD_HANDLE = 15,
    CONSTANT_INVOKE_DYNAMIC = 18,
    CONSTANT_LAST = 20
};

enum access_flag {
    ACCESS_PUBLIC = 0x1,
    ACCESS_PRIVATE = 0x2,
    ACCESS_PROTECTED = 0x4,
    ACCESS_STATIC = 0x8,
    ACCESS_FINAL = 0x10,
    ACCESS_SYNCHRONIZED = 0x20,
    ACCESS_VOLATILE = 0x40,
    ACCESS_NATIVE = 0x100,
    ACCESS_INTERFACE = 0x200,
    ACCESS_ABSTRACT = 0x400
};

struct constant {
    uint8_t tag;
    struct slice bytes;
};

struct field_name {
    struct slice name;
    bool is_volatile;
};

/* Starts as {0}. */
struct class_reader {
    struct cursor cursor; /* after the last method, at the attributes of the class */
    VECTOR(struct constant) pool;
    VECTOR(struct field_name) fields;
    uint32_t major_version, access, methods_left;
    struct slice name; /* with slashes */
};

struct class_member {
    uint32_t access;
    struct slice name, descriptor;
    struct cursor attributes; /* at their count */
};

static inline uint32_t read_u16(struct cursor *cursor)
{
    return (uint32_t)cursor_big_endian(cursor, 2);
}

/* Reads up to the first method. Most damage only fails the cursor: see class_reader_status(). */
MUST_CHECK struct error *class_reader_init(struct class_reader *reader, struct slice bytes);
void class_reader_deinit(struct class_reader *reader);

bool class_reader_next_method(struct class_reader *reader, struct class_member *method);

/* An error if what was read so far is damaged. */
MUST_CHECK struct error *class_reader_status(const struct class_reader *reader);

/* Empty unless the constant has that tag. */
struct slice constant_at(const struct class_reader *reader, uint32_t index, enum constant_tag tag);

/*
 * A field, a method, or the call of an invokedynamic. For any other constant the names are empty.
 */
struct member_reference {
    uint32_t owner; /* the constant of its class, or the number of its bootstrap method */
    struct slice name, descriptor;
};

struct member_reference member_at(const struct class_reader *reader, uint32_t index);

/* The name in a constant for a class, with slashes. */
struct slice class_name_at(const struct class_reader *reader, uint32_t index);

/* Consumes one of the `left` attributes at the cursor. */
bool next_attribute(const struct class_reader *reader, struct cursor *cursor, uint32_t *left,
                    struct slice *name, struct cursor *body);

/* The attribute of that name, after all of them have been consumed. Failed if there is none. */
struct cursor take_attribute(const struct class_reader *reader, struct cursor *cursor,
                             const char *wanted);
