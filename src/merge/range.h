/* Merging the records whose names lie in one range, with those of one name in memory at a time. */
#pragma once

#include "merge/stream.h"
#include "packed/reader.h"
#include "packed/record_writer.h"

/* One part's records in the range: from its reader's place up to record `end`. */
struct range_source {
    struct packed_reader reader;
    size_t end;
    uint64_t weight;
};

struct merge_range {
    const struct profile_header *header; /* of the whole merge */
    const struct selection *selection;
    SPAN(struct range_source) sources;
    struct record_writer *out;
    struct merge_notes notes;
};

MUST_CHECK struct error *merge_range(struct merge_range *range);
