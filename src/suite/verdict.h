/* Comparing a test's profile with its baseline, and blessing it. */
#pragma once

#include "diff/diff.h"
#include "suite/recordings.h"
#include "suite/runner.h"

/* Fills in `result`, which has its test. A fault that concerns only this test goes there too. */
MUST_CHECK struct error *judge_test(const struct suite *suite, const struct run_options *options,
                                    struct recordings *recordings, struct test_result *result);

/* An error if the test has a budget and its baseline, read from `path`, has no cost data. */
MUST_CHECK struct error *check_baseline_cost(const struct test *test,
                                             const struct profile *baseline, const char *path);

/* Adds the suite's policy, and then the test's own, to `policy`. */
MUST_CHECK struct error *test_policy(const struct suite *suite, const struct test *test,
                                     struct policy *policy);

/* The test's gate, for comparing its run with `old_name`. */
struct diff_options test_diff_options(const struct test *test, const struct policy *policy,
                                      const char *old_name);

/* Whether a bless would leave the diff's old side alone. */
bool baseline_fits(const struct diff *diff);
