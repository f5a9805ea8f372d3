#include "diff/sufficiency.h"

/* A small program that gains a few methods has not lost its baseline. */
enum { FEWEST_LOST_METHODS = 5 };

/* What a record, or a profile, has enough samples of. */
struct warmth {
    size_t sites, warm_sites, warm_methods;
};

static double least_samples(const struct diff *diff, const struct profiling_info *info)
{
    double thresholds[THRESHOLD_COUNT];
    policy_thresholds(diff->options.policy, info->name, thresholds);
    return thresholds[MIN_SAMPLES];
}

static struct warmth warmth_of(const struct diff *diff, const struct profiling_info *info)
{
    if (!info)
        return (struct warmth){0};
    double least = least_samples(diff, info);
    least = MAX_OF(least, (double)info->runs * MIN_OF(least, SPREAD_MIN_SAMPLES));
    uint64_t work = profiling_info_work(info);
    bool is_trusted = info->probabilities_only && info->mature == TRI_TRUE && !work;
    struct warmth warmth = {.sites = info->sites.length,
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

/* Without a warm site there may still be a cost to judge, or code that has no sites at all. */
static bool is_too_short(const struct diff *diff, const struct profile *profile)
{
    struct warmth total = {0};
    if (profile_is_pruned(&profile->header))
        return false;
    FOR_EACH (info, profile->methods) {
        struct warmth warmth = warmth_of(diff, info);
        if (warmth.warm_sites)
            return false;
        total.sites += warmth.sites;
        total.warm_methods += warmth.warm_methods;
    }
    return !total.warm_methods || (total.sites && !diff->has_cost);
}

/* What became of the methods and sites that were warm. */
struct fates {
    size_t warm, cooled, gone;       /* methods and sites */
    size_t old_methods, new_methods; /* the warm ones: all of OLD's, and those that only NEW has */
    bool has_edit;
};

static struct fates count_fates(const struct diff *diff)
{
    struct fates fates = {0};
    FOR_EACH (pair, diff->pairs) {
        struct warmth before = warmth_of(diff, pair->old_info),
                      after = warmth_of(diff, pair->new_info);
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
static bool ended_early(const struct comparison *comparison, const struct fates *fates)
{
    return fates->cooled + (fates->has_edit ? 0 : fates->gone) > fates->warm &&
           comparison->work_per_run[NEW] < comparison->work_per_run[OLD] / 2;
}

/*
 * An edit or another way of recording explains new methods, and a user may have chosen to pass
 * them. If OLD is pruned so is NEW, which then lists only what is far too large to be left out.
 */
static bool lost_methods(const struct comparison *comparison, const struct fates *fates)
{
    const struct diff *diff = comparison->diff;
    bool minds_new_methods = !diff->accepted && (diff->options.has_budget ||
                                                 diff->options.fail_on >> SEVERITY_CHANGE & 1);
    return fates->new_methods > fates->old_methods && fates->new_methods >= FEWEST_LOST_METHODS &&
           minds_new_methods && !fates->has_edit && !comparison->sources_differ &&
           comparison->headers[OLD]->producer.mode == comparison->headers[NEW]->producer.mode;
}

/*
 * An optimisation leaves some method with the calls or the work that it had. If all fell tenfold,
 * the workload shrank, and a budget would take that for a gain.
 */
static bool all_shrank(const struct diff *diff)
{
    enum { FACTOR = 10 };
    double old_runs = (double)diff->old_profile->header.runs,
           new_runs = (double)diff->new_profile->header.runs;
    size_t shrunk = 0;
    FOR_EACH (pair, diff->pairs) {
        const struct profiling_info *was = pair->old_info, *now = pair->new_info;
        if (!was || !now)
            continue;
        bool is_entry = (double)was->invocations <= old_runs;
        double before = (double)(is_entry ? profiling_info_work(was) : was->invocations) / old_runs,
               after = (double)(is_entry ? profiling_info_work(now) : now->invocations) / new_runs;
        if (after * FACTOR >= before)
            return false;
        shrunk += !is_entry;
    }
    return shrunk && diff->has_gain && !diff->options.per;
}

static enum shortfall find_shortfall(const struct comparison *comparison)
{
    const struct diff *diff = comparison->diff;
    struct fates fates = count_fates(diff);
    if (ended_early(comparison, &fates) || all_shrank(diff))
        return SHORTFALL_ENDED_EARLY;
    if (diff->failed) /* so something could be judged */
        return SHORTFALL_NONE;
    if (is_too_short(diff, diff->whole_new_profile))
        return SHORTFALL_NEW_TOO_SHORT;
    if (lost_methods(comparison, &fates))
        return SHORTFALL_OLD_INCOMPLETE;
    return is_too_short(diff, diff->old_profile) ? SHORTFALL_OLD_TOO_SHORT : SHORTFALL_NONE;
}

/* A log of states has neither counts nor shares, and so cannot tell how long its run was. */
static bool has_samples(const struct profile *profile)
{
    bool has_any = false;
    FOR_EACH (info, profile->methods)
        has_any |= info->probabilities_only || info->known & INFO_HAS_INVOCATIONS;
    return has_any || producer_records(&profile->header.producer, RECORDS_COUNTS);
}

void judge_sufficiency(struct comparison *comparison)
{
    struct diff *diff = comparison->diff;
    if (!has_samples(diff->old_profile) || !has_samples(diff->new_profile))
        return;
    diff->shortfall = find_shortfall(comparison);
    diff->has_gain &= !diff->shortfall;
}

struct error *shortfall_error(const struct diff *diff)
{
    const char *old_name = diff->options.old_name, *new_name = diff->options.new_name;
    switch (diff->shortfall) {
    case SHORTFALL_ENDED_EARLY:
        return error_new(
            "%s: too short to judge: it does only a small part of what %s did; see "
            "whether the run ended early, or else remove that file and record it again",
            new_name, old_name);
    case SHORTFALL_NEW_TOO_SHORT:
    case SHORTFALL_OLD_TOO_SHORT:
        return error_new("%s: too short to judge: no site has enough samples; record a longer "
                         "run, or lower min_samples in a policy",
                         diff->shortfall == SHORTFALL_NEW_TOO_SHORT ? new_name : old_name);
    case SHORTFALL_OLD_INCOMPLETE:
        return error_new("%s: it lacks most of the methods that are warm in %s; restore its "
                         "blocks if they were deleted, or record it again",
                         old_name, new_name);
    default:
        return NULL;
    }
}
