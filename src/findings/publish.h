/* The last step. */
#pragma once

#include "findings/comparison.h"

/* Fills the findings' changes, remarks and totals. */
MUST_CHECK struct error *publish_changes(struct comparison *comparison);
