/* Shared by the combine_*.c files; see combine.h. */
#pragma once

#include "base/name_table.h"
#include "model/combine.h"

struct summed_row {
    struct row row;
    size_t spreads; /* how many parts gave it a spread */
};

struct combiner {
    struct arena *arena;
    enum family family;
    unsigned *notes;
    VECTOR(struct summed_row) rows; /* the list being added up */
    struct name_table row_index;    /* into `rows`, once that is long */
};

void combiner_deinit(struct combiner *combiner);

static inline void add_weighted(uint64_t *total, uint64_t count, uint64_t weight, unsigned *notes)
{
    if (__builtin_mul_overflow(count, weight, &count) ||
        __builtin_add_overflow(*total, count, total)) {
        *total = UINT64_MAX;
        *notes |= COMBINE_SATURATED;
    }
}

/* Adds a row to the one of its name in combiner->rows. NULL when memory runs out. */
MUST_CHECK struct summed_row *combiner_add_row(struct combiner *combiner, const struct row *row,
                                               uint64_t weight);
MUST_CHECK bool combiner_add_rows(struct combiner *combiner, row_list rows, uint64_t weight);

/* Moves combiner->rows to the arena, in no particular order. */
MUST_CHECK bool combiner_take_rows(struct combiner *combiner, row_list *rows);

/* `result` already has its runs and exception_seen. */
MUST_CHECK struct error *combine_sites(struct combiner *combiner, const struct weighted_info *parts,
                                       size_t count, struct profiling_info *result);
MUST_CHECK struct error *combine_contexts(struct combiner *combiner,
                                          const struct weighted_info *parts, size_t count,
                                          context_list *result);
