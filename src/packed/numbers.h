/* Appending integers in the forms that base/cursor.h reads. */
#pragma once

#include "base/buffer.h"

#include <endian.h>

enum { LONGEST_VARINT = 10 };

/* Needs room for LONGEST_VARINT bytes. Returns the end. */
static inline char *store_varint(char *next, uint64_t value)
{
    for (; value >= 0x80; value >>= 7)
        *next++ = (char)(value | 0x80);
    *next++ = (char)value;
    return next;
}

static inline void put_varint(struct buffer *out, uint64_t value)
{
    if (buffer_reserve(out, LONGEST_VARINT))
        out->length = (size_t)(store_varint(out->data + out->length, value) - out->data);
}

static inline void put_zigzag(struct buffer *out, int32_t value)
{
    put_varint(out, (uint32_t)value << 1 ^ (value < 0 ? UINT32_MAX : 0));
}

/* Little-endian integers of `size` bytes each. */
static inline void put_vector(struct buffer *out, unsigned size, const uint64_t *values,
                              size_t count)
{
    if (!buffer_reserve(out, count * size + sizeof *values))
        return;
    char *next = out->data + out->length;
    out->length += count * size;
    for (size_t i = 0; i < count; i++, next += size) {
        uint64_t value = htole64(values[i]);
        memcpy(next, &value, sizeof value);
    }
}

static inline void put_little_endian(struct buffer *out, unsigned size, uint64_t value)
{
    put_vector(out, size, &value, 1);
}

/* Appends `bytes` after their length, and empties them. */
static inline void put_with_length(struct buffer *out, struct buffer *bytes)
{
    put_varint(out, bytes->length);
    put_bytes(out, bytes->data, bytes->length);
    out->failed |= bytes->failed;
    bytes->length = 0;
}
