/* One layout of ChakraCore's value types. value_type.c picks it by family. */
#pragma once

#include "base/buffer.h"
#include "base/slice.h"

struct value_layout {
    uint16_t (*join)(uint16_t a, uint16_t b);
    uint16_t (*canonical)(uint16_t type);
    bool (*is_valid)(uint16_t type);
    void (*put_name)(struct buffer *buffer, uint16_t type);
    bool (*find_name)(struct slice name, uint16_t *type);

    /* What bits 2, 4, 8, 16, 32 and 64 of the implicit call flags mean, and the name of 128. */
    const char *implicit_causes[6];
    const char *implicit_async;
};

extern const struct value_layout legacy_value_layout, current_value_layout;
