/* Terminal colours. */
#pragma once

#include "base/buffer.h"

#define COLOR_RESET "\033[0m"
#define COLOR_BOLD "\033[1m"
#define COLOR_DIM "\033[2m"
#define COLOR_RED "\033[31m"
#define COLOR_GREEN "\033[32m"
#define COLOR_YELLOW "\033[33m"
#define COLOR_CYAN "\033[36m"

static inline void put_color(struct buffer *out, bool enabled, const char *color)
{
    if (enabled)
        put_string(out, color);
}
