/* The family's part in a diff. */
#pragma once

#include "findings/judge.h"

extern const struct judge jvm_judge;

/* For site_kind.judge. Each needs the site's shares to have been measured. */
MUST_CHECK struct error *decide_branch(struct comparison *comparison);
MUST_CHECK struct error *decide_switch(struct comparison *comparison);
MUST_CHECK struct error *decide_dispatch(struct comparison *comparison);
