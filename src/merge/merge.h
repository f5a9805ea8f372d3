/* Merging runs. The result does not depend on the order or grouping of the inputs. */
#pragma once

#include "model/selection.h"

struct merge_input {
    const char *path;
    uint64_t weight;
};

struct merge_options {
    struct selection selection;
    unsigned threads; /* 0 means 1 */
    bool skip_bad;    /* warn about an input that does not load, and go on */
    const struct warnings *warnings;
};

/*
 * Loads and merges at least one file. One input of weight 1 keeps its own order; any other result
 * is sorted. `result` starts as {0}; call profile_deinit() whether or not this succeeds.
 */
MUST_CHECK struct error *merge_files(const struct merge_input *inputs, size_t count,
                                     const struct merge_options *options, struct profile *result);

/* Adds `part` to `total`, which may be {0}, and leaves `part` as {0}. `name` is for messages. */
MUST_CHECK struct error *merge_into(struct profile *total, struct profile *part, const char *name,
                                    const struct warnings *warnings);
