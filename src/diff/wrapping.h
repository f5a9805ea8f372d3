/*
 * A method's own counters stick at 2^30, but its sites count on, exactly, until one wraps at 2^32.
 * A wrap leaves no mark, so it is told from counts that are too small to fit the others.
 */
#pragma once

#include "diff/comparison.h"

/* Brings the comparison's counter_reach up to date for the subject's methods. */
void measure_counter_reach(struct comparison *comparison);

/* Whether the subject's site on that side, or any site if it is a method, may have wrapped. */
bool may_have_wrapped(const struct comparison *comparison, enum side side);

/* Whether NEW's counts of the subject's method are known to lack some of its cost. */
bool new_cost_is_uncounted(const struct comparison *comparison);
