/* The ledger and the profiles' own facts, as the numbers that the gate takes. */
#include "ledger/steps.h"

#include "ledger/sufficiency.h"
#include "ledger/turns.h"
#include "model/prune.h"
#include "model/run_facts.h"

#include <math.h>

/* For a profile of the last release, which has no digest: whether it lists nothing that differs. */
static bool lists_same_code(const struct ledger *ledger)
{
    FOR_EACH (line, ledger->lines) {
        bool has_both = line->methods.old_info && line->methods.new_info;
        /* A race decides whether a small method runs often enough to have a record. */
        if (line->is_edited && !line->is_platform && !line->is_unlisted &&
            (has_both || fabs(cost_rise(line->costs)) > ledger->options->budget / 2))
            return false;
    }
    return true;
}

static void compare_code(const struct ledger *ledger, struct evidence *evidence)
{
    const struct profile_header *old = &ledger->profiles[OLD]->header,
                                *new = &ledger->profiles[NEW]->header;
    enum tristate loaded = profiles_share_digest(old, new, KEY_LOADED);
    evidence->is_same_code =
        loaded == TRI_TRUE && (ledger->options->is_between_commits ||
                               profiles_share_digest(old, new, KEY_COMMAND) == TRI_TRUE);
    evidence->may_be_same_code =
        loaded == TRI_UNKNOWN && profile_estimates(old).low < ESTIMATE_VERSION &&
        sections_tagged(new->sections, SECTION_CODE).length && lists_same_code(ledger);
}

/* What rose in the clusters that have an edit, whatever fell there. */
static double rise_beside_edits(const struct ledger *ledger)
{
    double rise = 0;
    FOR_EACH (line, ledger->lines) {
        if (line->cluster->net_has_edit && !line->is_unlisted)
            rise += MAX_OF(cost_rise(line->costs) - cost_total(&line->accepted), 0);
    }
    return rise;
}

/*
 * What was edited adds up, wherever it is. Other clusters move by chance too, and a sum of those
 * that rose would only measure the noise, so the largest stands for them.
 */
static double rise_of_parts(const struct ledger *ledger, bool counts_untraced)
{
    double edited = 0, largest = counts_untraced ? cost_rise(ledger->untraced) : 0,
           rest = cost_rise(ledger->rest);
    FOR_EACH (line, ledger->lines) {
        double rise = cost_total(&line->net) - line->net_accepted;
        if (line->is_unlisted)
            rest -= cost_total(&line->accepted);
        else if (line->net_has_edit)
            edited += MAX_OF(rise, 0);
        else
            largest = MAX_OF(largest, rise);
    }
    return edited + MAX_OF(MAX_OF(largest, rest), 0);
}

static void widen(struct range *range, double change)
{
    *(change < 0 ? &range->low : &range->high) += change;
}

static enum obstacle find_obstacle(const struct ledger *ledger, const struct pairing *pairing,
                                   double work_not_done)
{
    if (!ledger->has_cost)
        return OBSTACLE_DECISIONS;
    for (enum side side = OLD; side < SIDES; side++) {
        if (profile_estimates(&ledger->profiles[side]->header).high > ESTIMATE_VERSION)
            return OBSTACLE_ESTIMATES;
    }
    /* The VM's start does not shrink with the workload. */
    if (work_not_done > 0.9 * (1 - cost_total(&ledger->untraced[OLD])) && ledger->impact < 0)
        return OBSTACLE_ENDED_EARLY;
    return find_shortfall(ledger, pairing);
}

/*
 * Version 1 kept untraced cost outside the estimate, so its blesses let that go stale. It also
 * holds the VM's start, which differs between two builds of one release.
 */
static bool is_untraced_cost_alike(const struct profile *old, const struct profile *new)
{
    return (!profile_is_baseline(old) || profile_estimates(&old->header).low > 1) &&
           names_equal(old->header.producer.vms, new->header.producer.vms);
}

/*
 * A run for a fixed time repeats a turn of work. An edited method that no turn calls may be the one
 * that sets how many turns there are.
 */
static bool has_edit_outside_turns(const struct ledger *ledger)
{
    FOR_EACH (line, ledger->lines) {
        double calls = calls_in_one_run(ledger, line, OLD);
        if (line->is_edited && !line->is_platform && calls > 0 &&
            calls == calls_in_one_run(ledger, line, NEW))
            return true;
    }
    return false;
}

/* Repeated runs show whether the turns vary. Single runs show only that nothing else explains it.
 */
static void weigh_turns(const struct ledger *ledger, struct evidence *evidence)
{
    struct turns turns = ledger_turns(ledger);
    bool is_repeated = evidence->old_runs.count > 1 || evidence->new_runs.count > 1;
    bool is_same_command =
        ledger->options->is_between_commits ||
        profiles_share_digest(&ledger->profiles[OLD]->header, &ledger->profiles[NEW]->header,
                              KEY_COMMAND) == TRI_TRUE;
    evidence->may_run_for_a_time =
        turns.method &&
        (turns.vary || (!is_repeated && is_same_command && !has_edit_outside_turns(ledger)));
    evidence->turns_shift = evidence->may_run_for_a_time ? turns.shift : 0;
}

struct evidence ledger_evidence(const struct ledger *ledger, const struct pairing *pairing)
{
    const struct profile *old = ledger->profiles[OLD], *new = ledger->profiles[NEW];
    bool counts_untraced = is_untraced_cost_alike(old, new);
    struct evidence evidence = {
        .budget = ledger->options->budget,
        .impact = ledger->impact,
        .charged = {ledger->impact - ledger->accepted.high, ledger->impact - ledger->accepted.low},
        .work_not_done = cost_of_work_not_done(ledger),
        .part_rise = rise_of_parts(ledger, counts_untraced),
        .swapped = {-ledger_swap(ledger, OLD).cost, ledger_swap(ledger, NEW).cost},
        .old_runs = profile_run_costs(&old->header, ledger->options->per),
        .new_runs = profile_run_costs(&new->header, ledger->options->per),
        .gross_rise = rise_beside_edits(ledger),
        .old_is_baseline = profile_is_baseline(old),
        .old_gaps = profile_gaps(old),
        .new_gaps = profile_gaps(new)};
    compare_code(ledger, &evidence);
    weigh_turns(ledger, &evidence);
    evidence.obstacle = find_obstacle(ledger, pairing, evidence.work_not_done);
    widen(&evidence.charged, counts_untraced ? 0 : -cost_rise(ledger->untraced));
    widen(&evidence.charged, ledger->rest_withheld);
    return evidence;
}
