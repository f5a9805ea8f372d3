/* Counting the parts of the cost estimate for the records of one JVM. */
#pragma once

#include "family/jvm/c2/model.h"
#include "family/jvm/classes/hierarchy.h"
#include "family/jvm/cost/flow.h"
#include "model/profile.h"

/*
 * Fills the sections of keys.h. `steps` has the bytecodes of all records, one after another, and
 * `step_counts` how many each has. Rows must still be in the order in which their types arrived,
 * and copies of a class not yet added up. `hierarchy` may be NULL. With `only_predicts`, it
 * stores how C2 makes each call and who calls whom, and no cost.
 */
MUST_CHECK struct error *estimate_cost(struct profile *profile, step_list steps,
                                       const size_t *step_counts, struct hierarchy *hierarchy,
                                       bool only_predicts);
