/* Sampling a test under the real JIT, when a verdict or a baseline needs that. */
#pragma once

#include "diff/diff.h"
#include "suite/runner.h"

bool test_can_be_sampled(const struct test *test);

/*
 * Samples `test.runs` runs of one side into the reading, or sets its why_unsampled. Nothing else
 * may be running. What the reading points to lives in `arena`.
 */
MUST_CHECK struct error *sample_side(struct test test, enum side side,
                                     const struct run_options *options, struct arena *arena,
                                     struct reading *reading);

/* Whether samples could change the verdict of a diff that was not timed. */
bool samples_could_tell(const struct test *test, const struct diff *diff);

/*
 * Samples the sides whose tests are not NULL, and redoes the diff with the reading. A busy machine
 * only ever slows a run, so NEW gets a few chances before its samples overrule the counts.
 */
MUST_CHECK struct error *consult_samples(const struct test *const tests[SIDES], struct diff *diff,
                                         const struct run_options *options, struct arena *arena,
                                         struct reading *reading);
