/* Small language helpers that every module uses. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define MUST_CHECK __attribute__((warn_unused_result))
#define PRINTF_LIKE(format_at) __attribute__((format(printf, format_at, (format_at) + 1)))

/* Inlines all that a hot function calls, so that its state can stay in registers. */
#define FLATTEN __attribute__((flatten))

/* Calls `function(&variable)` when the variable goes out of scope. */
#define CLEANUP(function) __attribute__((cleanup(function)))

#define LENGTH_OF(array) (sizeof(array) / sizeof((array)[0]))
#define MIN_OF(a, b) ((a) < (b) ? (a) : (b))
#define MAX_OF(a, b) ((a) > (b) ? (a) : (b))
#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

/* An array that something else owns, usually an arena. */
#define SPAN(type)                                                                                 \
    struct {                                                                                       \
        __typeof__(type) *items;                                                                   \
        size_t length;                                                                             \
    }

typedef SPAN(const char *) name_list;

/* Visits a pointer to each item of a SPAN or VECTOR, which must not grow meanwhile. */
#define FOR_EACH(item, list)                                                                       \
    for (__typeof__ (&*(list).items)(item) = (list).items;                                         \
         (item) && (item) < (list).items + (list).length; (item)++)

/* qsort() over a SPAN or VECTOR, which may be empty. Not stable. */
#define SORT(list, compare) sort_items((list).items, (list).length, sizeof *(list).items, compare)

void sort_items(void *items, size_t length, size_t item_size,
                int (*compare)(const void *, const void *));

bool names_contain(name_list names, const char *name);

static inline uint64_t saturating_add(uint64_t a, uint64_t b)
{
    uint64_t sum;
    return __builtin_add_overflow(a, b, &sum) ? UINT64_MAX : sum;
}

static inline uint64_t saturating_multiply(uint64_t a, uint64_t b)
{
    uint64_t product;
    return __builtin_mul_overflow(a, b, &product) ? UINT64_MAX : product;
}
