/* Measures the shares at branches, switches, calls and type checks. */
#include "family/jvm/judge/stages.h"

#include "family/jvm/judge/names.h"
#include "findings/measure.h"

#include <math.h>

/* Up to JDK 21, a type check whose rows are full drops further types without counting them. */
static bool may_hide_types(const struct comparison *comparison, enum side side)
{
    const struct site *site = comparison->sites[side];
    uint32_t width = comparison->headers[side]->producer.type_width;
    return width && site->rows.length >= width && site_is_type_check(site) &&
           !producer_records(&comparison->headers[side]->producer, RECORDS_CHECK_TYPES);
}

bool hides_failing_types(const struct comparison *comparison, enum side side)
{
    const struct site *site = comparison->sites[side];
    return !comparison->sites[!side]->failed && !may_hide_types(comparison, !side) &&
           share_of(site->failed, site_total(site)) >=
               MAX_OF(threshold_share(comparison, TYPE_SHARE) / 4, 1);
}

bool would_overflow(const struct comparison *comparison, enum side side)
{
    const struct site *there = comparison->sites[!side];
    uint32_t width = comparison->headers[!side]->producer.type_width;
    return site_morphism(comparison->sites[side]) > (width ? width : there->rows.length);
}

bool may_have_dropped_types(const struct comparison *comparison, enum side side)
{
    return may_hide_types(comparison, side) && would_overflow(comparison, !side);
}

/* Finds the samples that may be of each type without showing it. */
static void allow_for_unseen_types(struct comparison *comparison)
{
    for (enum side side = OLD; side < SIDES; side++) {
        const struct site *site = comparison->sites[side];
        uint64_t total = site_total(site),
                 typed = saturating_add(rows_total(site->rows), site_other(site));
        uint32_t untyped = share_of(total - MIN_OF(typed, total), total),
                 unlisted = share_of(site_other(site), total);
        double scatter = run_shares_of(site, comparison->infos[side]->runs, NULL, unlisted).scatter;
        FOR_EACH (type, comparison->outcomes) {
            bool always_listed = type->bounds[side].low;
            type->unseen[side] = untyped + (always_listed ? 0 : unlisted);
            type->runs[side].scatter += always_listed ? 0 : scatter;
        }
    }
}

static bool has_shares(const struct site *site)
{
    if (site->kind == SITE_BRANCH)
        return site->known & SITE_HAS_TAKEN && site_total(site) && !site_is_goto(site);
    if (site->kind == SITE_SWITCH)
        return rows_total(site->rows);
    /* A call with a count and no types was bound statically, which for a JIT is one type. */
    return site_total(site) && (site_morphism(site) || (site->op && !site_is_type_check(site)));
}

/* Whether both sides agree on the arms that never ran, in all runs and in each. */
static bool have_same_dead_arms(const struct site *a, const struct site *b)
{
    const struct site *sites[] = {a, b};
    for (size_t i = 0; i < LENGTH_OF(sites); i++) {
        if (sites[i]->known & SITE_HAS_SPREAD &&
            (!sites[i]->spread.low || sites[i]->spread.high == SHARE_ALL))
            return false;
    }
    return !a->taken == !b->taken && (a->taken == site_total(a)) == (b->taken == site_total(b));
}

/* A quick test, which most sites pass, that no rule can make a finding of their shares. */
static bool barely_moved(const struct comparison *comparison)
{
    const struct site *a = comparison->sites[OLD], *b = comparison->sites[NEW];
    double a_total = (double)site_total(a), b_total = (double)site_total(b), moved = 0;
    if (a->kind == SITE_BRANCH)
        return have_same_dead_arms(a, b) &&
               fabs((double)a->taken * b_total - (double)b->taken * a_total) <
                   comparison->thresholds[SHIFT] / 2 * a_total * b_total;
    if (a->kind != SITE_TYPE || a->rows.length != b->rows.length || site_other(a) ||
        site_other(b) || a_total * b_total <= 0)
        return false;
    for (size_t i = 0; i < a->rows.length; i++) {
        const struct row *a_row = &a->rows.items[i], *b_row = &b->rows.items[i];
        double a_share = (double)a_row->count / a_total, b_share = (double)b_row->count / b_total;
        if (MIN_OF(a_share, b_share) < 2 * comparison->thresholds[TYPE_SHARE] ||
            strcmp(a_row->name, b_row->name) != 0 ||
            (comparison->pairing->renames.length && name_has_serial(a_row->name)))
            return false;
        moved += fabs(a_share - b_share);
    }
    return moved < comparison->thresholds[SHIFT] / 2;
}

static bool have_same_outcomes(const struct comparison *comparison)
{
    if (comparison->sites[NEW]->kind == SITE_SWITCH)
        return switches_have_same_cases(comparison);
    return comparison->sites[NEW]->kind != SITE_BRANCH || !comparison->is_edited ||
           branches_are_one_test(comparison);
}

struct error *jvm_measure_site(struct comparison *comparison)
{
    const struct site *old_site = comparison->sites[OLD], *new_site = comparison->sites[NEW];
    if (!old_site || !new_site || old_site->kind != new_site->kind || !new_site->kind->judge)
        return NULL;
    bool cold = tally_warmth(comparison);
    bool is_negated = jvm_sites_are_opposite(old_site, new_site);
    if (!comparison->options->all && (cold || (!is_negated && barely_moved(comparison))))
        return NULL;
    if (!has_shares(old_site) || !has_shares(new_site) || !have_same_outcomes(comparison))
        return NULL;
    if (is_negated)
        TRY(negate_old_branch(comparison));
    comparison->has_shares = true;
    if (new_site->kind == SITE_BRANCH)
        return measure_taken(comparison);
    if (new_site->kind == SITE_SWITCH)
        return measure_arms(comparison);
    TRY(measure_types(comparison));
    allow_for_unseen_types(comparison);
    return NULL;
}

bool arm_ran_only_on(const struct comparison *comparison, const struct paired_outcome *arm,
                     enum side side)
{
    bool is_in_both_codes =
        comparison->sites[NEW]->kind == SITE_BRANCH || (arm->rows[OLD] && arm->rows[NEW]);
    /* Without this allowance, each further run would be one more chance to hide the arm. */
    const double stray_runs = 0.01;
    bool is_live = arm->bounds[side].low || least_presence(arm->runs[side]) >= 1 - stray_runs,
         is_dead = !arm->bounds[!side].low && least_presence(arm->runs[!side]) <= stray_runs;
    return is_in_both_codes && is_live && is_dead;
}
