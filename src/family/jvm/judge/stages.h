/* The JVM's part in each stage of a diff. findings/judge.h has the contracts of the jvm_ functions.
 */
#pragma once

#include "family/jvm/family.h"
#include "family/jvm/judge/judge.h"
#include "family/jvm/judge/rules.h"
#include "findings/judge.h"

/* pair.c */

uint32_t jvm_site_key(const struct site *site);
bool jvm_sites_are_related(const struct site *a, const struct site *b);
bool jvm_site_is_distinctive(const struct site *site);
bool jvm_site_is_call(const struct site *site);
bool jvm_site_can_move(const struct site *site);

/* conditions.c */

/*
 * The site's op, but the same one for a branch, its inverse, and their forms with swapped operands.
 */
const char *plain_op_of(const struct site *site);
bool jvm_sites_are_opposite(const struct site *a, const struct site *b);

/* For the subject's branches in edited code. False if a rewritten condition may be all there is. */
bool branches_are_one_test(const struct comparison *comparison);

/* switches.c */

bool switches_have_same_cases(const struct comparison *comparison);

/* measure.c */

MUST_CHECK struct error *jvm_measure_site(struct comparison *comparison);

/* Whether an arm that both sides have ran in every run of `side`, and in none of the other. */
bool arm_ran_only_on(const struct comparison *comparison, const struct paired_outcome *arm,
                     enum side side);

/* Up to JDK 21, a type that fails a check gets no row. Whether only `side` lost types that way. */
bool hides_failing_types(const struct comparison *comparison, enum side side);

/* Whether `side` has more types, however rare, than the other side's VM had rows for. */
bool would_overflow(const struct comparison *comparison, enum side side);

/* Whether the other side has types that `side` would have dropped without counting them. */
bool may_have_dropped_types(const struct comparison *comparison, enum side side);

/* Empty if that side lacks the site. */
static inline row_list traps_on(const struct comparison *comparison, enum side side)
{
    return comparison->sites[side] ? comparison->sites[side]->traps : (row_list){0};
}

/* decide_events.c */

MUST_CHECK struct error *jvm_decide_method(struct comparison *comparison);
MUST_CHECK struct error *jvm_decide_site(struct comparison *comparison);

/* decide_dispatch.c */

MUST_CHECK struct error *decide_site_cost(struct comparison *comparison);
MUST_CHECK struct error *jvm_decide_cost(struct comparison *comparison);

/* wrapping.c: for a site's shares, for a cost, and for a method's work */

doubt_test doubt_if_wrapped, doubt_if_cheaper_side_wrapped, doubt_if_work_stuck;

/* weigh.c */

extern doubt_test *const cost_doubts[];
extern doubt_test *const site_cost_doubts[];

extern doubt_test *const morphism_doubts[];
extern doubt_test *const receiver_doubts[];
extern doubt_test *const arm_doubts[];
extern doubt_test *const branch_doubts[];
extern doubt_test *const switch_doubts[];
extern doubt_test *const null_doubts[];
extern doubt_test *const exception_doubts[];
extern doubt_test *const deoptimization_doubts[];
extern doubt_test *const lone_site_doubts[];
extern doubt_test *const lone_method_doubts[];
extern doubt_test *const hotness_doubts[];

/* explain.c, causes.c and remarks.c */

evidence_writer put_size_evidence, put_null_state, put_exception_state, put_traps;
MUST_CHECK struct error *jvm_find_causes(struct comparison *comparison);
MUST_CHECK struct error *jvm_remark(struct comparison *comparison);

/* Whether the sides are known to have been recorded in different modes. */
bool modes_differ(const struct comparison *comparison);
