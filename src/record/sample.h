/* Running a command under the real JIT, to see where its time goes. */
#pragma once

#include "record/record.h"

/*
 * Sums the runs of the command, for options->family, which must be set. It changes the environment
 * and the signal mask meanwhile. `samples` starts as {0}; see model/time_spent.h.
 */
MUST_CHECK struct error *sample_command(const struct record_options *options,
                                        struct profile *samples);
