/* The last step of a diff. */
#pragma once

#include "diff/comparison.h"

/* Fills the diff's changes, remarks, totals and verdict. */
MUST_CHECK struct error *publish_changes(struct comparison *comparison);
