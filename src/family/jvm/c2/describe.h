/* C2's decisions in words. Names in them are not escaped. */
#pragma once

#include "model/profile.h"

/* "through a table, since A and B arrived first", and then what C2's log says, if there is one. */
void c2_put_decision(struct buffer *out, const struct profile_header *header,
                     const struct profiling_info *info, const struct site *site);

/* The calls through a table that a cost or an outside section has at the index. */
uint64_t c2_table_calls(const struct profiling_info *info, const char *tag, int32_t index);

/* For family.has_property. Without a stored dispatch, a call's types decide. */
enum property_answer c2_has_property(const struct profile_header *header,
                                     const struct profiling_info *info, const struct site *site,
                                     enum site_property property);
