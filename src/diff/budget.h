/* The verdict under a budget. */
#pragma once

#include "diff/comparison.h"

/*
 * A cost may pass the budget through many small changes, none of which is a finding. This makes
 * findings of the largest, so that a failure always shows where to look. Changes are in order.
 */
MUST_CHECK struct error *promote_over_budget(struct comparison *comparison);

/*
 * After the policy: sets the diff's verdict, and marks the findings that do not explain it brief.
 */
void judge_budget(struct comparison *comparison);
