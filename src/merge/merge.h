/* Merging runs. The result does not depend on the order or grouping of the inputs. */
#pragma once

#include "base/buffer.h"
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
    void (*progress)(size_t done, size_t total); /* may be NULL; called on any thread */
};

/* Merges at least one file, and appends the result to `packed` as a .profb file. */
MUST_CHECK struct error *merge_to_packed(const struct merge_input *inputs, size_t count,
                                         const struct merge_options *options,
                                         struct buffer *packed);

/*
 * The same into `result`, which starts as {0}; call profile_deinit() whether or not this succeeds.
 * One input of weight 1 keeps its own order; any other result is sorted.
 */
MUST_CHECK struct error *merge_files(const struct merge_input *inputs, size_t count,
                                     const struct merge_options *options, struct profile *result);

/* The same for paths that all have weight 1. */
MUST_CHECK struct error *merge_paths(name_list paths, const struct merge_options *options,
                                     struct profile *result);
