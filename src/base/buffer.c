#include "base/buffer.h"

#include "base/memory.h"

#include <stdio.h>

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

struct error *buffer_take(struct buffer *buffer, struct arena *arena, const char **string)
{
    TRY(buffer_status(buffer));
    TRY_ALLOCATE(*string = arena_string(arena, buffer_string(buffer)));
    buffer->length = 0;
    return NULL;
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

static unsigned count_digits(uint64_t value)
{
    unsigned count = 1;
    for (; value >= 10000; value /= 10000)
        count += 4;
    return count + (value >= 10) + (value >= 100) + (value >= 1000);
}

/* Appends the last `count` digits of `value`, two at a time. */
static inline void put_digits(struct buffer *buffer, uint64_t value, unsigned count)
{
    static const char pairs[] = "00010203040506070809101112131415161718192021222324"
                                "25262728293031323334353637383940414243444546474849"
                                "50515253545556575859606162636465666768697071727374"
                                "75767778798081828384858687888990919293949596979899";
    if (!buffer_reserve(buffer, count))
        return;
    char *start = buffer->data + buffer->length;
    buffer->length += count;
    for (; count >= 2; count -= 2, value /= 100)
        memcpy(start + count - 2, pairs + value % 100 * 2, 2);
    if (count)
        *start = (char)('0' + value % 10);
}

void put_unsigned(struct buffer *buffer, uint64_t value)
{
    put_digits(buffer, value, count_digits(value));
}

void put_signed(struct buffer *buffer, int64_t value)
{
    if (value < 0)
        put_char(buffer, '-');
    put_unsigned(buffer, value < 0 ? -(uint64_t)value : (uint64_t)value);
}

void put_fixed(struct buffer *buffer, uint64_t value, unsigned decimals)
{
    uint64_t whole = value;
    for (unsigned i = 0; i < decimals; i++)
        whole /= 10;
    put_unsigned(buffer, whole);
    put_char(buffer, '.');
    put_digits(buffer, value, decimals);
}

void put_grouped(struct buffer *buffer, uint64_t value)
{
    uint64_t unit = 1;
    while (value / unit >= 1000)
        unit *= 1000;
    put_unsigned(buffer, value / unit);
    while (unit /= 1000) {
        put_char(buffer, ',');
        put_digits(buffer, value / unit, 3);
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
