/* Whether the two sides hold enough for a pass to mean anything. */
#pragma once

#include "diff/comparison.h"

/* Sets diff->shortfall, for a family whose profiles have counts. Call it after the verdict. */
void judge_sufficiency(struct comparison *comparison);

/* An error that names the side which falls short and says what to do, or NULL if neither does. */
MUST_CHECK struct error *shortfall_error(const struct diff *diff);
