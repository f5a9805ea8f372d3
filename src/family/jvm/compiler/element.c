#include "family/jvm/compiler/element.h"

bool element_parse(struct slice line, struct element *element)
{
    if (!take_prefix(&line, "<") || !take_suffix(&line, ">"))
        return false;
    take_suffix(&line, "/");
    bool named = take_item(&line, " ", &element->tag);
    element->attributes = line;
    return named;
}

struct slice element_text(const struct element *element, const char *name)
{
    struct slice rest = element->attributes, key, value;
    while (take_until(&rest, "='", &key) && take_until(&rest, "'", &value)) {
        skip_spaces(&key);
        if (slice_equals(key, name))
            return value;
    }
    return (struct slice){rest.end, rest.end};
}

int32_t element_integer(const struct element *element, const char *name, int32_t otherwise)
{
    struct slice text = element_text(element, name);
    int32_t value;
    return take_int32(&text, &value) && slice_is_empty(text) ? value : otherwise;
}

double element_decimal(const struct element *element, const char *name, double otherwise)
{
    struct slice text = element_text(element, name);
    uint64_t whole;
    if (!take_unsigned(&text, &whole))
        return otherwise;
    double value = (double)whole, unit = 1;
    if (take_prefix(&text, ".") || take_prefix(&text, ",")) { /* the JVM follows the locale */
        for (; is_digit(slice_peek(text)); text.start++) {
            unit /= 10;
            value += unit * (*text.start - '0');
        }
    }
    return value;
}
