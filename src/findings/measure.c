/* The work of profiles and methods, and the samples of sites. */
#include "findings/measure.h"

#include "findings/decide_cost.h"
#include "findings/judge.h"

void measure_profiles(struct comparison *comparison)
{
    struct findings *findings = comparison->findings;
    uint64_t totals[SIDES] = {0}, covered = 0;
    FOR_EACH (pair, comparison->pairing->pairs) {
        if (comparison->ledger->has_cost &&
            comparison->ledger->lines.items[pair - comparison->pairing->pairs.items].is_unlisted)
            continue;
        uint64_t old_work = pair->old_info ? profiling_info_work(pair->old_info) : 0,
                 new_work = pair->new_info ? profiling_info_work(pair->new_info) : 0;
        totals[OLD] = saturating_add(totals[OLD], old_work);
        totals[NEW] = saturating_add(totals[NEW], new_work);
        covered = saturating_add(covered, pair->old_info ? new_work : 0);
        findings->methods_compared += pair->old_info && pair->new_info;
    }
    findings->coverage = share_of(covered, totals[NEW]);
    for (enum side side = OLD; side < SIDES; side++)
        comparison->work_per_run[side] =
            (double)totals[side] / (double)comparison->headers[side]->runs;
}

static struct work work_on(const struct comparison *comparison, enum side side)
{
    const struct profiling_info *info = comparison->infos[side];
    uint64_t runs = comparison->headers[side]->runs;
    if (!info)
        return (struct work){0};
    struct count_range range = profiling_info_work_range(info);
    return (struct work){(double)profiling_info_work(info) / (double)runs,
                         info->runs < runs ? 0 : (double)range.low, (double)range.high};
}

static bool has_counts(const struct profiling_info *info)
{
    return !info->probabilities_only || info->mature != TRI_TRUE || profiling_info_work(info);
}

static inline uint64_t samples_on(const struct comparison *comparison, enum side side)
{
    const struct site *site = comparison->sites[side];
    const struct profiling_info *info = comparison->infos[side];
    if (!site)
        return 0;
    if (site->known & SITE_HAS_COUNT)
        return site->count;
    if (site->rows.length && !(site->known & SITE_HAS_OUT_OF))
        return site_total(site);
    /* A VM calls a profile mature once it trusts it, so one without any count is taken as warm. */
    return has_counts(info) ? profiling_info_work(info)
                            : (uint64_t)comparison->thresholds[MIN_SAMPLES];
}

struct error *measure_subject(struct comparison *comparison)
{
    comparison->outcomes.length = 0;
    comparison->has_shares = comparison->outcomes_are_types = false;
    if (comparison->ledger->has_cost)
        measure_site_cost(comparison);
    if (!subject_is_site(comparison)) {
        comparison->work[OLD] = work_on(comparison, OLD);
        comparison->work[NEW] = work_on(comparison, NEW);
        return NULL;
    }
    comparison->samples[OLD] = samples_on(comparison, OLD);
    comparison->samples[NEW] = samples_on(comparison, NEW);
    return comparison->judge->measure_site ? comparison->judge->measure_site(comparison) : NULL;
}

bool subject_is_unlisted(const struct comparison *comparison)
{
    if (!comparison->ledger->has_cost)
        return false;
    for (enum side side = OLD; side < SIDES; side++) {
        /* A place is listed from half the size of a method, so this is twice that. */
        if (subject_is_site(comparison) && !comparison->sites[side] &&
            comparison->cost.sides[!side] < ledger_least_listed(comparison->ledger, side))
            return true;
    }
    return comparison->cost.line->is_unlisted;
}

bool site_is_cold(const struct comparison *comparison)
{
    double least = comparison->thresholds[MIN_SAMPLES];
    for (enum side side = OLD; side < SIDES; side++) {
        double samples = (double)comparison->samples[side];
        if (samples < least ||
            samples < (double)comparison->infos[side]->runs * MIN_OF(least, SPREAD_MIN_SAMPLES))
            return true;
    }
    return false;
}

bool tally_warmth(struct comparison *comparison)
{
    bool cold = site_is_cold(comparison);
    comparison->warm_sites += !cold;
    comparison->cooled_sites +=
        cold && (double)comparison->samples[OLD] / (double)comparison->infos[OLD]->runs >=
                    comparison->thresholds[MIN_SAMPLES];
    return cold;
}
