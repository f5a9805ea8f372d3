/* Comparing what one command does in two folders: it is recorded, timed and sampled in each. */
#pragma once

#include "diff/diff.h"
#include "suite/runner.h"

/* Set the members up to `warnings`, and zero the rest. It must not move. */
struct folder_comparison {
    struct test test;                   /* its command, selection and time limit */
    const struct diff_options *options; /* their names are the folders */
    const struct run_options *run_options;
    const struct warnings *warnings;

    struct arena arena;
    struct profile profiles[SIDES];
    struct reading reading;
    struct diff diff;
};

void folder_comparison_deinit(struct folder_comparison *comparison);

/* Fills in the diff. Ctrl-C stops the command, cleans up, and then ends us. */
MUST_CHECK struct error *compare_folders(struct folder_comparison *comparison);
