/* What --init tells of a workload that will show less than its user may expect. */
#pragma once

#include "base/buffer.h"
#include "base/error.h"

/* `recording` is the path of a profile with the tests' own code, which lies under `workload`. `per`
 * may be NULL. */
MUST_CHECK struct error *put_workload_notes(struct buffer *out, const char *recording,
                                            name_list workload, const char *per,
                                            bool has_several_loops);
