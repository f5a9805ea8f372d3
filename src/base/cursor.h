/*
 * The bounds-checked reader under every binary parser. A read past the end gives 0 and marks the
 * cursor as failed, so a parser may read a whole structure and check once.
 */
#pragma once

#include "base/slice.h"

#include <endian.h>

struct cursor {
    const uint8_t *origin, *next, *end;
    bool failed; /* nothing moves after this, so the offset is where the read failed */
};

static inline struct cursor cursor_over(struct slice bytes)
{
    const uint8_t *start = (const uint8_t *)bytes.start;
    return (struct cursor){start, start, (const uint8_t *)bytes.end, false};
}

static inline size_t cursor_offset(const struct cursor *cursor)
{
    return (size_t)(cursor->next - cursor->origin);
}

static inline size_t cursor_left(const struct cursor *cursor)
{
    return (size_t)(cursor->end - cursor->next);
}

static inline void cursor_fail(struct cursor *cursor)
{
    cursor->failed = true;
    cursor->end = cursor->next;
}

/* Fails unless `count` items of `size` bytes are left. Ask before allocating for a stored count. */
static inline bool cursor_expect(struct cursor *cursor, uint64_t count, size_t size)
{
    if (saturating_multiply(count, size) > cursor_left(cursor))
        cursor_fail(cursor);
    return !cursor->failed;
}

/* Empty on failure. */
static inline struct slice cursor_bytes(struct cursor *cursor, uint64_t length)
{
    const char *start = (const char *)cursor->next;
    if (cursor_expect(cursor, length, 1))
        cursor->next += length;
    return (struct slice){start, (const char *)cursor->next};
}

/* A cursor over the next `length` bytes, whose offsets still count from the start of the file. */
static inline struct cursor cursor_section(struct cursor *cursor, uint64_t length)
{
    struct cursor section = cursor_over(cursor_bytes(cursor, length));
    section.origin = cursor->origin;
    section.failed = cursor->failed;
    return section;
}

/* Unsigned integers of 1 to 8 bytes. */

static inline uint64_t cursor_little_endian(struct cursor *cursor, unsigned size)
{
    uint64_t value = 0;
    if (size > cursor_left(cursor)) {
        cursor_fail(cursor);
        return 0;
    }
    const uint8_t *start = cursor->next;
    cursor->next += size;
    if (__builtin_constant_p(size)) {
        memcpy(&value, start, size);
        return le64toh(value);
    }
    if (cursor_offset(cursor) >= sizeof value) { /* one load, of the eight bytes that end with it */
        memcpy(&value, cursor->next - sizeof value, sizeof value);
        return le64toh(value) >> (64 - 8 * size);
    }
    for (unsigned i = 0; i < size; i++)
        value |= (uint64_t)start[i] << 8 * i;
    return value;
}

/* `count` such integers, of one size. */
static inline void cursor_vector(struct cursor *cursor, unsigned size, uint64_t *values,
                                 size_t count)
{
    size_t i = 0;
    if (cursor_offset(cursor) >= sizeof *values && cursor_expect(cursor, count, size)) {
        const uint8_t *next = cursor->next;
        for (uint64_t value; i < count; i++) { /* each from the eight bytes that end with it */
            memcpy(&value, (next += size) - sizeof value, sizeof value);
            values[i] = le64toh(value) >> (64 - 8 * size);
        }
        cursor->next = next;
    }
    for (; i < count; i++)
        values[i] = cursor_little_endian(cursor, size);
}

static inline uint64_t cursor_big_endian(struct cursor *cursor, unsigned size)
{
    return __builtin_bswap64(cursor_little_endian(cursor, size)) >> (64 - 8 * size);
}

/* Unsigned LEB128. */
static inline uint64_t cursor_varint(struct cursor *cursor)
{
    const uint8_t *next = cursor->next, *end = cursor->end;
    if (next < end && *next < 0x80) {
        cursor->next = next + 1;
        return *next;
    }
    uint64_t value = 0;
    for (unsigned shift = 0; next < end && (shift < 63 || *next <= 1); shift += 7) {
        value |= (uint64_t)(*next & 0x7f) << shift;
        if (*next++ < 0x80) {
            cursor->next = next;
            return value;
        }
    }
    cursor_fail(cursor);
    return 0;
}

static inline void cursor_skip_varints(struct cursor *cursor, uint64_t count)
{
    const uint8_t *next = cursor->next;
    while (count && next < cursor->end)
        count -= *next++ < 0x80;
    cursor->next = next;
    if (count)
        cursor_fail(cursor);
}

/* A varint that fails the cursor if it is more than `most`. */
static inline uint64_t cursor_varint_at_most(struct cursor *cursor, uint64_t most)
{
    uint64_t value = cursor_varint(cursor);
    if (value <= most)
        return value;
    cursor_fail(cursor);
    return 0;
}

/* A signed varint, in which 0, 1, 2, 3 stand for 0, -1, 1, -2. */
static inline int32_t cursor_zigzag(struct cursor *cursor)
{
    uint32_t value = (uint32_t)cursor_varint_at_most(cursor, UINT32_MAX);
    return (int32_t)(value >> 1 ^ -(value & 1));
}

/* Text up to a NUL, which is consumed too. Empty on failure. */
static inline struct slice cursor_c_string(struct cursor *cursor)
{
    struct slice text =
        cursor_bytes(cursor, strnlen((const char *)cursor->next, cursor_left(cursor)));
    cursor_bytes(cursor, 1);
    return cursor->failed ? (struct slice){text.start, text.start} : text;
}
