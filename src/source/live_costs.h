/* What the JIT does badly in a live profile: its table calls, and what keeps deoptimizing. */
#pragma once

#include "model/cost_ranking.h"

/* By the sampled time of each one's line. Without samples, by the counts of the warm-up. */
MUST_CHECK struct error *rank_live_costs(const struct profile *profile, cost_ranking *items);
