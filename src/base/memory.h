/* The one door to the heap. Every function returns NULL when memory runs out. */
#pragma once

#include "base/common.h"

/* Tunes malloc() for the whole process. Call it before any thread starts. */
void memory_configure(void);

/* A zeroed array. */
MUST_CHECK void *memory_allocate(size_t count, size_t size);

/* As realloc(): new bytes are not zeroed, and on failure `block` is untouched. */
MUST_CHECK void *memory_resize(void *block, size_t count, size_t size);

void memory_free(void *block);

/* Gives freed memory back to the system, which malloc() does not do for gaps in its heap. */
void memory_trim(void);

/* For CLEANUP(memory_release) on a pointer variable. */
void memory_release(void *pointer_variable);

/* A growable array on the heap. Starts as {0}; give it CLEANUP(vector_release). */
#define VECTOR(type)                                                                               \
    struct {                                                                                       \
        __typeof__(type) *items;                                                                   \
        size_t length, capacity;                                                                   \
    }

/* Appends the value given after `vector`. False when memory runs out. */
#define VECTOR_PUSH(vector, ...)                                                                   \
    (((vector)->length < (vector)->capacity || vector_grow(vector, sizeof *(vector)->items)) &&    \
     ((vector)->items[(vector)->length] = (__VA_ARGS__), ++(vector)->length))

MUST_CHECK bool vector_grow(void *vector, size_t item_size);
void vector_release(void *vector);
