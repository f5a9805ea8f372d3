/* What a JVM has met, and what it has compiled, between two reads. */
#include "family/jvm/judge/live.h"

#include "findings/remarks.h"
#include "model/live.h"
#include "model/ranking.h"

static bool has_new_name(row_list was, row_list now)
{
    FOR_EACH (row, now) {
        if (row->name && !rows_find(was, row->name))
            return true;
    }
    return false;
}

/* Once a site's rows have overflowed, any type may have been there before. */
static bool has_new_type(const struct site *was, const struct site *now)
{
    return was && was->rows.length && !site_other(was) &&
           (site_other(now) || has_new_name(was->rows, now->rows));
}

static const struct rule *rule_for_call(const struct live_diff *diff, const struct subject *call)
{
    uint32_t was = live_morphism(diff, call, OLD), now = live_morphism(diff, call, NEW);
    if (!now)
        return NULL;
    if (now >= MEGAMORPHIC && was < MEGAMORPHIC)
        return &jvm_rules[CALL_MEGAMORPHIC];
    if (was >= MEGAMORPHIC && now < MEGAMORPHIC)
        return &jvm_rules[site_morphism(call->sites[NEW]) >= MEGAMORPHIC ? CALL_MAJOR_GAINED
                          : now == 1                                     ? CALL_MONOMORPHIC
                                                                         : CALL_BACK_TO_BIMORPHIC];
    return has_new_type(call->sites[OLD], call->sites[NEW]) ? &jvm_rules[TYPE_NEW] : NULL;
}

/* While C2 is busy, methods wait at tier 2, whose code counts no sites. */
static const char *doubt_about_call(const struct live_diff *diff, const struct subject *call)
{
    const char *old_tier = call->infos[OLD] ? method_tier(call->infos[OLD]) : NULL;
    if (!live_site_is_warm(diff, call))
        return "It ran too rarely to judge.";
    return old_tier && !strcmp(old_tier, "2")
               ? "At tier 2 it counted no types, so these may have been there before."
               : NULL;
}

static struct error *compare_sites(struct live_diff *diff, subject_list sites)
{
    FOR_EACH (subject, sites) {
        const struct site *was = subject->sites[OLD], *now = subject->sites[NEW];
        if (!now || !live_turn_to(diff, subject->infos[NEW]))
            continue;
        const struct rule *rule = rule_for_call(diff, subject);
        if (rule)
            TRY(live_report(diff, subject, rule, doubt_about_call(diff, subject)));
        if (subject->infos[OLD] && has_new_name(was ? was->traps : (row_list){0}, now->traps))
            TRY(live_report(diff, subject, &jvm_rules[TRAP_NEW], NULL));
    }
    return NULL;
}

static struct error *compare_methods(struct live_diff *diff, const struct method_pair *methods)
{
    const struct profiling_info *was = methods->old_info, *now = methods->new_info;
    struct subject subject = subject_of_methods(methods);
    if (!now || !live_turn_to(diff, now))
        return NULL;
    bool is_warm = (double)profiling_info_work(now) >=
                   diff->comparison->thresholds[MIN_SAMPLES] * (double)now->runs;
    const char *doubt = is_warm ? NULL : "It ran too rarely to matter.";
    if (!was)
        return live_report(diff, &subject, &jvm_rules[METHOD_APPEARED], doubt);
    if (method_recompiles(now) > method_recompiles(was))
        return live_report(diff, &subject, &jvm_rules[METHOD_RECOMPILED], NULL);
    int order =
        method_tier(was) && method_tier(now) ? strcmp(method_tier(now), method_tier(was)) : 0;
    return order ? live_report(diff, &subject, &jvm_rules[order > 0 ? TIER_ROSE : TIER_FELL], doubt)
                 : NULL;
}

struct error *compare_live_reads(struct live_diff *diff)
{
    struct comparison *comparison = diff->comparison;
    subject_list *sites = &comparison->site_pairs;
    FOR_EACH (methods, comparison->pairing->pairs) {
        TRY(compare_methods(diff, methods));
        TRY(pair_sites(comparison->pairing, methods, sites));
        TRY(compare_sites(diff, *sites));
    }
    TRY(pair_strays(comparison->pairing, comparison->options->policy, sites));
    TRY(compare_sites(diff, *sites));
    if (comparison->work_per_run[NEW] >= comparison->work_per_run[OLD])
        return NULL;
    put_string(&comparison->text,
               "The new read has counted less than the old one, so it may be the earlier one, or "
               "of another JVM. Traps and methods that only the old one has are not listed.");
    return take_remark(comparison);
}
