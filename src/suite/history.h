/*
 * Testing against other commits. Each is built and run in a temporary work tree, with today's
 * suite, whose path must be relative. `results->tests` has a zeroed item for each test.
 */
#pragma once

#include "suite/runner.h"

/* Compares the user's work tree, as it stands, with the revision. */
MUST_CHECK struct error *suite_run_against(struct suite *suite, const struct run_options *options,
                                           const char *revision, struct results *results);

/* Gives the results of the first commit in "GOOD..BAD" that fails against GOOD, or else BAD's. */
MUST_CHECK struct error *suite_bisect(struct suite *suite, const struct run_options *options,
                                      const char *range, struct results *results);
