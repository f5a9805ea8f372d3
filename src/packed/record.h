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
    uint64_t unwanted;      /* the place of the counters of contexts that are not kept */
};

/*
 * Builds `info` in `arena` from the record's shape and names, with all its counters 0. `places`
 * starts as {0}, can be used again, and needs vector_release(). False if memory runs out; a fault
 * in the record fails one of its cursors.
 */
MUST_CHECK bool packed_read_shape(struct packed_record *record, const struct family *family,
                                  name_list strings, struct arena *arena, bool keeps_contexts,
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

/* After the counters comes how the work and the shares differed between runs. */

static inline struct count_range packed_read_work_range(struct cursor *counters)
{
    uint64_t low = cursor_varint(counters);
    return (struct count_range){low, cursor_varint(counters)};
}

/* The next site, from `first` on, that has a spread. `site_count` if there is none. */
static inline size_t packed_read_spread_site(struct cursor *counters, size_t first,
                                             size_t site_count)
{
    if (!cursor_left(counters))
        return site_count;
    uint64_t skipped = cursor_varint(counters);
    if (skipped < site_count - first)
        return first + (size_t)skipped;
    cursor_fail(counters);
    return site_count;
}

static inline void packed_read_share(struct cursor *counters, struct spread *spread,
                                     struct moments *moments)
{
    spread->low = (uint32_t)cursor_varint_at_most(counters, SHARE_ALL);
    spread->high = spread->low + (uint32_t)cursor_varint_at_most(counters, SHARE_ALL - spread->low);
    moments->sum = cursor_varint(counters);
    moments->squares = cursor_varint(counters);
}

/* Reads all of that into `info`. */
void packed_read_spreads(struct cursor *counters, struct counter_form form,
                         struct profiling_info *info);
