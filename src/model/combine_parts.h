/* Shared by the combine_*.c files and by site_kind.combine; see combine.h. */
#pragma once

#include "base/name_table.h"
#include "model/combine.h"
#include "model/fields.h"

struct summed_row {
    struct row row;
    size_t spreads; /* how many parts gave it a spread */
};

struct combiner {
    struct arena *arena;
    const struct profile_header *header; /* of the whole merge */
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

/*
 * Adds one part's numbers to `sum` by the table's rules. The caller then adds `known` to the sum's.
 */
void combine_fields(const struct field *table, const void *part, uint32_t known, uint64_t weight,
                    void *sum, uint32_t sum_known, unsigned *notes);

/* One record's way through its sites. */
struct site_part {
    const struct profiling_info *info;
    uint64_t weight;
    size_t passed;
    const struct site *site; /* its form of the site being added up, or NULL */
};

/* A site being added up. */
struct site_sum {
    SPAN(struct site_part) parts;
    const struct site *first; /* the form of one part that has it */
    struct site *site;        /* the sum: its shape, and the numbers of the field table's rules */
    struct profiling_info *info; /* the sum of the method, whose last site this is */
    bool parts_differ;           /* combine sets this if the parts turn out to be different code */
};

#define FOR_EACH_PRESENT(part, parts)                                                              \
    FOR_EACH (part, parts)                                                                         \
        if ((part)->site)

/* site_kind.combine for a site that has counts: its rows, reasons, spreads and moments. */
MUST_CHECK bool combine_counted_site(struct combiner *combiner, struct site_sum *sum);

/* site_kind.settle for the same. */
void settle_counted_site(const struct profiling_info *info, struct site *site);

/* `result` already has its runs and exception_seen. */
MUST_CHECK struct error *combine_sites(struct combiner *combiner, const struct weighted_info *parts,
                                       size_t count, struct profiling_info *result);
MUST_CHECK struct error *combine_contexts(struct combiner *combiner,
                                          const struct weighted_info *parts, size_t count,
                                          context_list *result);
