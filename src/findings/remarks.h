/* Remarks: sentences about the comparison as a whole, which never fail it. */
#pragma once

#include "findings/comparison.h"

/* Says what about the two recordings limits the comparison. */
MUST_CHECK struct error *remark_on_limits(struct comparison *comparison);

/* Moves comparison->text to the remarks. */
MUST_CHECK struct error *take_remark(struct comparison *comparison);
