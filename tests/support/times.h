/* Looking at sampled time in tests. */
#pragma once

#include "model/time_spent.h"

/* "METHOD:LINE KEY NAME MICROSECONDS" for each entry, one to a line. "-" stands for what is absent.
 */
const char *times_listed(struct time_tally *tally);
