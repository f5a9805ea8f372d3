/* Running a command under the real JIT, and keeping where its time went. */
#pragma once

#include "model/time_spent.h"
#include "record/record.h"
#include "record/repeat.h"

struct run;

/* False if PROFTOOLS_SAMPLES is 0. */
bool recordings_keep_samples(void);

/*
 * Sums the runs of the command, for options->family, which must be set. It changes the environment
 * and the signal mask meanwhile. `samples` starts as {0}; see model/time_spent.h.
 */
MUST_CHECK struct error *sample_command(const struct record_options *options,
                                        struct profile *samples);

/*
 * Repeats the run that left `profile`, without its output, and adds the samples to that. If it
 * cannot, that is a warning.
 */
MUST_CHECK struct error *sample_again(const struct run *counted, const struct repeat_watch *first,
                                      struct profile *profile, bool *interrupted);
