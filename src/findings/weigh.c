#include "findings/weigh.h"

#include "findings/measure.h"

#include <math.h>

const char not_worth_a_note[] = "";

static const char *doubt_if_upgraded(const struct comparison *comparison, const struct claim *claim)
{
    const struct family *family = comparison->headers[NEW]->family;
    const struct site *const *sites = comparison->sites;
    if (!comparison->ledger->is_upgrade)
        return NULL;
    if (family->is_platform && family->is_platform(subject_name(comparison)))
        return "It is in the VM's own library, which differs between the releases.";
    bool is_about_types =
        claim->rule->kind == CHANGE_MORPHISM || claim->rule->kind == CHANGE_RECEIVER;
    if (family->types_follow_release && comparison->infos[OLD] && comparison->infos[NEW] &&
        !comparison->is_edited && (is_about_types || claim->rule->kind == CHANGE_DEOPTIMIZATION))
        return "It was not edited, and the two releases differ in this by themselves.";
    if (is_about_types && sites[OLD] && sites[NEW] && !comparison->is_edited &&
        sites_saw_same_types(sites[OLD], sites[NEW]))
        return "It saw the same types, which the two releases count in different ways.";
    return NULL;
}

static const char *first_doubt(const struct comparison *comparison, const struct claim *claim)
{
    const char *doubt = NULL;
    for (doubt_test *const *test = claim->rule->doubts; test && *test && !doubt; test++)
        doubt = (*test)(comparison, claim);
    return doubt ? doubt : doubt_if_upgraded(comparison, claim);
}

void weigh_claims(struct comparison *comparison)
{
    enum choice best = NO_CHOICE;
    FOR_EACH (claim, comparison->claims) {
        claim->doubt = first_doubt(comparison, claim);
        if (!claim->doubt && claim->choice && (!best || claim->choice < best))
            best = claim->choice;
    }
    /* The subject's cost is counted once: by a finding if there is one, and else by a note. */
    bool has_finding_with_impact = false, impact_is_claimed = false;
    FOR_EACH (claim, comparison->claims)
        has_finding_with_impact |=
            claim->has_impact && !claim->doubt && (!claim->choice || claim->choice == best);
    size_t kept = 0;
    FOR_EACH (claim, comparison->claims) {
        bool lost = best && claim->choice && (claim->doubt || claim->choice != best);
        claim->has_impact &=
            !impact_is_claimed && !(has_finding_with_impact && (lost || claim->doubt));
        if ((lost && !claim->has_impact) || claim->doubt == not_worth_a_note)
            continue;
        impact_is_claimed |= claim->has_impact;
        comparison->claims.items[kept++] = *claim;
    }
    comparison->claims.length = kept;
}

/* A pruned profile lists what is costly, so it cannot show that something came or went. */
const char *drop_if_pruned(const struct comparison *comparison, const struct claim *claim)
{
    return profile_is_pruned(comparison->headers[!claim->side]) ? not_worth_a_note : NULL;
}

const char *doubt_if_cold(const struct comparison *comparison, const struct claim *claim)
{
    (void)claim;
    return site_is_cold(comparison) ? "There are too few samples to judge." : NULL;
}

const char *doubt_if_faint(const struct comparison *comparison, const struct claim *claim)
{
    (void)comparison;
    return claim->is_faint ? DOUBT_VARIED : NULL;
}

const char *doubt_if_shift_is_small(const struct comparison *comparison, const struct claim *claim)
{
    enum { WORTH_A_NOTE = SHARE_ALL / 100 };
    uint64_t shift = measure_shift(comparison).seen;
    uint32_t threshold = threshold_share(comparison, SHIFT);
    if (shift < MIN_OF(threshold, WORTH_A_NOTE))
        return not_worth_a_note;
    const char *cold = doubt_if_cold(comparison, claim);
    return cold ? cold : shift < threshold ? "The shift is below the threshold." : NULL;
}

const char *doubt_if_shift_is_chance(const struct comparison *comparison, const struct claim *claim)
{
    enum { STANDARD_ERRORS = 4 }; /* matters only where a policy lowers the thresholds */
    (void)claim;
    struct shift shift = measure_shift(comparison);
    if (shift.sure < threshold_share(comparison, SHIFT))
        return shift.varied ? DOUBT_VARIED
                            : "The rows are full, and what they show of the mix has not shifted.";
    /* A share varies most at one half, where the variance of one sample is a quarter. */
    double variance =
        0.25 / (double)comparison->samples[OLD] + 0.25 / (double)comparison->samples[NEW];
    if ((double)shift.sure / SHARE_ALL < STANDARD_ERRORS * sqrt(variance))
        return "With so few samples, chance could explain the shift.";
    return NULL;
}

static bool method_is_warm(const struct comparison *comparison, const struct claim *claim)
{
    return comparison->work[claim->side].mean >= comparison->thresholds[MIN_SAMPLES];
}

const char *doubt_if_method_is_cold(const struct comparison *comparison, const struct claim *claim)
{
    if (method_is_warm(comparison, claim))
        return NULL;
    return comparison->options->all ? "It ran too rarely to matter." : not_worth_a_note;
}

const char *drop_if_work_is_steady(const struct comparison *comparison, const struct claim *claim)
{
    const double least_factor = 1.25; /* a smaller move is not even shown beneath a finding */
    bool steady = are_within_factor(comparison->work[OLD].mean, comparison->work[NEW].mean,
                                    MIN_OF(least_factor, comparison->thresholds[HOTNESS_FACTOR]));
    return steady || !method_is_warm(comparison, claim) ? not_worth_a_note : NULL;
}

/*
 * Both a method's work and its share of all work must move. A longer run changes only the first,
 * and another method that heats up changes only the second.
 */
static bool work_has_moved(const struct comparison *comparison, enum side hotter, double more,
                           double less)
{
    double factor = comparison->thresholds[HOTNESS_FACTOR];
    double share = share_of_work(comparison, hotter, more),
           lesser_share = share_of_work(comparison, !hotter, less);
    return more >= less * factor && share >= lesser_share * factor &&
           share - lesser_share >= comparison->thresholds[METHOD_SHARE];
}

const char *doubt_about_work(const struct comparison *comparison, const struct claim *claim)
{
    enum side hotter = claim->side;
    const struct work *work = comparison->work;
    if (!work_has_moved(comparison, hotter, work[hotter].mean, work[!hotter].mean))
        return DOUBT_TOO_SMALL;
    if (!work_has_moved(comparison, hotter, work[hotter].low, work[!hotter].high))
        return DOUBT_VARIED;
    return comparison->sources_differ ? "The two sources count work differently." : NULL;
}
