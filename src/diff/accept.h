/* Applying the policy's list of accepted changes. */
#pragma once

#include "diff/comparison.h"

/* Makes notes of the changes that match and of what follows from them. Remarks on stale entries. */
MUST_CHECK struct error *accept_changes(struct comparison *comparison);

/* Whether the policy would accept the change, were it a regression. */
bool would_accept_regression(const struct comparison *comparison, const struct change *change);

/* The part of its own impact that the policy takes off a budget. */
double accepted_impact(const struct change *change);
