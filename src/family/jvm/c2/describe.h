/* C2's decisions in words. Names in them are not escaped. */
#pragma once

#include "model/profile.h"

/* "through a table, since A and B arrived first", and then what C2's log says, if there is one. */
void c2_put_decision(struct buffer *out, const struct profile_header *header,
                     const struct profiling_info *info, const struct site *site);
