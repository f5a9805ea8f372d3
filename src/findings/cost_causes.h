/* Which changes in cost follow from another change. */
#pragma once

#include "findings/comparison.h"

/* Before the family's find_causes(): each change in a method's cost. */
MUST_CHECK struct error *find_causes_of_cost(struct comparison *comparison);

/* After it: gives each finding the impact of all that follow from it. */
void sum_impacts(struct comparison *comparison);

static inline bool is_finding(const struct change *change)
{
    return change->severity != SEVERITY_NOTE && !change->cause;
}

/* One new type that reaches ten sites is one finding: the costliest, with the others after it. */
MUST_CHECK struct error *group_by_new_type(change_vector *changes);
