/* The numbers that a class's initializer gives to enum constants, which switches then test. */
#pragma once

#include "base/arena.h"
#include "family/jvm/classes/class_reader.h"

struct enum_key {
    const char *map; /* the array field that holds the number; "" for the constant's own ordinal */
    int32_t number;
    const char *constant;
};

typedef SPAN(struct enum_key) enum_key_list;

/* `attributes` are those of <clinit>. Code of another shape than a compiler's gives no keys. */
MUST_CHECK struct error *enum_keys_read(struct arena *arena, const struct class_reader *reader,
                                        struct cursor attributes, enum_key_list *keys);

/* NULL if there is no such key. */
const char *enum_keys_find(enum_key_list keys, const char *map, int32_t number);
