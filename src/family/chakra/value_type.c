#include "family/chakra/value_type.h"

#include "family/chakra/value_layout.h"

enum { IMPLICIT_OBSERVED = 1, IMPLICIT_ALL = 127, IMPLICIT_ASYNC = 128 };

static const struct value_layout *layout_of(const struct family *family)
{
    return family == FAMILY_CHAKRA_DPL ? &current_value_layout : &legacy_value_layout;
}

uint16_t value_type_join(const struct family *family, uint16_t a, uint16_t b)
{
    return a == b ? a : layout_of(family)->join(a, b);
}

uint16_t value_type_canonical(const struct family *family, uint16_t type)
{
    return layout_of(family)->canonical(type);
}

bool value_is_valid(const struct family *family, enum site_value_kind kind, uint16_t value)
{
    return kind == VALUE_IMPLICIT_CALLS ? value <= UINT8_MAX : layout_of(family)->is_valid(value);
}

static const char *implicit_calls_constant(const struct value_layout *layout, unsigned flags)
{
    if (flags <= IMPLICIT_OBSERVED)
        return flags ? "None" : "HasNoInfo";
    if (flags == IMPLICIT_ALL || flags == IMPLICIT_ASYNC)
        return flags == IMPLICIT_ALL ? "All" : layout->implicit_async;
    for (unsigned i = 0; i < LENGTH_OF(layout->implicit_causes); i++) {
        if (flags == (2U << i | IMPLICIT_OBSERVED))
            return layout->implicit_causes[i];
    }
    return NULL;
}

static void put_implicit_calls(struct buffer *buffer, const struct value_layout *layout,
                               unsigned flags)
{
    const char *constant = implicit_calls_constant(layout, flags);
    if (constant) {
        put_string(buffer, constant);
        return;
    }
    size_t start = buffer->length;
    if (flags & IMPLICIT_OBSERVED)
        put_string(buffer, "None");
    else if (layout == &legacy_value_layout) /* the old engine then lists every cause */
        flags = IMPLICIT_ALL;
    for (unsigned i = 0; i < LENGTH_OF(layout->implicit_causes); i++) {
        if (flags & 2U << i && layout->implicit_causes[i])
            put_format(buffer, "%s%s", buffer->length > start ? " | " : "",
                       layout->implicit_causes[i]);
    }
}

void put_value_name(struct buffer *buffer, const struct family *family, enum site_value_kind kind,
                    uint16_t value)
{
    if (kind == VALUE_IMPLICIT_CALLS)
        put_implicit_calls(buffer, layout_of(family), value);
    else
        layout_of(family)->put_name(buffer, value);
}

static bool find_implicit_calls(const struct value_layout *layout, struct slice name,
                                uint16_t *flags)
{
    *flags = 0;
    for (bool last = false; !last;) {
        struct slice part = name;
        last = !take_until(&name, " | ", &part);
        unsigned value = 0;
        for (; value <= IMPLICIT_ASYNC; value++) {
            const char *constant = implicit_calls_constant(layout, value);
            if (constant && slice_equals(part, constant))
                break;
        }
        if (value > IMPLICIT_ASYNC)
            return false;
        *flags |= (uint16_t)value;
    }
    return true;
}

struct error *value_from_name(const struct family *family, enum site_value_kind kind,
                              const char *name, uint16_t *value)
{
    const struct value_layout *layout = layout_of(family);
    if (kind == VALUE_IMPLICIT_CALLS ? find_implicit_calls(layout, slice_of(name), value)
                                     : layout->find_name(slice_of(name), value))
        return NULL;
    return error_new("'%s' names no %s of the %s family", name,
                     kind == VALUE_IMPLICIT_CALLS ? "implicit call flags" : "value type",
                     family->name);
}
