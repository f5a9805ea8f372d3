/* C2's decisions in words. Names in them are not escaped. */
#pragma once

#include "base/buffer.h"
#include "model/profiling_info.h"

/* "through a table; A and B came first". Nothing for a site that is no virtual call, or never ran.
 */
void c2_put_dispatch(struct buffer *out, const struct profiling_info *info,
                     const struct site *site);

/* What C2's log says of a place: "called (hot method too big)". */
void c2_put_decisions(struct buffer *out, const struct profiling_info *info, int32_t index);
