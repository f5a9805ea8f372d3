/* Memory that is freed all at once. Starts as {0}. Allocation returns NULL when memory runs out. */
#pragma once

#include "base/common.h"

struct arena {
    struct arena_block *blocks;
    char *next;
    size_t left;
};

void arena_deinit(struct arena *arena);

/* Frees everything but keeps the newest block, for an arena that is refilled many times. */
void arena_reset(struct arena *arena);

/* Moves all of `source`'s memory to `arena`; pointers into it stay valid. */
void arena_absorb(struct arena *arena, struct arena *source);

/* A zeroed array, aligned for 64-bit values. Not NULL when `count` is 0. */
MUST_CHECK void *arena_allocate(struct arena *arena, size_t count, size_t size);

/* The same without zeroing, for an array that the caller fills. */
MUST_CHECK void *arena_reserve(struct arena *arena, size_t count, size_t size);
MUST_CHECK void *arena_copy(struct arena *arena, const void *items, size_t count, size_t size);

/* NUL-terminated copies. */
MUST_CHECK char *arena_text(struct arena *arena, const char *text, size_t length);
MUST_CHECK char *arena_string(struct arena *arena, const char *string);
MUST_CHECK PRINTF_LIKE(2) char *arena_format(struct arena *arena, const char *format, ...);

/* Makes the SPAN at `span` a copy of a SPAN or VECTOR. NULL when memory runs out. */
#define ARENA_COPY_LIST(arena, span, list)                                                         \
    ((span)->length = (list).length,                                                               \
     (span)->items = arena_copy(arena, (list).items, (list).length, sizeof *(list).items))
