/* Claims that a method's estimated cost changed, for any family that has one. */
#pragma once

#include "findings/comparison.h"

/* A smaller impact is not even a note. */
#define LEAST_IMPACT 0.0002

typedef struct error *subject_judge(struct comparison *comparison, const struct subject *subject);

/*
 * Fills comparison->cost for each part of each method's cost that changed, and for each method that
 * makes its callees cost more or less, and calls `judge`. Dispatch at a method's own sites is left
 * to the family's rules for sites.
 */
MUST_CHECK struct error *for_each_cost_subject(struct comparison *comparison, subject_judge *judge);

/* Fills comparison->cost with the dispatch at the subject's sites. */
void measure_site_cost(struct comparison *comparison);

/* How much of the subject's part is in methods that were left out. */
double cost_left_out(const struct comparison *comparison, enum side side);

/* Whether the ledger has moved the entry's cost to the callee that is too big to inline. */
bool is_charged_to_callee(const struct comparison *comparison, enum side side,
                          const struct section_entry *entry);

/* Of the subject's cost of lost inlining, what lies at its own calls and not in its own size. */
double inlining_lost_at_calls(const struct comparison *comparison, enum side side);

/* "; 900 of them reach NAME, 330 bytes" for the callee whose calls there changed most, if any. */
evidence_writer put_uninlined_callee;

/* The site to show for a method's part: where it changed most. Leaves both NULL if nowhere. */
MUST_CHECK struct error *find_costly_place(struct comparison *comparison, struct change *change);

/* The site at the index, or a stand-in for a place that has none. NULL if memory runs out. */
const struct site *site_to_show(struct arena *arena, const struct profiling_info *info,
                                int32_t index);

doubt_test doubt_if_cost_only_moved, doubt_if_impact_is_small, doubt_if_run_is_longer,
    doubt_if_work_varied, doubt_if_run_is_short, doubt_if_site_is_steady;

/* "1,200,000 objects, 3 arrays" */
evidence_writer put_cost_evidence;
