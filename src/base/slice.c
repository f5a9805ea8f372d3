#include "base/slice.h"

bool take_int32(struct slice *slice, int32_t *value)
{
    struct slice rest = *slice;
    bool negative = take_prefix(&rest, "-");
    uint64_t magnitude;
    if (!take_unsigned(&rest, &magnitude) || magnitude > (uint64_t)INT32_MAX + negative)
        return false;
    *value = (int32_t)(negative ? -(int64_t)magnitude : (int64_t)magnitude);
    *slice = rest;
    return true;
}

static int hex_digit(char character)
{
    if (is_digit(character))
        return character - '0';
    int letter = character | 0x20;
    return letter >= 'a' && letter <= 'f' ? letter - 'a' + 10 : -1;
}

bool take_hex(struct slice *slice, uint64_t *value)
{
    struct slice rest = *slice;
    uint64_t number = 0;
    for (int digit; (digit = hex_digit(slice_peek(rest))) >= 0; rest.start++) {
        if (number >> 60)
            return false;
        number = number << 4 | (uint64_t)digit;
    }
    if (rest.start == slice->start)
        return false;
    *value = number;
    *slice = rest;
    return true;
}

bool take_millionths(struct slice *slice, uint32_t *value)
{
    struct slice rest = *slice;
    uint64_t whole;
    if (!take_unsigned(&rest, &whole) || whole > 1)
        return false;
    uint32_t ten_millionths = (uint32_t)whole * 10000000;
    struct slice fraction = rest;
    if ((take_prefix(&fraction, ".") || take_prefix(&fraction, ",")) &&
        is_digit(slice_peek(fraction))) {
        for (uint32_t unit = 1000000; is_digit(slice_peek(fraction)); unit /= 10)
            ten_millionths += unit * (uint32_t)(*fraction.start++ - '0');
        rest = fraction;
    }
    if (ten_millionths > 10000000)
        return false;
    *value = (ten_millionths + 5) / 10;
    *slice = rest;
    return true;
}

const char *slice_find(struct slice slice, const char *needle)
{
    if (slice_is_empty(slice))
        return NULL;
    return memmem(slice.start, slice_length(slice), needle, strlen(needle));
}

bool take_until(struct slice *slice, const char *separator, struct slice *before)
{
    const char *found = slice_find(*slice, separator);
    if (!found)
        return false;
    *before = (struct slice){slice->start, found};
    slice->start = found + strlen(separator);
    return true;
}

bool take_after_last(struct slice *slice, char separator, struct slice *after)
{
    const char *found =
        slice_is_empty(*slice) ? NULL : memrchr(slice->start, separator, slice_length(*slice));
    if (!found)
        return false;
    *after = (struct slice){found + 1, slice->end};
    slice->end = found;
    return true;
}

const char *slice_find_line(struct slice slice, const char *prefix)
{
    struct slice rest = slice;
    for (const char *found; (found = slice_find(rest, prefix)); rest.start = found + 1) {
        if (found == slice.start || found[-1] == '\n')
            return found;
    }
    return NULL;
}

const char *slice_line_start(struct slice slice, const char *place)
{
    struct slice before = {slice.start, place}, line;
    return take_after_last(&before, '\n', &line) ? line.start : slice.start;
}

int slice_find_word(struct slice text, const char *const *words)
{
    for (int i = 0; words[i]; i++) {
        if (slice_equals(text, words[i]))
            return i;
    }
    return -1;
}

bool take_item(struct slice *list, const char *separator, struct slice *item)
{
    if (take_until(list, separator, item))
        return true;
    *item = *list;
    list->start = list->end;
    return !slice_is_empty(*item);
}
