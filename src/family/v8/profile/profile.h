/* From one isolate's log, with its coverage if there is any, to a profile. */
#pragma once

#include "family/v8/log/log.h"

/* The names of the scripts that the recorder adds to a program start like this. */
#define RECORDER_SCRIPT "proftools-preload"

/* `profile` starts as {0}. Paths are from the working folder. */
MUST_CHECK struct error *v8_make_profile(struct v8_log *log, bool has_counts,
                                         const struct warnings *warnings, struct profile *profile);
