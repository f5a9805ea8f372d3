/* Merging .profb files into one, with a range of method names for each thread. */
#pragma once

#include "merge/parts.h"
#include "model/selection.h"

/* What a merge has to tell. Starts as {0}. */
struct merge_notes {
    unsigned bits;                /* COMBINE_SATURATED and the like */
    struct buffer differing_code; /* the names of such methods, each with a NUL */
    bool has_unreachable_count;
    size_t vector_sums; /* how many methods vector_sum() added up */
};

void merge_notes_add(struct merge_notes *total, const struct merge_notes *part);

/*
 * Merges at least one part, all of one family, and appends a .profb file to `out`. Empties `store`.
 */
MUST_CHECK struct error *merge_packed(struct part_store *store, const struct selection *selection,
                                      unsigned threads, struct buffer *out,
                                      struct merge_notes *notes);
