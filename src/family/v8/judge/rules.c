#include "family/v8/judge/rules.h"

#include "family/v8/family.h"
#include "findings/decide_cost.h"
#include "findings/weigh.h"
#include "model/describe.h"

/* A log without counts cannot tell, and there every change is news. */
static const char *doubt_if_access_is_cold(const struct comparison *comparison,
                                           const struct claim *claim)
{
    const struct site *was = comparison->sites[OLD], *now = comparison->sites[NEW];
    return was && was->known & now->known & SITE_HAS_COUNT ? doubt_if_cold(comparison, claim)
                                                           : NULL;
}

static const char *doubt_if_deoptimization_is_cheap(const struct comparison *comparison,
                                                    const struct claim *claim)
{
    const struct ledger *ledger = comparison->ledger;
    if (!ledger->has_cost)
        return NULL;
    if (claim->has_impact)
        return doubt_if_impact_is_small(comparison, claim);
    double once = cost_weight_of(&v8_family, KEY_DEOPTIMIZATION)->nanoseconds / ledger->base;
    return comparison->options->has_budget || ledger->is_upgrade ||
                   once < comparison->thresholds[METHOD_SHARE] / 10
               ? "It does not repeat, so it belongs to warming up."
               : NULL;
}

static doubt_test *const state_doubts[] = {doubt_if_access_is_cold, NULL};
static doubt_test *const access_cost_doubts[] = {doubt_if_cost_only_moved, doubt_if_impact_is_small,
                                                 doubt_if_run_is_short, doubt_if_site_is_steady,
                                                 NULL};
static doubt_test *const deoptimization_doubts[] = {doubt_if_faint,
                                                    doubt_if_deoptimization_is_cheap, NULL};
static doubt_test *const work_doubts[] = {doubt_if_cost_only_moved, doubt_if_impact_is_small,
                                          doubt_if_run_is_short,    doubt_if_run_is_longer,
                                          doubt_if_work_varied,     NULL};

static void put_shapes(struct buffer *out, const struct comparison *comparison, enum side side)
{
    const struct site *site = comparison->sites[side], *other = comparison->sites[!side];
    if (site)
        put_access(out, site, comparison->infos[side]->runs, side == NEW ? other : site);
    else
        put_string(out, absence_on(comparison, side));
}

static void put_reasons(struct buffer *out, const struct comparison *comparison, enum side side)
{
    const struct profiling_info *info = comparison->infos[side];
    size_t start = out->length;
    for (size_t i = 0; info && i < info->deoptimizations.length; i++) {
        const struct row *reason = &info->deoptimizations.items[i];
        if (reason_is_warm_up(reason->name))
            continue;
        put_format(out, "%s%s (", out->length > start ? ", " : "", reason->name);
        put_counted(out, MAX_OF(reason->count / info->runs, 1), "time");
        put_char(out, ')');
    }
    if (out->length > start)
        return;
    if (comparison->ledger->has_cost && comparison->cost.is_whole_method)
        put_cost_evidence(out, comparison, side);
    else
        put_string(out, "none");
}

const struct rule v8_rules[V8_RULE_COUNT] = {
    [ACCESS_POLYMORPHIC] = {"access-polymorphic", CHANGE_MORPHISM, SEVERITY_REGRESSION,
                            "access went polymorphic",
                            "V8 must test for each of these shapes in turn.", state_doubts,
                            put_shapes},
    [ACCESS_MEGAMORPHIC] = {"access-megamorphic", CHANGE_MORPHISM, SEVERITY_REGRESSION,
                            "access went megamorphic",
                            "Past four shapes, or with a second key, V8 looks the property up each "
                            "time.",
                            state_doubts, put_shapes},
    [ACCESS_MONOMORPHIC] = {"access-monomorphic", CHANGE_MORPHISM, SEVERITY_IMPROVEMENT,
                            "access became monomorphic", "V8 needs only one test here.",
                            state_doubts, put_shapes},
    [ACCESS_BACK_TO_POLYMORPHIC] =
        {"access-back-to-polymorphic", CHANGE_MORPHISM, SEVERITY_IMPROVEMENT,
         "access is no longer megamorphic",
         "V8 can test for these shapes instead of looking the property up.", state_doubts,
         put_shapes},
    [ACCESS_MORE_SHAPES] = {"access-more-shapes", CHANGE_MORPHISM, SEVERITY_REGRESSION,
                            "access sees more shapes",
                            "V8 tests for each shape in turn, and gives that up at the fifth.",
                            state_doubts, put_shapes},
    [ACCESS_FEWER_SHAPES] = {"access-fewer-shapes", CHANGE_MORPHISM, SEVERITY_IMPROVEMENT,
                             "access sees fewer shapes", "V8 has fewer shapes to test for.",
                             state_doubts, put_shapes},
    [DICTIONARY_NEW] = {"dictionary-new", CHANGE_MORPHISM, SEVERITY_REGRESSION,
                        "object became a dictionary",
                        "V8 must search the object's own hash table for the property.",
                        state_doubts, put_shapes},
    [DICTIONARY_GONE] = {"dictionary-gone", CHANGE_MORPHISM, SEVERITY_IMPROVEMENT,
                         "object is no longer a dictionary",
                         "The property has a fixed place in the object.", state_doubts, put_shapes},
    [SLOW_ACCESS_ROSE] = {"slow-access-rose", CHANGE_MORPHISM, SEVERITY_REGRESSION,
                          "more slow accesses",
                          "This access needs a lookup or several tests, and is new or runs more.",
                          access_cost_doubts, put_shapes},
    [SLOW_ACCESS_FELL] = {"slow-access-fell", CHANGE_MORPHISM, SEVERITY_IMPROVEMENT,
                          "fewer slow accesses",
                          "This access needed a lookup or several tests, and is gone or runs less.",
                          access_cost_doubts, put_shapes},
    [OUTSIDE_ACCESSES_ROSE] = {"outside-dispatch-rose", CHANGE_MORPHISM, SEVERITY_REGRESSION,
                               "call leads to more slow accesses",
                               "The code that this calls sees more shapes, or runs more.",
                               work_doubts, put_cost_evidence},
    [OUTSIDE_ACCESSES_FELL] = {"outside-dispatch-fell", CHANGE_MORPHISM, SEVERITY_IMPROVEMENT,
                               "call leads to fewer slow accesses",
                               "The code that this calls sees fewer shapes, or runs less.",
                               work_doubts, put_cost_evidence},
    [DEOPTIMIZATION_NEW] = {"deoptimization-new", CHANGE_DEOPTIMIZATION, SEVERITY_REGRESSION,
                            "new deoptimization",
                            "V8 threw compiled code away here, and compiles it again on weaker "
                            "assumptions.",
                            deoptimization_doubts, put_reasons},
    [DEOPTIMIZATION_REPEATS] = {"deoptimization-repeats", CHANGE_DEOPTIMIZATION,
                                SEVERITY_REGRESSION, "deoptimization repeats",
                                "V8 compiles this code and throws it away again and again.",
                                deoptimization_doubts, put_reasons},
    [DEOPTIMIZATION_FELL] = {"deoptimization-gone", CHANGE_DEOPTIMIZATION, SEVERITY_IMPROVEMENT,
                             "fewer deoptimizations",
                             "V8 throws compiled code away less often here.", deoptimization_doubts,
                             put_reasons},
    [WORK_ROSE] = {"work-rose", CHANGE_WORK, SEVERITY_REGRESSION, "more work",
                   "The run carries out more operations here.", work_doubts, put_cost_evidence},
    [WORK_FELL] = {"work-fell", CHANGE_WORK, SEVERITY_IMPROVEMENT, "less work",
                   "The run carries out fewer operations here.", work_doubts, put_cost_evidence},
    [CALLEES_ROSE] = {"callees-rose", CHANGE_WORK, SEVERITY_REGRESSION, "call leads to more work",
                      "What this calls runs more often than it did.", work_doubts,
                      put_cost_evidence},
    [CALLEES_FELL] = {"callees-fell", CHANGE_WORK, SEVERITY_IMPROVEMENT, "call leads to less work",
                      "What this calls runs less often than it did.", work_doubts,
                      put_cost_evidence},
};
