/* Timing the two sides of a diff until the gate has seen enough, and sampling what it measured. */
#pragma once

#include "diff/diff.h"
#include "suite/runner.h"

/*
 * `tests` are the recorded test as it runs on each side, and the new one has the time limit.
 * Nothing else may be running. What `reading` points to lives in `arena`. An error means Ctrl-C or
 * trouble on this machine; a command that cannot be timed is part of the reading.
 */
MUST_CHECK struct error *time_tests(const struct test tests[SIDES], const struct diff *diff,
                                    const struct run_options *options, struct arena *arena,
                                    struct reading *reading);

/* Why the diff's two runs cannot be compared by the clock, or NULL. */
const char *obstacle_to_timing(const struct diff *diff);
