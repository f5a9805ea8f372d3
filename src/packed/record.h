/*
 * One record in its three parts. Its counters are the numbers that a merge adds up, its names are
 * the strings that it mentions, and its shape is all the rest. Two runs of the same code mostly
 * differ in their counters alone.
 */
#pragma once

#include "base/cursor.h"
#include "model/fields.h"
#include "model/profile.h"
#include "packed/layout.h"

struct packed_record {
    const char *name;
    struct cursor names, shape, counters;
};

static inline bool field_is_counter(const struct field *field)
{
    return field->merge == MERGE_ADD && field->size == sizeof(uint64_t);
}

/* Where in a profiling_info each counter belongs, in the stored order. */
struct counter_places {
    uint64_t **items;
    size_t length, capacity;
    size_t before_contexts; /* how many belong to the method itself and to its sites */
};

/*
 * Builds `info` in `arena` from the record's shape and names, with all its counters 0. `places`
 * starts as {0}, can be used again, and needs vector_release(). False if memory runs out; a fault
 * in the record fails one of its cursors.
 */
MUST_CHECK bool packed_read_shape(struct packed_record *record, const struct family *family,
                                  name_list strings, struct arena *arena,
                                  struct profiling_info *info, struct counter_places *places);

/* What stands before a record's counters. */
struct counter_form {
    unsigned width; /* the bytes of each counter, 1 to 8 */
    bool has_work_range;
};

static inline struct counter_form packed_read_counter_form(struct cursor *counters)
{
    unsigned stored = (unsigned)cursor_little_endian(counters, 1);
    unsigned width = stored & ~(unsigned)PACKED_WORK_RANGE;
    if (width && width <= sizeof(uint64_t))
        return (struct counter_form){width, stored & PACKED_WORK_RANGE};
    cursor_fail(counters);
    return (struct counter_form){1, false};
}

/* Reads what follows the counters: how the work and the shares differed between runs. */
void packed_read_spreads(struct cursor *counters, struct counter_form form,
                         struct profiling_info *info);
