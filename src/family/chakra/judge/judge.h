/* The family's part in a diff. */
#pragma once

#include "findings/judge.h"

extern const struct judge chakra_judge;

/* For site_kind.judge. */
MUST_CHECK struct error *decide_slot(struct comparison *comparison);
