#include "base/arena.h"

#include "base/memory.h"

#include <sanitizer/asan_interface.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum { ALIGNMENT = 8, FIRST_BLOCK_BYTES = 16 << 10, LARGEST_BLOCK_BYTES = 16 << 20 };

struct arena_block {
    struct arena_block *older;
    size_t size;
    _Alignas(ALIGNMENT) char bytes[];
};

static void free_blocks(struct arena_block *block)
{
    while (block) {
        struct arena_block *older = block->older;
        memory_free(block);
        block = older;
    }
}

static void start_block(struct arena *arena)
{
    arena->next = arena->blocks->bytes;
    arena->left = arena->blocks->size;
    ASAN_POISON_MEMORY_REGION(arena->next, arena->left);
}

void arena_deinit(struct arena *arena)
{
    free_blocks(arena->blocks);
    *arena = (struct arena){0};
}

void arena_reset(struct arena *arena)
{
    if (!arena->blocks)
        return;
    free_blocks(arena->blocks->older);
    arena->blocks->older = NULL;
    start_block(arena);
}

void arena_absorb(struct arena *arena, struct arena *source)
{
    /* They go behind the block that is being filled. */
    struct arena_block **place = arena->blocks ? &arena->blocks->older : &arena->blocks,
                       **end = &source->blocks;
    while (*end)
        end = &(*end)->older;
    *end = *place;
    *place = source->blocks;
    *source = (struct arena){0};
}

static bool add_block(struct arena *arena, size_t needed)
{
    size_t size = arena->blocks ? MIN_OF(arena->blocks->size, LARGEST_BLOCK_BYTES / 4) * 4
                                : FIRST_BLOCK_BYTES;
    size = MAX_OF(size, needed);
    struct arena_block *block = memory_resize(NULL, 1, sizeof *block + size);
    if (!block)
        return false;
    block->older = arena->blocks;
    block->size = size;
    arena->blocks = block;
    start_block(arena);
    return true;
}

void *arena_reserve(struct arena *arena, size_t count, size_t size)
{
    size_t bytes;
    if (__builtin_mul_overflow(count, size, &bytes) || bytes > SIZE_MAX / 2)
        return NULL;
    size_t padded = (bytes + ALIGNMENT - 1) & ~(size_t)(ALIGNMENT - 1);
    if ((padded > arena->left || !arena->next) && !add_block(arena, padded))
        return NULL;
    char *start = arena->next;
    arena->next += padded;
    arena->left -= padded;
    ASAN_UNPOISON_MEMORY_REGION(start, bytes);
    return start;
}

void *arena_allocate(struct arena *arena, size_t count, size_t size)
{
    void *items = arena_reserve(arena, count, size);
    return items ? memset(items, 0, count * size) : NULL;
}

void *arena_copy(struct arena *arena, const void *items, size_t count, size_t size)
{
    void *copy = arena_reserve(arena, count, size);
    return copy && count ? memcpy(copy, items, count * size) : copy;
}

char *arena_text(struct arena *arena, const char *text, size_t length)
{
    char *copy = arena_reserve(arena, length + 1, 1);
    if (!copy)
        return NULL;
    if (length)
        memcpy(copy, text, length);
    copy[length] = '\0';
    return copy;
}

char *arena_string(struct arena *arena, const char *string)
{
    return arena_text(arena, string, strlen(string));
}

char *arena_format(struct arena *arena, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);
    char *text = length < 0 ? NULL : arena_reserve(arena, (size_t)length + 1, 1);
    if (!text)
        return NULL;
    va_start(arguments, format);
    vsnprintf(text, (size_t)length + 1, format, arguments);
    va_end(arguments);
    return text;
}
