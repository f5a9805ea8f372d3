/* Merging the records whose names lie in one range, with those of one name in memory at a time. */
#pragma once

#include "merge/stream.h"
#include "merge/walk.h"
#include "packed/record_writer.h"

struct merge_range {
    const struct profile_header *header; /* of the whole merge */
    const struct selection *selection;
    walk_range sources;
    struct record_writer *out;
    struct merge_notes notes;
};

MUST_CHECK struct error *merge_range(struct merge_range *range);
