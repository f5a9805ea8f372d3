/* What a VM notes without a count: nulls, exceptions and deoptimizations. */
#include "diff/comparison.h"

#include "family/jvm/family.h"
#include "family/jvm/thrown.h"
#include "model/baseline_words.h"
#include "model/describe.h"

/* One event is enough to change compiled code, so the method need only be warm. */
static const char *doubt_if_rarely_run(const struct comparison *comparison)
{
    for (enum side side = OLD; side < SIDES; side++) {
        const struct profiling_info *info = comparison->infos[side];
        const struct site *site = comparison->sites[side];
        /* A type check's count leaves out nulls. */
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
static const char *doubt_if_noted_by_chance(const struct comparison *comparison, enum side side)
{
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

static struct error *judge_flag(struct comparison *comparison, unsigned old_state,
                                unsigned new_state, const struct finding findings[SIDES])
{
    if (!old_state || !new_state || old_state == new_state)
        return NULL;
    enum side seen = old_state == TRI_FALSE || new_state == TRI_TRUE ? NEW : OLD;
    struct finding finding = findings[seen];
    finding.texts[OLD] = baseline_seen_words[old_state];
    finding.texts[NEW] = baseline_seen_words[new_state];
    finding.doubt = old_state == TRI_VARIED || new_state == TRI_VARIED
                        ? DOUBT_VARIED
                        : doubt_if_rarely_run(comparison);
    if (!finding.doubt && finding.kind == CHANGE_EXCEPTION)
        finding.doubt = doubt_if_noted_by_chance(comparison, seen);
    return report(comparison, finding);
}

/*
 * How sure it is that `side` has a reason which the other lacks: 0 not, 1 in some runs, 2 in all.
 */
static int own_reasons(const row_list reasons[SIDES], enum side side, uint64_t runs)
{
    enum { MOST_COMPARED = 256 }; /* a VM has a few dozen */
    int sureness = 0;
    for (size_t i = 0; i < MIN_OF(reasons[side].length, MOST_COMPARED); i++) {
        const struct row *reason = &reasons[side].items[i],
                         *there = rows_find(reasons[!side], reason->name);
        if (reason->count && (!there || !there->count))
            sureness = MAX_OF(sureness, reason->count >= runs ? 2 : 1);
    }
    return sureness;
}

static const char *doubt_about_reasons(const struct comparison *comparison)
{
    enum recording_mode old_mode = comparison->headers[OLD]->producer.mode,
                        new_mode = comparison->headers[NEW]->producer.mode;
    if (comparison->headers[OLD]->family != FAMILY_JVM)
        return NULL;
    if (old_mode && new_mode && old_mode != new_mode)
        return "The sides were recorded in different modes, which deoptimize for different "
               "reasons.";
    return doubt_if_rarely_run(comparison);
}

static struct error *judge_reasons(struct comparison *comparison, const row_list reasons[SIDES])
{
    static const struct finding findings[SIDES] = {
        [OLD] = {CHANGE_DEOPTIMIZATION, SEVERITY_IMPROVEMENT, "deoptimization is gone",
                 .why = "Compiled code is no longer thrown away for this reason."},
        [NEW] = {CHANGE_DEOPTIMIZATION, SEVERITY_REGRESSION, "new deoptimization",
                 .why = "Compiled code was thrown away here, and is compiled again without the "
                        "optimisation that failed."}};
    for (enum side side = OLD; side < SIDES; side++) {
        int sureness = own_reasons(reasons, side, comparison->infos[side]->runs);
        if (!sureness)
            continue;
        struct finding finding = findings[side];
        finding.doubt = sureness == 1 ? DOUBT_VARIED : doubt_about_reasons(comparison);
        if (!finding.doubt)
            finding.doubt = doubt_if_noted_by_chance(comparison, side);
        for (enum side described = OLD; described < SIDES; described++) {
            put_reason_names(&comparison->text, reasons[described]);
            TRY(take_text(comparison, &finding.texts[described]));
        }
        TRY(report(comparison, finding));
    }
    return NULL;
}

struct error *judge_deoptimizations(struct comparison *comparison)
{
    const struct profiling_info *old_info = comparison->infos[OLD],
                                *new_info = comparison->infos[NEW];
    /* A producer lists them for every method or for none, and a person leaves out an empty list. */
    if (comparison->sources_differ)
        return NULL;
    return judge_reasons(comparison,
                         (row_list[]){old_info->deoptimizations, new_info->deoptimizations});
}

struct error *judge_site_events(struct comparison *comparison)
{
    static const struct finding nulls[SIDES] = {
        [OLD] = {CHANGE_NULL, SEVERITY_IMPROVEMENT, "null no longer seen",
                 .why = "The JIT can drop the null path here."},
        [NEW] = {CHANGE_NULL, SEVERITY_REGRESSION, "null newly seen",
                 .why = "The JIT assumed no null here; now it must compile an explicit test and a "
                        "second path."}};
    static const struct finding exceptions[SIDES] = {
        [OLD] = {CHANGE_EXCEPTION, SEVERITY_IMPROVEMENT, "exception no longer seen",
                 .why = "The JIT can drop the exception path here."},
        [NEW] = {CHANGE_EXCEPTION, SEVERITY_REGRESSION, "exception newly seen",
                 .why = "The JIT left the exception path out; now it must compile it, and cannot "
                        "hoist the check."}};
    const struct site *old_site = comparison->sites[OLD], *new_site = comparison->sites[NEW];
    const struct profiling_info *old_info = comparison->infos[OLD],
                                *new_info = comparison->infos[NEW];
    if (old_site && new_site)
        TRY(judge_flag(comparison, old_site->null_seen, new_site->null_seen, nulls));
    TRY(judge_flag(comparison, profiling_info_exception_at(old_info, old_site),
                   profiling_info_exception_at(new_info, new_site), exceptions));
    row_list traps[SIDES] = {old_site ? old_site->traps : (row_list){0},
                             new_site ? new_site->traps : (row_list){0}};
    if ((!traps[OLD].length && !traps[NEW].length) ||
        !producer_records(&comparison->headers[OLD]->producer, RECORDS_TRAPS) ||
        !producer_records(&comparison->headers[NEW]->producer, RECORDS_TRAPS))
        return NULL;
    return judge_reasons(comparison, traps);
}
