/* profrecord --pid, for HotSpot. */
#pragma once

#include "record/record.h"

MUST_CHECK struct error *jvm_read_running(const struct running_options *options,
                                          struct profile *profile);
