/* The doubts that come from how HotSpot counts, and the list of doubts for each kind of claim. */
#include "family/jvm/judge/stages.h"

#include "family/jvm/cost/keys.h"
#include "family/jvm/thrown.h"
#include "findings/decide_cost.h"
#include "findings/measure.h"
#include "findings/weigh.h"

#include <math.h>

/* Whether an arm ran so often in each run of `live` that the other side would have met it too. */
static bool has_enough_hits(const struct comparison *comparison, const struct paired_outcome *arm,
                            enum side live)
{
    const struct site *site = comparison->sites[live];
    uint64_t part = arm->rows[live]                     ? arm->rows[live]->count
                    : arm == comparison->outcomes.items ? site->taken
                                                        : site_total(site) - site->taken;
    double share = (double)part / (double)site_total(site),
           needed = comparison->thresholds[DEAD_ARM_HITS] - 1e-6;
    if (arm->runs[live].scatter > 0)
        share = least_share_by_chance(arm->runs[live], arm->runs[!live].runs) / SHARE_ALL;
    /*
     * The other side may have a stray run with the arm, and then chance must not explain the rest.
     */
    if (arm->shares[!live] && arm->runs[live].mean - arm->runs[!live].mean <=
                                  chance_margin(arm->runs[OLD], arm->runs[NEW]))
        return false;
    double hits = share * (double)comparison->samples[live] /
                  (double)MAX_OF(comparison->infos[live]->runs, 1);
    return hits >= needed && share * (double)comparison->samples[!live] >= needed;
}

static const char *drop_if_arms_are_rare(const struct comparison *comparison,
                                         const struct claim *claim)
{
    FOR_EACH (arm, comparison->outcomes) {
        if (arm_ran_only_on(comparison, arm, claim->side) &&
            has_enough_hits(comparison, arm, claim->side))
            return site_is_cold(comparison) ? not_worth_a_note : NULL;
    }
    return not_worth_a_note;
}

static const char *doubt_if_types_were_dropped(const struct comparison *comparison,
                                               const struct claim *claim)
{
    (void)claim;
    for (enum side side = OLD; side < SIDES; side++) {
        if (hides_failing_types(comparison, side) || may_have_dropped_types(comparison, side))
            return "This JVM does not count the types that fail a check or find no free row.";
    }
    return NULL;
}

/* Two threads that reach an empty site together can each give the same type a row. */
static const char *doubt_if_a_type_has_two_rows(const struct comparison *comparison,
                                                const struct claim *claim)
{
    bool has_twin = false;
    (void)claim;
    FOR_EACH (type, comparison->outcomes) {
        enum side side = type->rows[NEW] ? NEW : OLD;
        if (type->rows[!side] || !type->rows[side])
            continue;
        struct slice name = slice_of(type->rows[side]->name);
        if (!take_suffix(&name, "#2") ||
            type->shares[side] >= threshold_share(comparison, TYPE_SHARE))
            return NULL;
        has_twin = true;
    }
    return has_twin ? "A race between threads can give one type two rows." : NULL;
}

/*
 * decide_dispatch() claims a change twice: by the types that count, and faintly by all that were
 * seen. A cold site gets its note from the second, so that there is only one.
 */
static const char *doubt_about_morphism(const struct comparison *comparison,
                                        const struct claim *claim)
{
    const char *cold = doubt_if_cold(comparison, claim);
    if (claim->has_impact)
        return cold ? cold : doubt_if_faint(comparison, claim);
    if (!claim->is_faint)
        return cold ? not_worth_a_note : NULL;
    return cold ? cold : "The types that differ are rare, or did not show in every run.";
}

static bool is_polymorphic_call(const struct comparison *comparison, const struct site *site)
{
    return site->kind == SITE_TYPE && site_morphism(site) > 1 && !site_is_type_check(site) &&
           (!site->rows.length || share_of(site->rows.items[0].count, site_total(site)) <=
                                      SHARE_ALL - threshold_share(comparison, TYPE_SHARE));
}

static const char *doubt_about_lone_site(const struct comparison *comparison,
                                         const struct claim *claim)
{
    enum side side = claim->side;
    const struct site *site = comparison->sites[side];
    bool polymorphic = is_polymorphic_call(comparison, site);
    double per_run = (double)site->count / (double)comparison->headers[side]->runs,
           least_share = comparison->thresholds[METHOD_SHARE] / (polymorphic ? 10 : 1);
    if (per_run < comparison->thresholds[MIN_SAMPLES] ||
        per_run < comparison->work_per_run[side] * least_share)
        return DOUBT_TOO_SMALL;
    if (!polymorphic && comparison->is_edited)
        return "It is part of an edit, and is no polymorphic call.";
    if (comparison->sources_differ ||
        (comparison->infos[!side] && comparison->infos[!side]->mature == TRI_FALSE))
        return "The other side's source may leave such a site out.";
    return NULL;
}

/* One event is enough to change compiled code, so the method need only be warm. */
static const char *doubt_if_rarely_run(const struct comparison *comparison,
                                       const struct claim *claim)
{
    (void)claim;
    for (enum side side = OLD; side < SIDES; side++) {
        const struct profiling_info *info = comparison->infos[side];
        const struct site *site = comparison->sites[side];
        /* A type check's count leaves out nulls, so one that saw only nulls has a count of 0. */
        bool counted = site && site->known & SITE_HAS_COUNT &&
                       (site->count || !tristate_is_true(site->null_seen));
        uint64_t samples = counted ? site->count : profiling_info_work(info);
        bool uncounted = !counted && !samples && !(info->known & INFO_HAS_INVOCATIONS) &&
                         info->mature != TRI_FALSE;
        if (!uncounted && (double)samples < comparison->thresholds[MIN_SAMPLES])
            return "It ran too rarely to judge.";
    }
    return NULL;
}

static double thrown_per_run(const struct comparison *comparison, enum side side,
                             const char *exception)
{
    const struct row *thrown =
        exception ? rows_find(comparison->headers[side]->thrown, exception) : NULL;
    return thrown ? (double)thrown->count / (double)comparison->headers[side]->runs : 0;
}

/*
 * If the other side throws the same exceptions about as often, only chance kept the VM from noting
 * one there.
 */
static const char *doubt_if_noted_by_chance(const struct comparison *comparison,
                                            const struct claim *claim)
{
    enum side side = claim->side;
    const struct site *site = comparison->sites[side];
    if (!site || !site->traps.length)
        return NULL;
    FOR_EACH (trap, site->traps) {
        const char *exception = exception_of_trap(site, trap->name);
        double there = thrown_per_run(comparison, !side, exception);
        if (there <= 0 || there * 1.5 < thrown_per_run(comparison, side, exception))
            return NULL;
    }
    return "Both sides throw this exception, and the VM notes it only during a method's first "
           "calls.";
}

static const char *doubt_if_modes_differ(const struct comparison *comparison,
                                         const struct claim *claim)
{
    (void)claim;
    return modes_differ(comparison) ? "The sides were recorded in different modes, which "
                                      "deoptimize for different reasons."
                                    : NULL;
}

static const char *doubt_if_tiered(const struct comparison *comparison, const struct claim *claim)
{
    (void)claim;
    if (!((comparison->headers[OLD]->producer.mode | comparison->headers[NEW]->producer.mode) &
          MODE_TIERED))
        return NULL;
    return "With the default tiers a method stops counting once it is compiled, so its share is "
           "chance.";
}

static const char *doubt_if_site_is_rarely_run(const struct comparison *comparison,
                                               const struct claim *claim)
{
    double runs = (double)comparison->headers[claim->side]->runs;
    return (double)comparison->samples[claim->side] < runs * comparison->thresholds[MIN_SAMPLES]
               ? "It ran too rarely to judge."
               : NULL;
}

static const char *doubt_if_tiered_counts_moved(const struct comparison *comparison,
                                                const struct claim *claim)
{
    return comparison->cost.sides[!claim->side] > 0 || comparison->cost.part == COST_WORK
               ? doubt_if_tiered(comparison, claim)
               : NULL;
}

/* Writing the same thing another way adds or drops a bytecode or two, which C2 folds away. */
static const char *doubt_if_only_respelled(const struct comparison *comparison,
                                           const struct claim *claim)
{
    enum { MOST_FOLDED = 2 };
    const struct cost_subject *cost = &comparison->cost;
    double each[SIDES];
    (void)claim;
    if (cost->part != COST_WORK || cost->callee || !comparison->is_edited)
        return NULL;
    for (enum side side = OLD; side < SIDES; side++)
        each[side] =
            comparison->ledger->scale[side] * (double)profiling_info_work(comparison->infos[side]);
    double bytecode = cost_weight_of(comparison->headers[NEW]->family, KEY_BYTECODES)->nanoseconds,
           change = fabs(cost->sides[NEW] - cost->sides[OLD]) * comparison->ledger->base;
    return change <= MOST_FOLDED * bytecode * MIN_OF(each[OLD], each[NEW])
               ? "It is only a bytecode or two for each call and loop turn."
               : NULL;
}

doubt_test *const cost_doubts[] = {
    doubt_if_cost_only_moved, doubt_if_impact_is_small,     doubt_if_only_respelled,
    doubt_if_run_is_short,    doubt_if_tiered_counts_moved, doubt_if_cheaper_side_wrapped,
    doubt_if_run_is_longer,   doubt_if_work_varied,         NULL};
doubt_test *const site_cost_doubts[] = {
    doubt_if_cost_only_moved, doubt_if_impact_is_small,     doubt_if_site_is_rarely_run,
    doubt_if_site_is_steady,  doubt_if_tiered_counts_moved, doubt_if_cheaper_side_wrapped,
    doubt_if_run_is_longer,   doubt_if_work_varied,         NULL};
doubt_test *const morphism_doubts[] = {doubt_about_morphism, doubt_if_a_type_has_two_rows, NULL};
doubt_test *const arm_doubts[] = {drop_if_arms_are_rare, NULL};
doubt_test *const lone_site_doubts[] = {drop_if_pruned, doubt_about_lone_site, NULL};
doubt_test *const receiver_doubts[] = {doubt_if_shift_is_small, doubt_if_wrapped,
                                       doubt_if_types_were_dropped, doubt_if_shift_is_chance, NULL};
doubt_test *const branch_doubts[] = {doubt_if_shift_is_small, doubt_if_wrapped,
                                     doubt_if_shift_is_chance, NULL};
doubt_test *const switch_doubts[] = {doubt_if_shift_is_small, doubt_if_wrapped,
                                     doubt_if_shift_is_chance, NULL};
doubt_test *const null_doubts[] = {doubt_if_faint, doubt_if_rarely_run, NULL};
doubt_test *const exception_doubts[] = {doubt_if_faint, doubt_if_rarely_run,
                                        doubt_if_noted_by_chance, NULL};
doubt_test *const deoptimization_doubts[] = {doubt_if_faint, doubt_if_modes_differ,
                                             doubt_if_rarely_run, doubt_if_noted_by_chance, NULL};
doubt_test *const lone_method_doubts[] = {drop_if_pruned, doubt_if_method_is_cold, doubt_about_work,
                                          NULL};
doubt_test *const hotness_doubts[] = {drop_if_work_is_steady, doubt_about_work, doubt_if_tiered,
                                      doubt_if_work_stuck, NULL};
