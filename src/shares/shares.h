/* The gate on findings, for --fail-on and for profiles without a cost that can be judged. */
#pragma once

#include "findings/findings.h"

/* `shortfall` is what find_shortfall() gave. */
struct verdict shares_decide(const struct findings *findings, unsigned fail_on,
                             enum obstacle shortfall);
