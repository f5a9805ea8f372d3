/* Which changes in cost follow from another change. */
#pragma once

#include "diff/comparison.h"

/* Before the family's find_causes(): each change in a method's cost. */
MUST_CHECK struct error *find_causes_of_cost(struct comparison *comparison);

/* After it: gives each finding the impact of all that follow from it. */
void sum_impacts(struct comparison *comparison);
