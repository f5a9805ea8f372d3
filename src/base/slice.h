/* A bounded view of text. Text parsers consume one from the front instead of indexing bytes. */
#pragma once

#include "base/common.h"

#include <string.h>

struct slice {
    const char *start, *end;
};

/* For "%.*s". Long text is cut, since it only serves messages. */
#define SLICE_ARGUMENTS(slice) (int)MIN_OF(slice_length(slice), 200), (slice).start

static inline struct slice slice_of(const char *string)
{
    return (struct slice){string, string + strlen(string)};
}

static inline size_t slice_length(struct slice slice)
{
    return (size_t)(slice.end - slice.start);
}

static inline bool slice_is_empty(struct slice slice)
{
    return slice.start == slice.end;
}

/* The first character, or NUL if there is none. */
static inline char slice_peek(struct slice slice)
{
    return (char)(slice_is_empty(slice) ? '\0' : *slice.start);
}

static inline bool is_digit(char character)
{
    return character >= '0' && character <= '9';
}

static inline bool slice_starts_with(struct slice slice, const char *prefix)
{
    if (*prefix && slice_peek(slice) != *prefix) /* spares a call for most words of a table */
        return false;
    size_t length = strlen(prefix);
    return slice_length(slice) >= length && !memcmp(slice.start, prefix, length);
}

static inline bool slice_equals(struct slice slice, const char *string)
{
    return slice_starts_with(slice, string) && slice_length(slice) == strlen(string);
}

static inline bool slice_same(struct slice a, struct slice b)
{
    return slice_length(a) == slice_length(b) && !memcmp(a.start, b.start, slice_length(a));
}

/* Each take_ function consumes what it matches, and nothing if it returns false. */

static inline bool take_prefix(struct slice *slice, const char *prefix)
{
    if (!slice_starts_with(*slice, prefix))
        return false;
    slice->start += strlen(prefix);
    return true;
}

static inline bool take_suffix(struct slice *slice, const char *suffix)
{
    size_t length = strlen(suffix);
    if (slice_length(*slice) < length || memcmp(slice->end - length, suffix, length) != 0)
        return false;
    slice->end -= length;
    return true;
}

/* Decimal digits. False if there are none, or if they overflow. */
static inline bool take_unsigned(struct slice *slice, uint64_t *value)
{
    const char *next = slice->start;
    uint64_t number = 0;
    for (; next < slice->end && is_digit(*next); next++) {
        if (__builtin_mul_overflow(number, 10, &number) ||
            __builtin_add_overflow(number, *next - '0', &number))
            return false;
    }
    if (next == slice->start)
        return false;
    slice->start = next;
    *value = number;
    return true;
}

bool take_int32(struct slice *slice, int32_t *value);
bool take_hex(struct slice *slice, uint64_t *value);

/* A decimal fraction from 0 to 1, rounded to millionths. The point may be a comma. */
bool take_millionths(struct slice *slice, uint32_t *value);

/* The text before the first `separator`; consumes both. */
bool take_until(struct slice *slice, const char *separator, struct slice *before);

/* The same, but the last item needs no separator after it. False when nothing is left. */
bool take_item(struct slice *list, const char *separator, struct slice *item);

/* The text after the last `separator`; consumes both, from the end. */
bool take_after_last(struct slice *slice, char separator, struct slice *after);

static inline void skip_spaces(struct slice *slice)
{
    while (slice->start < slice->end && *slice->start == ' ')
        slice->start++;
}

/* The next line, without its line end (LF or CRLF) and trailing blanks. False at the end. */
static inline bool take_line(struct slice *slice, struct slice *line)
{
    if (slice_is_empty(*slice))
        return false;
    const char *newline = memchr(slice->start, '\n', slice_length(*slice));
    const char *end = newline ? newline : slice->end;
    line->start = slice->start;
    slice->start = newline ? newline + 1 : end;
    while (end > line->start && (end[-1] == ' ' || end[-1] == '\r' || end[-1] == '\t'))
        end--;
    line->end = end;
    return true;
}

/* Where `needle` first occurs, or NULL. */
const char *slice_find(struct slice slice, const char *needle);

/* The start of the first line that begins with `prefix`, or NULL. */
const char *slice_find_line(struct slice slice, const char *prefix);

/* The start of the line of `slice` that holds `place`. */
const char *slice_line_start(struct slice slice, const char *place);

/* The index of `text` in `words`, which ends with NULL, or -1. */
int slice_find_word(struct slice text, const char *const *words);

/* `prefixes` ends with NULL. */
static inline bool slice_starts_with_any(struct slice text, const char *const *prefixes)
{
    while (*prefixes && !slice_starts_with(text, *prefixes))
        prefixes++;
    return *prefixes;
}
