/*
 * Claims that need no model of the compiler: work, sites, nulls, exceptions and traps came or went.
 */
#include "family/jvm/judge/stages.h"

#include "findings/decide.h"
#include "findings/decide_cost.h"
#include "model/ranking.h"

#include <math.h>

/*
 * Whether the method was edited along with others, as by an extraction or an inlining, and together
 * they cost about what they did.
 */
static bool work_only_moved(const struct comparison *comparison)
{
    const struct ledger_line *line = comparison->ledger->has_cost ? comparison->cost.line : NULL;
    if (!line || !line->is_edited)
        return false;
    double own = cost_total(&line->costs[NEW]) - cost_total(&line->costs[OLD]);
    return fabs(cost_total(&line->cluster->net)) <
           MAX_OF(fabs(own) / 2, comparison->thresholds[METHOD_SHARE]);
}

struct error *jvm_decide_method(struct comparison *comparison)
{
    const struct profiling_info *old_info = comparison->infos[OLD],
                                *new_info = comparison->infos[NEW];
    enum side hotter =
        !old_info || comparison->work[NEW].mean > comparison->work[OLD].mean ? NEW : OLD;
    enum jvm_rule rule = old_info && new_info
                             ? (hotter == NEW ? METHOD_HEATED : METHOD_COOLED)
                             : (hotter == NEW ? METHOD_APPEARED : METHOD_DISAPPEARED);
    if (!work_only_moved(comparison))
        TRY(propose(comparison, (struct claim){&jvm_rules[rule], .side = hotter}));
    /* Not every source lists deoptimizations, and an empty list may have been left out. */
    if (!old_info || !new_info || comparison->sources_differ)
        return NULL;
    return propose_reasons(comparison, old_info->deoptimizations, new_info->deoptimizations,
                           &jvm_rules[DEOPTIMIZATION_GONE], &jvm_rules[DEOPTIMIZATION_NEW]);
}

/* C2 inlines a receiver that has nine tenths of the calls, however many others there are. */
static bool is_megamorphic_call(const struct site *site)
{
    return site && jvm_site_is_call(site) && site_morphism(site) >= MEGAMORPHIC &&
           (!site->rows.length ||
            share_of(site->rows.items[0].count, site_total(site)) < SHARE_ALL / 10 * 9);
}

static struct error *decide_lone_site(struct comparison *comparison)
{
    enum side side = comparison->sites[NEW] ? NEW : OLD;
    const struct site *site = comparison->sites[side];
    if (!site || site->kind == SITE_TRAP || site_is_goto(site) || !site->count)
        return NULL;
    if (comparison->ledger->has_cost && comparison->cost.sides[side] > 0 &&
        doubt_if_cost_only_moved(comparison, NULL))
        return NULL;
    return propose(comparison,
                   (struct claim){&jvm_rules[side == NEW ? SITE_APPEARED : SITE_DISAPPEARED], side,
                                  .choice = LAST_CHOICE});
}

/* The states are tristates, and nothing is claimed if either is unknown. */
static struct error *decide_flag(struct comparison *comparison, unsigned old_state,
                                 unsigned new_state, enum jvm_rule gone, enum jvm_rule seen)
{
    if (!old_state || !new_state || old_state == new_state)
        return NULL;
    enum side side = old_state == TRI_FALSE || new_state == TRI_TRUE ? NEW : OLD;
    return propose(comparison,
                   (struct claim){&jvm_rules[side == NEW ? seen : gone], side,
                                  .is_faint = old_state == TRI_VARIED || new_state == TRI_VARIED});
}

/* In a merge of dumps with other sources, the records that have a code hash are the dumps'. */
static bool records_traps(const struct comparison *comparison, enum side side)
{
    const struct producer *producer = &comparison->headers[side]->producer;
    return producer_records(producer, RECORDS_TRAPS) ||
           (names_contain(producer->sources, SOURCE_HOTSPOT) &&
            comparison->infos[side]->known & INFO_HAS_CODE_HASH);
}

struct error *jvm_decide_site(struct comparison *comparison)
{
    const struct site *old_site = comparison->sites[OLD], *new_site = comparison->sites[NEW];
    const struct profiling_info *old_info = comparison->infos[OLD],
                                *new_info = comparison->infos[NEW];
    if (comparison->ledger->has_cost)
        TRY(decide_site_cost(comparison));
    /* The method is reported as a whole, but may be too small for that and still matter. */
    if (!old_info || !new_info)
        return !comparison->ledger->has_cost && is_megamorphic_call(new_site)
                   ? decide_lone_site(comparison)
                   : NULL;
    if (new_site && comparison->has_shares)
        TRY(new_site->kind->judge(comparison));
    if (old_site && new_site)
        TRY(decide_flag(comparison, old_site->null_seen, new_site->null_seen, NULL_GONE,
                        NULL_SEEN));
    else
        TRY(decide_lone_site(comparison));
    TRY(decide_flag(comparison, profiling_info_exception_at(old_info, old_site),
                    profiling_info_exception_at(new_info, new_site), EXCEPTION_GONE,
                    EXCEPTION_SEEN));
    row_list old_traps = traps_on(comparison, OLD), new_traps = traps_on(comparison, NEW);
    if ((!old_traps.length && !new_traps.length) || !records_traps(comparison, OLD) ||
        !records_traps(comparison, NEW))
        return NULL;
    return propose_reasons(comparison, old_traps, new_traps, &jvm_rules[TRAP_GONE],
                           &jvm_rules[TRAP_NEW]);
}
