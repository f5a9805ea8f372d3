#include "family/jvm/classes/enum_keys.h"

#include "base/escape.h"

#include <stdlib.h>

enum {
    ICONST_0 = 3,
    ICONST_5 = 8,
    BIPUSH = 16,
    SIPUSH = 17,
    LDC = 18,
    LDC_W = 19,
    IASTORE = 79,
    DUP = 89,
    GETSTATIC = 178,
    PUTSTATIC = 179,
    INVOKEVIRTUAL = 182,
    NEW = 187,
};

enum { CONSTANT_STRING = 8, ACCESS_ENUM = 0x4000, MOST_NAME_BYTES = 1024 };

struct scan {
    const struct class_reader *reader;
    struct arena *arena;
    struct buffer text;
    VECTOR(struct enum_key) keys;
};

static void scan_deinit(struct scan *scan)
{
    buffer_deinit(&scan->text);
    vector_release(&scan->keys);
}

static bool take_opcode(struct cursor *code, unsigned opcode)
{
    struct cursor rest = *code;
    if (cursor_big_endian(&rest, 1) != opcode || rest.failed)
        return false;
    *code = rest;
    return true;
}

static bool take_number(struct cursor *code, int32_t *number)
{
    uint64_t opcode = cursor_big_endian(code, 1);
    bool has_operand = opcode == BIPUSH || opcode == SIPUSH;
    *number = has_operand ? (int32_t)cursor_big_endian(code, opcode == BIPUSH ? 1 : 2)
                          : (int32_t)opcode - ICONST_0;
    return !code->failed && (has_operand || (opcode >= ICONST_0 && opcode <= ICONST_5));
}

/* Consumes an instruction that names a field or a method, and gives that name. Empty if not. */
static struct slice take_member(const struct scan *scan, struct cursor *code, unsigned opcode)
{
    return take_opcode(code, opcode) ? member_at(scan->reader, read_u16(code)).name : slice_of("");
}

static struct error *take_text(struct scan *scan, struct slice bytes, const char **text)
{
    put_utf8(&scan->text, bytes);
    return buffer_take(&scan->text, scan->arena, text);
}

static struct error *add_key(struct scan *scan, struct slice constant, int32_t number)
{
    struct enum_key key = {"", number, NULL};
    if (slice_is_empty(constant) || slice_length(constant) > MOST_NAME_BYTES)
        return NULL;
    TRY(take_text(scan, constant, &key.constant));
    TRY_ALLOCATE(VECTOR_PUSH(&scan->keys, key));
    return NULL;
}

/* An enum makes each constant with `new Kind("NAME", ORDINAL, ...)`. */
static struct error *read_constant(struct scan *scan, struct cursor code)
{
    int32_t ordinal;
    if (!take_opcode(&code, NEW) || !read_u16(&code) || !take_opcode(&code, DUP))
        return NULL;
    bool is_wide = take_opcode(&code, LDC_W);
    if (!is_wide && !take_opcode(&code, LDC))
        return NULL;
    uint32_t index = (uint32_t)cursor_big_endian(&code, is_wide ? 2 : 1);
    struct cursor string =
        cursor_over(constant_at(scan->reader, index, (enum constant_tag)CONSTANT_STRING));
    /* A later `new Other("text", 1)` is not a constant, and its number is not the next one. */
    if (!take_number(&code, &ordinal) || (size_t)ordinal != scan->keys.length)
        return NULL;
    return add_key(scan, constant_at(scan->reader, read_u16(&string), CONSTANT_UTF8), ordinal);
}

/* Reads `[Kind.NAME.ordinal()] = NUMBER`. */
static struct error *read_map_entry(struct scan *scan, struct cursor code)
{
    int32_t number;
    struct slice constant = take_member(scan, &code, GETSTATIC);
    if (!slice_equals(take_member(scan, &code, INVOKEVIRTUAL), "ordinal") ||
        !take_number(&code, &number) || !take_opcode(&code, IASTORE))
        return NULL;
    return add_key(scan, constant, number);
}

static bool is_map(struct slice field)
{
    return slice_length(field) <= MOST_NAME_BYTES &&
           (slice_starts_with(field, "$SwitchMap$") ||
            slice_starts_with(field, "$EnumSwitchMapping$"));
}

/*
 * javac loads the map from its field for each entry. Kotlin may fill it first, and then store it.
 */
static struct error *read_maps(struct scan *scan, struct cursor code)
{
    size_t placed = 0;
    for (; cursor_left(&code); cursor_bytes(&code, 1)) {
        struct cursor rest = code;
        struct slice map = take_member(scan, &rest, GETSTATIC);
        if (is_map(map)) {
            TRY(read_map_entry(scan, rest));
            code = rest;
        } else {
            TRY(read_map_entry(scan, code));
            rest = code;
            map = take_member(scan, &rest, PUTSTATIC);
        }
        for (; is_map(map) && placed < scan->keys.length; placed++)
            TRY(take_text(scan, map, &scan->keys.items[placed].map));
    }
    scan->keys.length = placed;
    return NULL;
}

static int compare_keys(const void *a_pointer, const void *b_pointer)
{
    const struct enum_key *a = a_pointer, *b = b_pointer;
    return a->number != b->number ? COMPARE(a->number, b->number) : strcmp(a->map, b->map);
}

struct error *enum_keys_read(struct arena *arena, const struct class_reader *reader,
                             struct cursor attributes, enum_key_list *keys)
{
    CLEANUP(scan_deinit) struct scan scan = {.reader = reader, .arena = arena};
    struct cursor attribute = take_attribute(reader, &attributes, "Code");
    cursor_bytes(&attribute, 4); /* the sizes of the frame */
    struct cursor code = cursor_section(&attribute, cursor_big_endian(&attribute, 4));
    /* The patterns are long and checked against the constants, so each byte is tried as a start. */
    if (reader->access & ACCESS_ENUM) {
        for (; cursor_left(&code); cursor_bytes(&code, 1))
            TRY(read_constant(&scan, code));
    } else {
        TRY(read_maps(&scan, code));
    }
    SORT(scan.keys, compare_keys);
    *keys = (enum_key_list){0};
    TRY_ALLOCATE(!scan.keys.length || ARENA_COPY_LIST(arena, keys, scan.keys));
    return NULL;
}

const char *enum_keys_find(enum_key_list keys, const char *map, int32_t number)
{
    const struct enum_key wanted = {map, number, NULL};
    const struct enum_key *key =
        keys.length ? bsearch(&wanted, keys.items, keys.length, sizeof wanted, compare_keys) : NULL;
    return key ? key->constant : NULL;
}
