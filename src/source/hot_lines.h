/* The lines where a run's time goes, by its samples, each with what the JIT does badly there. */
#pragma once

#include "model/cost_ranking.h"
#include "source/locate.h"

/*
 * The first `most` of the locator's profile, costliest first. Without enough samples, they are
 * those of rank_costs(), by the estimate. Of a live profile, they are those of rank_live_costs().
 */
MUST_CHECK struct error *rank_lines(struct locator *locator, size_t most, cost_ranking *items);

/* All the sampled lines, with their time alone. None if there are too few samples to rank by. */
MUST_CHECK struct error *list_sampled_lines(struct locator *locator, cost_ranking *items);

MUST_CHECK struct error *locate_cost(struct locator *locator, const struct cost_item *item,
                                     struct source_place *place);
