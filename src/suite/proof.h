/* Running the suite that --init wrote, as its user will. */
#pragma once

#include "suite/runner.h"

/*
 * Runs the suite at the relative `path`, which has one test and is built, against its baseline and
 * against HEAD. `out` gets what that proved, and what to mend; a failed proof is no error.
 */
MUST_CHECK struct error *prove_suite(const char *path, const struct run_options *options,
                                     struct buffer *out);
