#include "family/v8/log/escapes.h"

#include "base/escape.h"

uint16_t take_unit(struct slice *field)
{
    unsigned char first = (unsigned char)*field->start++;
    if (first != '\\' || take_prefix(field, "\\"))
        return first;
    if (take_prefix(field, "n"))
        return '\n';
    size_t length = slice_peek(*field) == 'x' ? 3 : slice_peek(*field) == 'u' ? 5 : 0;
    if (!length || length > slice_length(*field))
        return first;
    struct slice digits = {field->start + 1, field->start + length};
    uint64_t unit;
    if (!take_hex(&digits, &unit) || !slice_is_empty(digits))
        return first;
    field->start = digits.end;
    return (uint16_t)unit;
}

/* Some fields escape the bytes of UTF-8, and others Latin-1. put_unescaped() reads both. */
void put_field(struct buffer *out, struct slice field)
{
    CLEANUP(buffer_deinit) struct buffer bytes = {0};
    while (!slice_is_empty(field)) {
        uint16_t unit = take_unit(&field);
        if (unit && unit <= UINT8_MAX)
            put_char(&bytes, (char)unit);
        else
            put_format(&bytes, "\\u%04x", unit);
    }
    put_unescaped(out, buffer_slice(&bytes));
    out->failed |= bytes.failed;
}

void put_field_of_units(struct buffer *out, struct slice field)
{
    CLEANUP(buffer_deinit) struct buffer escaped = {0};
    while (!slice_is_empty(field)) {
        uint16_t unit = take_unit(&field);
        if (unit && unit < 0x80 && unit != '\\')
            put_char(&escaped, (char)unit);
        else
            put_format(&escaped, "\\u%04x", unit);
    }
    put_unescaped(out, buffer_slice(&escaped));
    out->failed |= escaped.failed;
}

void put_field_of_bytes(struct buffer *out, struct slice field)
{
    CLEANUP(buffer_deinit) struct buffer bytes = {0};
    while (!slice_is_empty(field))
        put_char(&bytes, (char)take_unit(&field));
    put_utf8(out, buffer_slice(&bytes));
    out->failed |= bytes.failed;
}
