/* The model's invariants, which every loader's result passes through. */
#pragma once

#include "model/profile.h"

/*
 * Puts sites, contexts and rows in order, and fills in `runs` if it is 0. Then an error if the
 * record cannot be true, such as a branch taken more often than it ran. The message names the
 * method and the site; the loader adds the place in the file.
 */
MUST_CHECK struct error *validate_info(const struct profile_header *header,
                                       struct profiling_info *info);

/* One event a nanosecond takes four months to get there. Such a record is sound, but suspect. */
#define UNREACHABLE_COUNT "has a count of over 1e16 in one run, which no run could reach"
bool has_unreachable_count(const struct profiling_info *info);

/* Puts the header's lists in order. Then an error if it cannot be true. */
MUST_CHECK struct error *validate_header(struct profile_header *header);

/* family.validate and site_kind.validate for profiles that have counts. */
const char *validate_counted_info(const struct profile_header *header, struct profiling_info *info);
const char *validate_counted_site(const struct profile_header *header,
                                  const struct profiling_info *info, struct site *site);

/* Sorts the rows by name. Returns what is wrong, unless each has a name of its own. */
const char *validate_reasons(row_list reasons);
