/* Applying the policy's list of accepted changes. */
#pragma once

#include "findings/comparison.h"

/* Makes notes of the changes that match and of what follows from them. Remarks on stale entries. */
MUST_CHECK struct error *accept_changes(struct comparison *comparison);

/* The policy's reason, if the ledger has taken the change's rise off a budget's total; or NULL. */
const char *cost_is_accepted(const struct comparison *comparison, const struct change *change);
