/* From the samples in one isolate's log to the time spent on each line. */
#pragma once

#include "family/v8/log/log.h"
#include "model/selection.h"
#include "model/time_spent.h"

/* The log was read with `keeps_stacks`. Paths are from the working folder. */
MUST_CHECK struct error *v8_tally_samples(struct v8_log *log, const struct selection *selection,
                                          const struct warnings *warnings,
                                          struct time_tally *tally);
