#include "family/jvm/judge/live.h"

#include "family/jvm/name.h"
#include "findings/remarks.h"
#include "model/describe.h"
#include "model/live.h"

static void live_diff_deinit(struct live_diff *diff)
{
    time_shares_deinit(&diff->shares);
}

bool live_turn_to(struct live_diff *diff, const struct profiling_info *info)
{
    policy_thresholds(diff->comparison->options->policy, info->name, diff->comparison->thresholds);
    return diff->judges_platform || !jvm_name_is_platform(info->name);
}

uint32_t live_morphism(const struct live_diff *diff, const struct subject *subject, enum side side)
{
    const struct site *site = subject->sites[side];
    return site ? FAMILY_JVM->call_morphism(diff->comparison->headers[side], subject->infos[side],
                                            site)
                : 0;
}

bool live_site_is_warm(const struct live_diff *diff, const struct subject *subject)
{
    return (double)subject->sites[diff->live]->count >=
           diff->comparison->thresholds[MIN_SAMPLES] * (double)subject->infos[diff->live]->runs;
}

static void put_evidence(struct buffer *out, const struct profile_header *header,
                         const struct profiling_info *info, const struct site *site)
{
    if (site && site->count) {
        put_site_evidence(out, FAMILY_JVM, site, MAX_OF(info->runs, 1));
        put_site_decision(out, header, info, site);
    } else if (site && !compare_optional_names(method_tier(info), "2")) {
        put_string(out, "not counted"); /* tier 2 code counts a method's calls, but no sites */
    } else if (site) {
        put_string(out, site->known & SITE_HAS_COUNT ? "never ran" : "not counted");
    } else {
        put_counted(out, info->invocations / MAX_OF(info->runs, 1), "call");
        put_string(out, " counted");
    }
    row_list reasons = site ? site->traps : info->deoptimizations;
    if (reasons.length) {
        put_string(out, "; traps: ");
        put_reason_names(out, reasons);
    }
    put_compiled_state(out, "; ", info);
}

struct error *live_report(struct live_diff *diff, const struct subject *subject,
                          const struct rule *rule, const char *doubt)
{
    struct comparison *comparison = diff->comparison;
    struct buffer *out = &comparison->text;
    const struct profiling_info *info = subject->infos[diff->live];
    const struct site *site = subject->sites[diff->live];
    struct change change = {rule,
                            doubt ? SEVERITY_NOTE : rule->severity,
                            subject->infos[subject->infos[NEW] ? NEW : OLD]->name,
                            subject->infos[OLD],
                            subject->infos[NEW],
                            subject->sites[OLD],
                            subject->sites[NEW],
                            .moved = subject->moved,
                            .has_index = subject->sites[NEW] != NULL,
                            .why = doubt ? doubt : rule->why,
                            .executions = (site ? site->count : profiling_info_work(info)) /
                                          MAX_OF(info->runs, 1),
                            .time_share = site_time_share(&diff->shares, info, site)};
    const char **texts[SIDES] = {&change.old_text, &change.new_text};
    for (enum side side = OLD; side < SIDES; side++) {
        if (!subject->infos[side] || (site && !subject->sites[side]))
            put_string(out, absence_on(comparison, side));
        else
            put_evidence(out, comparison->headers[side], subject->infos[side],
                         subject->sites[side]);
        if (side == diff->live && change.time_share > 0) {
            put_string(out, "; ");
            put_percent(out, share_of_fraction(change.time_share));
            put_string(out, " of the time");
        }
        TRY(buffer_take(out, &comparison->findings->arena, texts[side]));
    }
    TRY_ALLOCATE(VECTOR_PUSH(&comparison->changes, change));
    return NULL;
}

/* A recording leaves the JDK's methods out unless asked, which says nothing of what it reached. */
static bool has_platform_methods(const struct profile *profile)
{
    FOR_EACH (info, profile->methods) {
        if (jvm_name_is_platform(info->name))
            return true;
    }
    return false;
}

struct error *jvm_compare_live(struct comparison *comparison)
{
    const struct profile *const *profiles = comparison->pairing->profiles;
    enum side live = profile_is_live(comparison->headers[NEW]) ? NEW : OLD;
    CLEANUP(live_diff_deinit)
    struct live_diff diff = {comparison, live,
                             .judges_platform = !comparison->ledger->is_upgrade &&
                                                has_platform_methods(profiles[!live])};
    TRY(time_shares_init(&diff.shares, comparison->headers[live]));
    TRY(profile_is_live(comparison->headers[!live]) ? compare_live_reads(&diff)
                                                    : compare_tests_with_live(&diff));
    put_string(&comparison->text,
               "A live read's counts and shares are those of the warm-up, so none are compared.");
    if (!has_time_shares(&diff.shares))
        put_string(&comparison->text,
                   " It has no samples of time, or too few, so those counts rank the findings.");
    TRY(take_remark(comparison));
    if (!comparison->ledger->is_upgrade)
        return NULL;
    put_string(&comparison->text,
               "The sides ran on different releases of the JDK, whose own methods are not judged.");
    return take_remark(comparison);
}
