#include "family/v8/shape.h"

#include "family/v8/name.h"

enum {
    MOST_PROPERTIES_SHOWN = 6,
    MOST_DIFFERENCES_SHOWN = 3,
    MOST_COMPARED = 16,
    LONGEST_COMPARED = 4096
};

struct shape {
    struct slice constructor, properties, elements;
};

static struct shape split_shape(const char *name)
{
    struct slice rest = without_serial(slice_of(name)), none = {rest.end, rest.end};
    struct shape shape = {rest, none, none};
    if (take_until(&rest, "{", &shape.constructor)) {
        shape.properties = rest;
        take_after_last(&shape.properties, '}', &shape.elements);
    } else if (take_until(&rest, "[", &shape.constructor)) {
        shape.elements = (struct slice){shape.constructor.end, rest.end};
    }
    take_suffix(&shape.constructor, SHAPE_DICTIONARY);
    return shape;
}

/* The first property of `own` that `other` lacks in that place. If `own` ends first, its last. */
static const char *first_difference(struct slice own, struct slice other)
{
    const char *last = NULL;
    for (struct slice mine, theirs; take_item(&own, ",", &mine);) {
        last = mine.start;
        if (!take_item(&other, ",", &theirs) || !slice_same(mine, theirs))
            return last;
    }
    return slice_is_empty(other) ? NULL : last;
}

void put_brief_shape(struct buffer *out, const char *shape, row_list others)
{
    const char *differences[MOST_COMPARED];
    struct slice rest = split_shape(shape).properties;
    others.length = MIN_OF(others.length, MOST_COMPARED);
    for (size_t i = 0; i < others.length; i++)
        differences[i] = first_difference(rest, split_shape(others.items[i].name).properties);
    put_slice(out, (struct slice){shape, rest.start});
    const char *tail = rest.end;
    bool was_shown = true;
    size_t place = 0;
    for (struct slice property; take_item(&rest, ",", &property); place++) {
        bool is_shown = place < MOST_PROPERTIES_SHOWN;
        for (size_t i = 0; i < others.length; i++)
            is_shown |= differences[i] == property.start;
        if (is_shown || was_shown) {
            put_string(out, place ? "," : "");
            put_slice(out, is_shown ? property : slice_of("..."));
        }
        was_shown = is_shown;
    }
    put_string(out, tail);
}

bool shapes_are_of_one_kind(row_list shapes)
{
    FOR_EACH (row, shapes) {
        if (!slice_same(split_shape(row->name).constructor,
                        split_shape(shapes.items->name).constructor))
            return false;
    }
    return true;
}

static bool has_property(struct slice properties, struct slice wanted)
{
    for (struct slice property; take_item(&properties, ",", &property);) {
        if (slice_same(property, wanted))
            return true;
    }
    return false;
}

/*
 * Counts the properties that `other` lacks, and names the first few after `lead` if `out` is set.
 */
static size_t list_extra(struct buffer *out, const char *lead, struct slice own, struct slice other)
{
    size_t count = 0;
    for (struct slice property; take_item(&own, ",", &property);) {
        if (has_property(other, property) || ++count > MOST_DIFFERENCES_SHOWN || !out)
            continue;
        put_string(out, count == 1 ? lead : ", ");
        put_slice(out,
                  slice_equals(property, SHAPE_UNNAMED) ? slice_of("an unnamed key") : property);
    }
    if (out && count > MOST_DIFFERENCES_SHOWN)
        put_format(out, " and %zu more", count - MOST_DIFFERENCES_SHOWN);
    return count;
}

static size_t distance(struct shape a, struct shape b)
{
    return list_extra(NULL, NULL, a.properties, b.properties) +
           list_extra(NULL, NULL, b.properties, a.properties) +
           !slice_same(a.constructor, b.constructor);
}

static void put_order(struct buffer *out, struct slice own, struct slice other)
{
    struct slice early = {0}, late = {0};
    while (take_item(&own, ",", &early) && take_item(&other, ",", &late) && slice_same(early, late))
        continue;
    put_format(out, "has the same properties in another order (%.*s before %.*s)",
               SLICE_ARGUMENTS(early), SLICE_ARGUMENTS(late));
}

static bool has_unnamed(struct shape shape)
{
    return has_property(shape.properties, slice_of(SHAPE_UNNAMED));
}

static void put_difference(struct buffer *out, struct shape own, struct shape other)
{
    size_t start = out->length;
    if (!slice_same(own.constructor, other.constructor)) {
        put_format(out, "is of another kind than %.*s", SLICE_ARGUMENTS(other.constructor));
        return;
    }
    list_extra(out, "adds ", own.properties, other.properties);
    list_extra(out, out->length > start ? " and lacks " : "lacks ", other.properties,
               own.properties);
    if (out->length > start)
        return;
    if (has_unnamed(own) || has_unnamed(other))
        put_string(out, "has keys that the source does not name; if they are data, use a Map");
    else if (!slice_same(own.properties, other.properties))
        put_order(out, own.properties, other.properties);
    else if (!slice_same(own.elements, other.elements))
        put_string(out, "holds another kind of elements");
    else
        put_string(out, "has the same properties, but another prototype or way of being made");
}

void put_shape_difference(struct buffer *out, const char *shape, row_list others)
{
    struct shape own = split_shape(shape), nearest = own;
    size_t least = SIZE_MAX;
    others.length = MIN_OF(others.length, MOST_COMPARED);
    FOR_EACH (row, others) {
        if (!strcmp(row->name, shape) || strlen(shape) + strlen(row->name) > LONGEST_COMPARED)
            continue;
        struct shape other = split_shape(row->name);
        size_t apart = distance(own, other);
        nearest = apart < least ? other : nearest;
        least = MIN_OF(least, apart);
    }
    if (strstr(shape, SHAPE_DICTIONARY))
        put_string(out, "keeps its properties in a hash table, as objects do that lose a key, gain "
                        "very many, or have no prototype");
    else if (strstr(shape, SHAPE_SPARSE))
        put_string(out, "keeps its elements in a hash table, as after a very large index");
    else if (least == SIZE_MAX)
        put_string(out, "is another shape");
    else
        put_difference(out, own, nearest);
}
