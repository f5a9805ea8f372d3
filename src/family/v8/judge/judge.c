/* V8's part in a diff. Its log repeats exactly, so a change in state needs no statistics. */
#include "findings/judge.h"

#include "family/v8/family.h"
#include "family/v8/judge/rules.h"
#include "family/v8/name.h"
#include "findings/cost_causes.h"
#include "findings/decide.h"
#include "findings/decide_cost.h"

#include <math.h>

static bool has_serial(const char *name)
{
    return *without_serial(slice_of(name)).end;
}

static void put_without_serials(struct buffer *out, const char *name)
{
    put_slice(out, without_serial(slice_of(name)));
}

static bool split(const char *name, struct method_name *parts)
{
    struct function_name whole = function_name_split(name);
    struct slice folders = whole.path, scopes = without_serial(whole.name);
    *parts = (struct method_name){whole.path, whole.path, scopes, slice_of("")};
    take_after_last(&folders, '/', &parts->brief_owner);
    take_after_last(&scopes, '.', &parts->member);
    return true;
}

static const struct naming naming = {
    .has_serial = has_serial, .put_without_serials = put_without_serials, .split = split};

static uint32_t site_key(const struct site *site)
{
    return (uint32_t)hash_bytes(site->op, strlen(site->op), (uint64_t)(site->kind - v8_kinds));
}

/* A property or a variable may have been renamed. */
static bool sites_are_related(const struct site *a, const struct site *b)
{
    return a->kind == b->kind && a->value == b->value;
}

static struct error *claim_state(struct comparison *comparison, enum v8_rule rule, bool is_worse)
{
    return propose(comparison, (struct claim){&v8_rules[rule], is_worse ? NEW : OLD, FIRST_CHOICE,
                                              .has_impact = true});
}

static struct error *decide_state(struct comparison *comparison)
{
    static const enum v8_rule rules[SIDES][CACHE_MEGAMORPHIC + 1] = {
        [OLD] = {[CACHE_MONOMORPHIC] = ACCESS_MONOMORPHIC,
                 [CACHE_POLYMORPHIC] = ACCESS_BACK_TO_POLYMORPHIC},
        [NEW] = {
            [CACHE_POLYMORPHIC] = ACCESS_POLYMORPHIC, [CACHE_MEGAMORPHIC] = ACCESS_MEGAMORPHIC}};
    const struct site *was = comparison->sites[OLD], *now = comparison->sites[NEW];
    bool has_shapes = was->rows.length && now->rows.length;
    /* Which shapes a megamorphic site logs depends on a cache that all of them share. */
    if (has_shapes && was->flags != now->flags &&
        MAX_OF(was->value, now->value) < CACHE_MEGAMORPHIC)
        return claim_state(comparison, now->flags ? DICTIONARY_NEW : DICTIONARY_GONE, now->flags);
    if (was->value != now->value)
        return claim_state(comparison, rules[now->value > was->value][now->value],
                           now->value > was->value);
    bool has_more = now->rows.length > was->rows.length;
    if (!has_shapes || now->value != CACHE_POLYMORPHIC || now->rows.length == was->rows.length)
        return NULL;
    return claim_state(comparison, has_more ? ACCESS_MORE_SHAPES : ACCESS_FEWER_SHAPES, has_more);
}

static bool has_failure(const struct site *site)
{
    for (size_t i = 0; site && i < site->traps.length; i++) {
        if (!reason_is_warm_up(site->traps.items[i].name))
            return true;
    }
    return false;
}

/* One that does not repeat has no cost, but a gate on findings still wants to hear of it. */
static struct error *decide_single_failure(struct comparison *comparison)
{
    enum side worse = has_failure(comparison->sites[NEW]) ? NEW : OLD;
    const struct site *site = comparison->sites[worse];
    if (!site || !has_failure(site) || has_failure(comparison->sites[!worse]) ||
        !comparison->ledger->has_cost ||
        ledger_price(comparison->ledger, worse,
                     sections_at(comparison->infos[worse]->sections, SECTION_COST, site->index))
                .parts[COST_DEOPTIMIZATION] > 0)
        return NULL;
    return propose(
        comparison,
        (struct claim){&v8_rules[worse == NEW ? DEOPTIMIZATION_NEW : DEOPTIMIZATION_FELL], worse,
                       NO_CHOICE, .is_faint = site->count < comparison->infos[worse]->runs});
}

static struct error *decide_site(struct comparison *comparison)
{
    const struct site *was = comparison->sites[OLD], *now = comparison->sites[NEW];
    const double *costs = comparison->cost.sides;
    enum side dearer = costs[NEW] > costs[OLD] ? NEW : OLD;
    if ((was && !site_is_access(was)) || (now && !site_is_access(now)))
        return decide_single_failure(comparison);
    if (was && now)
        TRY(decide_state(comparison));
    if (!comparison->ledger->has_cost) {
        bool is_new_and_slow = !was && now && now->value == CACHE_MEGAMORPHIC;
        return is_new_and_slow ? propose(comparison, (struct claim){&v8_rules[ACCESS_MEGAMORPHIC],
                                                                    NEW, .choice = NO_CHOICE})
                               : NULL;
    }
    if (fabs(costs[NEW] - costs[OLD]) < LEAST_IMPACT)
        return NULL;
    return propose(comparison,
                   (struct claim){&v8_rules[dearer == NEW ? SLOW_ACCESS_ROSE : SLOW_ACCESS_FELL],
                                  dearer, SECOND_CHOICE, .has_impact = true});
}

/* In one run: all of a function's deoptimizations, and the most at one place. */
struct failures {
    double all, at_one_place;
};

static struct failures count_failures(const struct profiling_info *info)
{
    struct failures failures = {0};
    if (!info)
        return failures;
    FOR_EACH (reason, info->deoptimizations)
        failures.all +=
            reason_is_warm_up(reason->name) ? 0 : (double)reason->count / (double)info->runs;
    FOR_EACH (site, info->sites) {
        if (site->kind == SITE_DEOPTIMIZATION)
            failures.at_one_place =
                MAX_OF(failures.at_one_place, (double)site->count / (double)info->runs);
    }
    return failures;
}

/* A place may fail once for each shape that it learns. More than that is a loop. */
static struct error *claim_deoptimization(struct comparison *comparison, enum side worse)
{
    struct failures failures = count_failures(comparison->infos[worse]);
    enum v8_rule rule = worse == OLD                                 ? DEOPTIMIZATION_FELL
                        : failures.at_one_place > MOST_TESTED_SHAPES ? DEOPTIMIZATION_REPEATS
                                                                     : DEOPTIMIZATION_NEW;
    return propose(comparison, (struct claim){&v8_rules[rule], worse,
                                              .is_faint = failures.all > 0 && failures.all < 1,
                                              .has_impact = true});
}

/* With a cost, deoptimizations are a part of that. */
static struct error *decide_function(struct comparison *comparison)
{
    double was = count_failures(comparison->infos[OLD]).all,
           now = count_failures(comparison->infos[NEW]).all;
    if (comparison->ledger->has_cost || fabs(now - was) < 1)
        return NULL;
    return claim_deoptimization(comparison, now > was ? NEW : OLD);
}

static struct error *decide_cost(struct comparison *comparison)
{
    const struct cost_subject *cost = &comparison->cost;
    enum side dearer = cost->sides[NEW] > cost->sides[OLD] ? NEW : OLD;
    enum v8_rule rule = dearer == NEW ? WORK_ROSE : WORK_FELL;
    if (cost->callee)
        rule = dearer == NEW ? CALLEES_ROSE : CALLEES_FELL;
    else if (cost->part == COST_DISPATCH)
        rule = dearer == NEW ? OUTSIDE_ACCESSES_ROSE : OUTSIDE_ACCESSES_FELL;
    else if (cost->part == COST_DEOPTIMIZATION)
        return claim_deoptimization(comparison, dearer);
    return propose(comparison, (struct claim){&v8_rules[rule], dearer, .has_impact = true});
}

static struct error *find_causes(struct comparison *comparison)
{
    return group_by_new_type(&comparison->changes);
}

const struct judge v8_judge = {
    .rules = v8_rules,
    .rule_count = V8_RULE_COUNT,
    .pairing = {.naming = &naming,
                .site_key = site_key,
                .sites_are_related = sites_are_related,
                .site_is_distinctive = site_is_access,
                .site_can_move = site_is_access},
    .decide_method = decide_function,
    .decide_site = decide_site,
    .decide_cost = decide_cost,
    .find_causes = find_causes,
    .blesses_in_part = true,
};
