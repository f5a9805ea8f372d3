#include "base/buffer.h"

#include "base/memory.h"

#include <stdio.h>

enum { MOST_DIGITS = 20 };

void buffer_deinit(struct buffer *buffer)
{
    memory_free(buffer->data);
    *buffer = (struct buffer){0};
}

struct error *buffer_status(const struct buffer *buffer)
{
    return buffer->failed ? error_no_memory() : NULL;
}

const char *buffer_string(struct buffer *buffer)
{
    if (!buffer->data)
        return "";
    buffer->data[buffer->length] = '\0';
    return buffer->data;
}

bool buffer_grow(struct buffer *buffer, size_t extra)
{
    char *data = NULL;
    size_t capacity = 0;
    if (!buffer->failed && extra < SIZE_MAX / 4 && buffer->capacity < SIZE_MAX / 2) {
        capacity =
            MAX_OF(buffer->length + extra + 1, buffer->capacity + buffer->capacity / 2 + 256);
        data = memory_resize(buffer->data, capacity, 1);
    }
    if (!data) {
        buffer->failed = true;
        return false;
    }
    buffer->data = data;
    buffer->capacity = capacity;
    return true;
}

/* Writes digits backwards from `end`, and returns the first. */
static char *format_digits(char *end, uint64_t value)
{
    do {
        *--end = (char)('0' + value % 10);
        value /= 10;
    } while (value);
    return end;
}

void put_unsigned(struct buffer *buffer, uint64_t value)
{
    /* Copying a fixed size is a few instructions; a variable one is a call. */
    char digits[2 * MOST_DIGITS] = {0};
    const char *first = format_digits(digits + MOST_DIGITS, value);
    if (buffer_reserve(buffer, MOST_DIGITS)) {
        memcpy(buffer->data + buffer->length, first, MOST_DIGITS);
        buffer->length += (size_t)(digits + MOST_DIGITS - first);
    }
}

void put_signed(struct buffer *buffer, int64_t value)
{
    if (value < 0)
        put_char(buffer, '-');
    put_unsigned(buffer, value < 0 ? -(uint64_t)value : (uint64_t)value);
}

void put_fixed(struct buffer *buffer, uint64_t value, unsigned decimals)
{
    char digits[MOST_DIGITS + 1];
    char *end = digits + sizeof digits;
    char *first = format_digits(end, value);
    decimals = MIN_OF(decimals, MOST_DIGITS);
    while (end - first <= (ptrdiff_t)decimals)
        *--first = '0';
    put_bytes(buffer, first, (size_t)(end - first) - decimals);
    if (decimals)
        put_char(buffer, '.');
    put_bytes(buffer, end - decimals, decimals);
}

void put_grouped(struct buffer *buffer, uint64_t value)
{
    char digits[MOST_DIGITS];
    char *end = digits + sizeof digits;
    for (const char *digit = format_digits(end, value); digit < end; digit++) {
        put_char(buffer, *digit);
        if (end - digit > 1 && (end - digit) % 3 == 1)
            put_char(buffer, ',');
    }
}

void put_format(struct buffer *buffer, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);
    if (length < 0 || !buffer_reserve(buffer, (size_t)length)) {
        buffer->failed = true;
        return;
    }
    va_start(arguments, format);
    vsnprintf(buffer->data + buffer->length, (size_t)length + 1, format, arguments);
    va_end(arguments);
    buffer->length += (size_t)length;
}
