/* Map::MapPrint() and DescriptorArray::PrintDescriptors() in V8 write the details. */
#include "family/v8/log/map.h"

#include "family/v8/log/escapes.h"
#include "family/v8/shape.h"

#include <ctype.h>

#define UNLOGGED_PROPERTIES "..."

/* An object that serves as a table may have a thousand. The last ones tell most shapes apart. */
enum { FIRST_PROPERTIES = 24, LAST_PROPERTIES = 16 };

/* The rest of the line that starts with `label`, or nothing. */
static struct slice detail(struct slice details, const char *label)
{
    struct slice value = {details.end, details.end};
    details.start = slice_find_line(details, label);
    if (details.start && take_prefix(&details, label))
        take_line(&details, &value);
    return value;
}

/* "PACKED_SMI" as "packed smi". */
static void put_lower_case(struct buffer *out, struct slice constant)
{
    for (const char *next = constant.start; next < constant.end; next++)
        put_char(out, (char)(*next == '_' ? ' ' : tolower((unsigned char)*next)));
}

static void put_constructor(struct buffer *out, const struct map *map, struct slice details,
                            const struct vocabulary *vocabulary)
{
    struct slice rest = detail(details, " - constructor: "), name;
    size_t start = out->length;
    if (!slice_is_empty(map->constructor))
        put_field(out, map->constructor);
    else if (take_until(&rest, "<JSFunction ", &name) && take_until(&rest, " (sfi", &name))
        put_slice(out, name);
    else
        put_string(out, "Object");
    name = buffer_slice(out);
    name.start += start;
    if (vocabulary_is_generated(vocabulary, name)) {
        out->length = start;
        put_string(out, SHAPE_UNNAMED);
    }
}

/* The details escape a name once more than the log does. */
static void put_key(struct buffer *out, struct slice escaped, const struct vocabulary *vocabulary)
{
    CLEANUP(buffer_deinit) struct buffer name = {0};
    put_field(&name, escaped);
    struct slice word = buffer_slice(&name);
    take_prefix(&word, "Symbol.");
    bool is_shown = slice_equals(word, UNLOGGED_PROPERTIES) || vocabulary_has(vocabulary, word);
    put_slice(out, is_shown ? buffer_slice(&name) : slice_of(SHAPE_UNNAMED));
    out->failed |= name.failed;
}

/* "  [0]: 0x1f: [String] in OldSpace: #x (const data field 0:s, p: 1, attrs: [WEC]) @ Any" */
static void put_property(struct buffer *out, struct slice line, const struct vocabulary *vocabulary)
{
    static const char *const kinds[] = {" (const ", " (data ", " (accessor "};
    struct slice before;
    for (size_t i = 0; i < LENGTH_OF(kinds); i++) {
        const char *end = slice_find(line, kinds[i]);
        line.end = end ? end : line.end;
    }
    if (take_until(&line, "<Symbol", &before)) {
        take_prefix(&line, ": ");
        take_suffix(&line, ">");
        put_char(out, '[');
        put_key(out, line, vocabulary);
        put_char(out, ']');
    } else if (take_until(&line, "#", &before)) {
        put_key(out, line, vocabulary);
    } else {
        put_string(out, SHAPE_UNNAMED);
    }
}

static bool take_property(struct slice *details, bool is_array, struct slice *line)
{
    while (take_line(details, line)) {
        if (slice_starts_with(*line, "  [") && !(is_array && slice_find(*line, "#length (")))
            return true;
    }
    return false;
}

static void put_properties(struct buffer *out, struct slice details, bool is_array,
                           const struct vocabulary *vocabulary)
{
    size_t count = 0, number = 0;
    struct slice line;
    for (struct slice rest = details; take_property(&rest, is_array, &line);)
        count++;
    if (is_array && !count)
        return;
    put_char(out, '{');
    for (; take_property(&details, is_array, &line); number++) {
        bool is_shown = number < FIRST_PROPERTIES || number + LAST_PROPERTIES >= count;
        put_string(out, number && (is_shown || number == FIRST_PROPERTIES) ? "," : "");
        if (is_shown)
            put_property(out, line, vocabulary);
        else if (number == FIRST_PROPERTIES)
            put_format(out, "(%zu more)", count - FIRST_PROPERTIES - LAST_PROPERTIES);
    }
    put_char(out, '}');
}

static void put_shape(struct buffer *out, const struct map *map, struct slice details,
                      const struct vocabulary *vocabulary)
{
    struct slice type = detail(details, " - type: "),
                 elements = detail(details, " - elements kind: ");
    bool is_array = slice_equals(type, "JS_ARRAY_TYPE");
    take_suffix(&type, "_TYPE");
    if (!slice_starts_with(type, "JS_") &&
        slice_find(detail(details, " - constructor: "), "<null>")) {
        put_lower_case(out, type);
        return;
    }
    /* It is a dictionary, but compiled code does not search it. */
    if (slice_equals(type, "JS_GLOBAL_OBJECT")) {
        put_string(out, "globalThis");
        return;
    }
    put_constructor(out, map, details, vocabulary);
    if (slice_find_line(details, " - dictionary_map"))
        put_string(out, SHAPE_DICTIONARY);
    else
        put_properties(out, details, is_array, vocabulary);
    if (slice_is_empty(elements) || (!is_array && slice_equals(elements, "HOLEY_ELEMENTS")))
        return;
    take_suffix(&elements, "ELEMENTS");
    take_suffix(&elements, "_");
    put_char(out, '[');
    put_lower_case(out, elements);
    put_char(out, ']');
}

/* Writes the details that V8 would have logged, as far as the events tell. */
static void put_derived_details(struct buffer *out, const struct map *map)
{
    enum { MOST_PROPERTIES = 1024 }; /* V8 allows a few less */
    struct slice added[MOST_PROPERTIES];
    size_t count = 0;
    for (size_t steps = 0; map->origin == MAP_DERIVED && map->parent &&
                           slice_is_empty(map->details) && steps < MOST_PROPERTIES;
         steps++, map = map->parent) {
        if (!slice_is_empty(map->added))
            added[count++] = map->added;
    }
    put_field(out, map->details);
    put_string(out, "\n");
    if (slice_is_empty(map->details) && map->origin == MAP_DICTIONARY)
        put_string(out, " - dictionary_map\n");
    if (slice_is_empty(map->details) && map->origin == MAP_REBUILT)
        put_string(out, "  [0]: #" UNLOGGED_PROPERTIES "\n");
    while (count--) {
        struct slice name = added[count], description = slice_of("");
        bool is_symbol = take_prefix(&name, "symbol(");
        if (is_symbol && take_prefix(&name, "\""))
            take_until(&name, "\" hash ", &description);
        put_string(out, is_symbol ? "  [0]: <Symbol: " : "  [0]: #");
        put_slice(out, is_symbol ? description : name);
        put_string(out, is_symbol ? ">\n" : "\n");
    }
}

void put_map_shape(struct buffer *out, const struct map *map, const struct vocabulary *vocabulary)
{
    CLEANUP(buffer_deinit) struct buffer details = {0};
    if (slice_is_empty(map->details) && map->origin == MAP_UNLOGGED) {
        put_string(out, "(built-in)");
        return;
    }
    put_derived_details(&details, map);
    put_shape(out, map, buffer_slice(&details), vocabulary);
    out->failed |= details.failed;
}
