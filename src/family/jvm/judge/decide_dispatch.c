/* Claims on calls and type checks where both sides have C2's dispatch, and on a method's cost. */
#include "family/jvm/judge/stages.h"

#include "family/jvm/c2/describe.h"
#include "family/jvm/c2/model.h"
#include "family/jvm/cost/keys.h"
#include "findings/decide.h"
#include "findings/decide_cost.h"

#include <math.h>

/* Binding and a single test cost the same, and which one a JDK's profile shows varies. */
static enum dispatch dispatch_on(const struct comparison *comparison, enum side side)
{
    enum dispatch dispatch = c2_stored_dispatch(comparison->infos[side], comparison->sites[side]);
    return MAX_OF(dispatch, DISPATCH_ONE);
}

static bool has_run(const struct comparison *comparison, enum side side)
{
    return comparison->sites[side] && comparison->sites[side]->count;
}

static struct error *decide_other_dispatch(struct comparison *comparison)
{
    /* By the side with the dearer dispatch, and then by NEW's. */
    static const enum jvm_rule rules[SIDES][DISPATCH_COUNT] = {
        [OLD] = {[DISPATCH_ONE] = CALL_MONOMORPHIC,
                 [DISPATCH_TWO] = CALL_BACK_TO_BIMORPHIC,
                 [DISPATCH_MAJOR] = CALL_MAJOR_GAINED},
        [NEW] = {[DISPATCH_TWO] = CALL_BIMORPHIC,
                 [DISPATCH_MAJOR] = CALL_MAJOR_ONLY,
                 [DISPATCH_TABLE] = CALL_MEGAMORPHIC}};
    enum dispatch was = dispatch_on(comparison, OLD), now = dispatch_on(comparison, NEW);
    enum side dearer = now > was ? NEW : OLD;
    if (was == now)
        return NULL;
    return propose(
        comparison,
        (struct claim){
            &jvm_rules[rules[dearer][now]], dearer, FIRST_CHOICE,
            .is_faint = c2_dispatch_varied(comparison->infos[OLD], comparison->sites[OLD], now) ||
                        c2_dispatch_varied(comparison->infos[NEW], comparison->sites[NEW], was),
            .has_impact = true});
}

/* A call that inlining mostly binds may still owe its whole cost to a table. */
static bool pays_for_guards(const struct comparison *comparison, enum side side)
{
    const struct profiling_info *info = comparison->infos[side];
    const struct site *site = comparison->sites[side];
    return site && dispatch_on(comparison, side) < DISPATCH_MAJOR &&
           sections_total(sections_at(info->sections, SECTION_COST, site->index), KEY_GUARD) >=
               c2_table_calls(info, SECTION_COST, site->index);
}

struct error *decide_site_cost(struct comparison *comparison)
{
    const struct site *site = comparison->sites[comparison->sites[NEW] ? NEW : OLD];
    const double *costs = comparison->cost.sides;
    enum side dearer = costs[NEW] > costs[OLD] ? NEW : OLD;
    if (site->kind != SITE_TYPE)
        return NULL;
    bool is_check = site_is_type_check(site);
    if (!is_check && has_run(comparison, OLD) && has_run(comparison, NEW))
        TRY(decide_other_dispatch(comparison));
    if (fabs(costs[NEW] - costs[OLD]) < LEAST_IMPACT)
        return NULL;
    enum jvm_rule rule =
        is_check                              ? (dearer == NEW ? CHECK_SLOWER : CHECK_FASTER)
        : pays_for_guards(comparison, dearer) ? (dearer == NEW ? GUARD_HEATED : GUARD_COOLED)
        : has_run(comparison, !dearer) ? (dearer == NEW ? TABLE_CALL_HEATED : TABLE_CALL_COOLED)
        : dearer == NEW                ? TABLE_CALL_NEW
                                       : TABLE_CALL_GONE;
    return propose(comparison,
                   (struct claim){&jvm_rules[rule], dearer, SECOND_CHOICE, .has_impact = true});
}

static bool is_interpreted(const struct profiling_info *info)
{
    return info &&
           sections_total(sections_at(info->sections, SECTION_COST, WHOLE), KEY_INTERPRETED);
}

struct error *jvm_decide_cost(struct comparison *comparison)
{
    static const enum jvm_rule rules[COST_PART_COUNT][SIDES] = {
        [COST_WORK] = {WORK_FELL, WORK_ROSE},
        [COST_DISPATCH] = {OUTSIDE_DISPATCH_FELL, OUTSIDE_DISPATCH_ROSE},
        [COST_INLINING] = {INLINING_GAINED, INLINING_LOST},
        [COST_ALLOCATION] = {ALLOCATION_FELL, ALLOCATION_ROSE},
        [COST_EXCEPTIONS] = {EXCEPTIONS_FELL, EXCEPTIONS_ROSE},
        [COST_DEOPTIMIZATION] = {TRAPS_FELL, TRAPS_ROSE},
        [COST_LOCKING] = {LOCKING_FELL, LOCKING_ROSE}};
    const struct cost_subject *cost = &comparison->cost;
    enum side dearer = cost->sides[NEW] > cost->sides[OLD] ? NEW : OLD;
    enum jvm_rule rule = rules[cost->part][dearer];
    if (cost->callee)
        rule = dearer == NEW ? CALLEES_ROSE : CALLEES_FELL;
    else if (cost->part == COST_WORK && is_interpreted(comparison->infos[dearer]) &&
             !is_interpreted(comparison->infos[!dearer]))
        rule = dearer == NEW ? COMPILING_LOST : COMPILING_GAINED;
    return propose(comparison, (struct claim){&jvm_rules[rule], dearer, .has_impact = true});
}
