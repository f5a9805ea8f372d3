/* The counters of records of one shape, as a table with a line for each record. */
#pragma once

#include "packed/reader.h"

struct counter_table {
    struct profiling_info *info; /* the shape, from packed_read_shape() */
    const struct counter_places *places;
    const struct stored_part *parts;
    size_t count;

    bool lacks_runs; /* set if a part's count of runs is 0 */

    /* From counter_table_allocate(). */
    struct counter_line *lines;
    uint64_t *sums;
};

MUST_CHECK bool counter_table_allocate(struct counter_table *table, struct arena *arena);

/*
 * Gives `info` the sums of the counters, and the spreads, moments and range of work of the runs,
 * even where those could be derived. False if a sum may saturate, or a part cannot be true.
 */
MUST_CHECK bool counter_table_add_up(struct counter_table *table);
