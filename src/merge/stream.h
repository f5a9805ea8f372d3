/* Merging sorted, packed profiles through a heap, with one record of each in memory at a time. */
#pragma once

#include "base/buffer.h"
#include "model/selection.h"

struct packed_part {
    const char *name;
    struct buffer bytes; /* a .profb file */
    uint64_t weight;
};

/* What a merge has to tell the user. */
struct merge_notes {
    unsigned bits;                /* COMBINE_SATURATED and the like */
    struct buffer differing_code; /* the names of such methods, each with a NUL */
};

/* The parts are compatible. Appends a .profb file to `out`. */
MUST_CHECK struct error *merge_packed(const struct packed_part *parts, size_t count,
                                      const struct selection *selection, struct buffer *out,
                                      struct merge_notes *notes);
