#include "base/memory.h"

#include <stdlib.h>
#include <string.h>

/* Vectors of every item type share this layout; memcpy() keeps the aliasing rules. */
typedef VECTOR(char) any_vector;

void *memory_allocate(size_t count, size_t size)
{
    return calloc(MAX_OF(count, 1), MAX_OF(size, 1));
}

void *memory_resize(void *block, size_t count, size_t size)
{
    size_t bytes;
    if (__builtin_mul_overflow(count, size, &bytes))
        return NULL;
    return realloc(block, MAX_OF(bytes, 1));
}

void memory_free(void *block)
{
    free(block);
}

void memory_release(void *pointer_variable)
{
    void *block;
    memcpy(&block, pointer_variable, sizeof block);
    free(block);
}

bool vector_grow(void *vector, size_t item_size)
{
    any_vector grown;
    memcpy(&grown, vector, sizeof grown);
    grown.capacity = grown.capacity ? grown.capacity * 2 : 16;
    grown.items = memory_resize(grown.items, grown.capacity, item_size);
    if (!grown.items)
        return false;
    memcpy(vector, &grown, sizeof grown);
    return true;
}

void vector_release(void *vector)
{
    memory_release(vector);
    memset(vector, 0, sizeof(any_vector));
}
