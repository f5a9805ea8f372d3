/* Findings that a second recording of the same program confirms. */
#pragma once

#include "findings/comparison.h"

/* Makes a note of each finding that options.earlier lacks. */
MUST_CHECK struct error *doubt_unrepeated(struct comparison *comparison);
