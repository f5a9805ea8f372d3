/* Findings for a measured change: where the samples show the time, and what the counts say there.
 */
#pragma once

#include "findings/comparison.h"

/* Call it before any change has a cause, since those are pointers. */
MUST_CHECK struct error *make_room_for_time(struct comparison *comparison);

/* After all other findings, which it ranks by real time. It also remarks on what was not timed. */
MUST_CHECK struct error *explain_time(struct comparison *comparison);
