/*
 * The quick way to add up records that have the same shape: build that shape once, and add the
 * counters as vectors. It gives what combine_infos() gives, or else declines.
 */
#pragma once

#include "merge/counter_table.h"

/* Starts as {0}, but for `header`, which is that of the whole merge. */
struct vector_adder {
    const struct profile_header *header;
    struct counter_places places;
};

void vector_adder_deinit(struct vector_adder *adder);

/*
 * Builds the sum in `arena`, and sets `added`. It declines records that differ in shape, sums that
 * saturate, and faults, which the general path then reports.
 */
MUST_CHECK struct error *vector_sum(struct vector_adder *adder, const struct stored_part *parts,
                                    size_t count, struct arena *arena, struct profiling_info *sum,
                                    bool *added);
