/*
 * Growable bytes; every renderer writes into one. Starts as {0}. Appending never returns an error:
 * a failed allocation is remembered, and buffer_status() reports it once at the end.
 */
#pragma once

#include "base/arena.h"
#include "base/error.h"
#include "base/slice.h"

struct buffer {
    char *data;
    size_t length, capacity;
    bool failed;
};

void buffer_deinit(struct buffer *buffer);
MUST_CHECK struct error *buffer_status(const struct buffer *buffer);

/* The contents, NUL-terminated; valid until the next append. Check buffer_status() first. */
const char *buffer_string(struct buffer *buffer);

/* The same as a slice. */
static inline struct slice buffer_slice(struct buffer *buffer)
{
    const char *start = buffer_string(buffer);
    return (struct slice){start, start + (buffer->failed ? 0 : buffer->length)};
}

/* Moves the contents to `arena` as a string, and empties the buffer. */
MUST_CHECK struct error *buffer_take(struct buffer *buffer, struct arena *arena,
                                     const char **string);

bool buffer_grow(struct buffer *buffer, size_t extra);

/* Makes room for `extra` bytes and a NUL at data + length. */
static inline bool buffer_reserve(struct buffer *buffer, size_t extra)
{
    return (buffer->data && buffer->capacity - buffer->length > extra) ||
           (buffer_grow(buffer, extra) && buffer->data);
}

static inline void put_bytes(struct buffer *buffer, const void *bytes, size_t length)
{
    if (length && buffer_reserve(buffer, length)) {
        memcpy(buffer->data + buffer->length, bytes, length);
        buffer->length += length;
    }
}

static inline void put_char(struct buffer *buffer, char character)
{
    put_bytes(buffer, &character, 1);
}

static inline void put_string(struct buffer *buffer, const char *string)
{
    put_bytes(buffer, string, strlen(string));
}

static inline void put_slice(struct buffer *buffer, struct slice text)
{
    put_bytes(buffer, text.start, slice_length(text));
}

void put_unsigned(struct buffer *buffer, uint64_t value);
void put_signed(struct buffer *buffer, int64_t value);

/* `value` divided by 10 to the power `decimals`: (850, 3) gives "0.850". */
void put_fixed(struct buffer *buffer, uint64_t value, unsigned decimals);

/* With commas between thousands, for people: "480,000". */
void put_grouped(struct buffer *buffer, uint64_t value);

PRINTF_LIKE(2) void put_format(struct buffer *buffer, const char *format, ...);
