#include "ledger/sufficiency.h"

#include "model/prune.h"

/* A small program that gains a few methods has not lost its baseline. */
enum { FEWEST_LOST_METHODS = 5 };

/* What a record, or a profile, has enough samples of. */
struct warmth {
    size_t sites, warm_sites, warm_methods;
};

static double least_samples(const struct policy *policy, const struct profiling_info *info)
{
    double thresholds[THRESHOLD_COUNT];
    policy_thresholds(policy, info->name, thresholds);
    return thresholds[MIN_SAMPLES];
}

static struct warmth warmth_of(const struct policy *policy, const struct profiling_info *info)
{
    if (!info)
        return (struct warmth){0};
    double least = least_samples(policy, info);
    least = MAX_OF(least, (double)info->runs * MIN_OF(least, SPREAD_MIN_SAMPLES));
    uint64_t work = profiling_info_work(info);
    bool is_trusted = info->probabilities_only && info->mature == TRI_TRUE && !work;
    struct warmth warmth = {.sites = info->sites.length + info->tally.all,
                            .warm_sites = info->tally.warm,
                            .warm_methods = is_trusted || (double)work >= least};
    FOR_EACH (site, info->sites) {
        if (site->known & SITE_HAS_COUNT)
            warmth.warm_sites += (double)site->count >= least;
        else if (site->rows.length && !(site->known & SITE_HAS_OUT_OF))
            warmth.warm_sites += (double)site_total(site) >= least;
        else
            warmth.warm_sites += warmth.warm_methods;
    }
    return warmth;
}

size_t count_warm_sites(const struct policy *policy, const struct profiling_info *info)
{
    return warmth_of(policy, info).warm_sites;
}

/* A log of states has neither counts nor shares, and so cannot tell how long its run was. */
static bool has_samples(const struct profile *profile)
{
    bool has_any = false;
    FOR_EACH (info, profile->methods)
        has_any |= info->probabilities_only || info->known & INFO_HAS_INVOCATIONS;
    return profile->header.family->has_counts &&
           (has_any || producer_records(&profile->header.producer, RECORDS_COUNTS));
}

/* Without a warm site there may still be a cost to judge, or code that has no sites at all. */
bool profile_is_too_short(const struct profile *profile, const struct policy *policy)
{
    struct warmth total = {0};
    if (profile_is_pruned(&profile->header) || !has_samples(profile))
        return false;
    FOR_EACH (info, profile->methods) {
        struct warmth warmth = warmth_of(policy, info);
        if (warmth.warm_sites)
            return false;
        total.sites += warmth.sites;
        total.warm_methods += warmth.warm_methods;
    }
    return !total.warm_methods || (total.sites && !profile_has_cost(&profile->header));
}

/* What became of the methods and sites that were warm. */
struct fates {
    size_t warm, cooled, gone;       /* methods and sites */
    size_t old_methods, new_methods; /* the warm ones: all of OLD's, and those that only NEW has */
    double work[SIDES];
    bool has_edit;
};

static struct fates count_fates(const struct ledger *ledger, const struct pairing *pairing)
{
    struct fates fates = {0};
    const struct policy *policy = ledger->options->policy;
    FOR_EACH (pair, pairing->pairs) {
        if (ledger->has_cost && ledger->lines.items[pair - pairing->pairs.items].is_unlisted)
            continue;
        for (enum side side = OLD; side < SIDES; side++)
            fates.work[side] += info_on(pair, side)
                                    ? (double)profiling_info_work(info_on(pair, side)) /
                                          (double)ledger->profiles[side]->header.runs
                                    : 0;
        struct warmth before = warmth_of(policy, pair->old_info),
                      after = warmth_of(policy, pair->new_info);
        size_t was = before.warm_sites + before.warm_methods,
               now = after.warm_sites + after.warm_methods;
        bool is_edited =
            pair->old_info && pair->new_info && code_was_edited(pair->old_info, pair->new_info);
        fates.warm += now;
        if (!pair->new_info)
            fates.gone += was;
        else if (was > now && (!is_edited || !now))
            fates.cooled += was - now;
        fates.old_methods += before.warm_methods;
        fates.new_methods += pair->old_info ? 0 : after.warm_methods;
        fates.has_edit |= is_edited;
    }
    return fates;
}

/* After an edit, a method that is gone may have been deleted. Otherwise it was never reached. */
static bool ended_early(const struct fates *fates)
{
    return fates->cooled + (fates->has_edit ? 0 : fates->gone) > fates->warm &&
           fates->work[NEW] < fates->work[OLD] / 2;
}

/* An edit or another way of recording explains new methods. */
static bool lost_methods(const struct ledger *ledger, const struct fates *fates)
{
    const struct producer *old = &ledger->profiles[OLD]->header.producer,
                          *new = &ledger->profiles[NEW]->header.producer;
    return fates->new_methods > fates->old_methods && fates->new_methods >= FEWEST_LOST_METHODS &&
           !fates->has_edit && !producers_count_differently(old, new) && old->mode == new->mode;
}

enum obstacle find_shortfall(const struct ledger *ledger, const struct pairing *pairing)
{
    const struct policy *policy = ledger->options->policy;
    if (!has_samples(ledger->profiles[OLD]) || !has_samples(ledger->profiles[NEW]))
        return OBSTACLE_NONE;
    struct fates fates = count_fates(ledger, pairing);
    if (ended_early(&fates))
        return OBSTACLE_ENDED_EARLY;
    if (profile_is_too_short(ledger->profiles[NEW], policy))
        return OBSTACLE_NEW_TOO_SHORT;
    if (profile_is_too_short(ledger->profiles[OLD], policy))
        return OBSTACLE_OLD_TOO_SHORT;
    return lost_methods(ledger, &fates) ? OBSTACLE_OLD_INCOMPLETE : OBSTACLE_NONE;
}
