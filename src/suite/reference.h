/* The commit that stands in for the baselines, under --against and --bisect. */
#pragma once

#include "suite/past.h"

/*
 * Builds the commit, which the user called `revision`, records each test there, and makes `options`
 * compare with those profiles. If today's workload does not build or run there, the commit's own is
 * used, which the other side must then have too: see the reference tree's `workload_commit`.
 */
MUST_CHECK struct error *reference_record(struct run_options *options, const char *revision,
                                          const char *commit);

/* The same with the commit's own workload from the start. */
MUST_CHECK struct error *reference_record_as_it_was(struct run_options *options,
                                                    const char *revision, const char *commit);

/* Compares the user's work tree, as it stands, with the revision. The suite's path must be
 * relative. */
MUST_CHECK struct error *suite_run_against(const struct suite *suite,
                                           const struct run_options *options, const char *revision,
                                           result_list results);
