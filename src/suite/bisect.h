/* Finding the commit that made a test fail. */
#pragma once

#include "suite/runner.h"

/*
 * Gives the results of the first commit in "GOOD..BAD" that fails against GOOD, or else BAD's. The
 * suite's path must be relative, and `results->tests` has a zeroed item for each test.
 */
MUST_CHECK struct error *suite_bisect(struct suite *suite, const struct run_options *options,
                                      const char *range, struct results *results);
