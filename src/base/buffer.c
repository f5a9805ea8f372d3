#include "base/buffer.h"

#include "base/memory.h"

#include <endian.h>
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

enum { WORD_DIGITS = 8, WORD_LIMIT = 100000000 };

/*
 * The eight decimal digits of a number below WORD_LIMIT, one to a byte, with the first in the
 * lowest byte. Each step halves all the groups of digits at once, dividing by a multiplication and
 * a shift.
 */
static inline uint64_t spread_digits(uint32_t value)
{
    uint64_t fours = value / 10000 | (uint64_t)(value % 10000) << 32;
    uint64_t hundreds = fours * 10486 >> 20 & 0x0000007f0000007f;
    uint64_t twos = hundreds | (fours - hundreds * 100) << 16;
    uint64_t tens = twos * 103 >> 10 & 0x000f000f000f000f;
    return tens | (twos - tens * 10) << 8;
}

/* Appends the last `count` of those digits. */
static inline void put_spread_digits(struct buffer *buffer, uint64_t digits, unsigned count)
{
    if (!buffer_reserve(buffer, WORD_DIGITS))
        return;
    uint64_t text = htole64((digits | 0x3030303030303030) >> 8 * (WORD_DIGITS - count));
    memcpy(buffer->data + buffer->length, &text, sizeof text);
    buffer->length += count;
}

/* Appends the last `count` digits of `value`. */
static inline void put_digits(struct buffer *buffer, uint64_t value, unsigned count)
{
    static const uint64_t units[] = {1, WORD_LIMIT, (uint64_t)WORD_LIMIT * WORD_LIMIT};
    while (count) {
        unsigned word = (count - 1) / WORD_DIGITS;
        uint64_t part = word ? value / units[word] : value;
        put_spread_digits(buffer, spread_digits((uint32_t)(part % WORD_LIMIT)),
                          count - word * WORD_DIGITS);
        count = word * WORD_DIGITS;
    }
}

void put_unsigned(struct buffer *buffer, uint64_t value)
{
    if (value < 10) {
        put_char(buffer, (char)('0' + value));
        return;
    }
    if (value >= WORD_LIMIT) {
        unsigned count = WORD_DIGITS;
        for (uint64_t rest = value / WORD_LIMIT; rest; rest /= 10)
            count++;
        put_digits(buffer, value, count);
        return;
    }
    uint64_t digits = spread_digits((uint32_t)value);
    unsigned leading_zeros = (unsigned)__builtin_ctzll(digits | UINT64_C(1) << 56) / 8;
    put_spread_digits(buffer, digits, WORD_DIGITS - leading_zeros);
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
