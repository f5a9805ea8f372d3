/* The ways of naming a merge's inputs: files, folders, weights and lists. */
#pragma once

#include "merge/merge.h"

/* Starts as {0}. */
struct merge_inputs {
    struct arena arena;
    VECTOR(struct merge_input) files;
    const char *output; /* left out of folders, so that a rerun does not count it; may be NULL */
};

void merge_inputs_deinit(struct merge_inputs *inputs);

/* A file, or every file under a folder except the hidden ones. */
MUST_CHECK struct error *merge_inputs_add(struct merge_inputs *inputs, const char *path,
                                          uint64_t weight);

/* "WEIGHT,PATH" */
MUST_CHECK struct error *merge_inputs_add_weighted(struct merge_inputs *inputs, const char *text);

/* A file with "PATH" or "WEIGHT,PATH" on each line, and # before comments. */
MUST_CHECK struct error *merge_inputs_add_list(struct merge_inputs *inputs, const char *path);
