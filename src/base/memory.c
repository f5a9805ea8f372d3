#include "base/memory.h"

#include <malloc.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

/* Vectors of every item type share this layout; memcpy() keeps the aliasing rules. */
typedef VECTOR(char) any_vector;

enum { PAGE_BYTES = 4096, HUGE_PAGE_BYTES = 2 << 20 };

/*
 * Left alone, malloc() moves large blocks into its heap once one has been freed. The gaps between
 * them there would make a merge's memory grow with the number of its inputs.
 */
void memory_configure(void)
{
    mallopt(M_MMAP_THRESHOLD, HUGE_PAGE_BYTES);
    mallopt(M_TRIM_THRESHOLD, 2 * HUGE_PAGE_BYTES); /* in malloc()'s own proportion */
}

/* Taking a fault for each small page would cost a third of the time to load a large profile. */
static void *prefer_huge_pages(char *block, size_t bytes)
{
    size_t into_page = (uintptr_t)block % PAGE_BYTES;
    size_t before_huge_page = -(uintptr_t)block % HUGE_PAGE_BYTES;
    if (block && bytes >= before_huge_page + HUGE_PAGE_BYTES)
        madvise(block - into_page, bytes + into_page, MADV_HUGEPAGE);
    return block;
}

void *memory_allocate(size_t count, size_t size)
{
    return prefer_huge_pages(calloc(MAX_OF(count, 1), MAX_OF(size, 1)), count * size);
}

void *memory_resize(void *block, size_t count, size_t size)
{
    size_t bytes;
    if (__builtin_mul_overflow(count, size, &bytes))
        return NULL;
    /* A huge page starts at a multiple of its size, so a 3 MB block elsewhere may hold none. */
    if (!block && bytes >= HUGE_PAGE_BYTES)
        return prefer_huge_pages(memalign(HUGE_PAGE_BYTES, bytes), bytes);
    return prefer_huge_pages(realloc(block, MAX_OF(bytes, 1)), bytes);
}

void memory_free(void *block)
{
    free(block);
}

void memory_trim(void)
{
    malloc_trim(0);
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
