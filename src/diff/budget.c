#include "diff/budget.h"

#include "diff/accept.h"

enum { MOST_IN_FULL = 5 };

/* Sums of rounded counts must not fail a budget of 0. */
static bool exceeds_budget(const struct comparison *comparison, double impact)
{
    return impact > comparison->diff->options.budget + 1e-9;
}

/* Cost that left the sum of a pruned baseline's small methods may be what the cluster took over. */
static double net_of_cluster(const struct comparison *comparison, struct cost_node *node)
{
    const struct cost_node *cluster = cluster_of(node);
    return cost_total(&cluster->net) - cluster->accepted_impact +
           MIN_OF(comparison->impacts.rest, 0);
}

/*
 * A call that is dispatched in a worse way is no trade for less work, so only dispatch offsets it.
 */
static double net_of_change(const struct comparison *comparison, const struct change *change)
{
    double net = net_of_cluster(comparison, change->node);
    if (change->severity != SEVERITY_REGRESSION || change->rule->kind != CHANGE_MORPHISM ||
        change->is_about_cost || !change->old_site || !change->new_site)
        return net;
    double alone = MIN_OF(change->own_impact, cluster_of(change->node)->net.parts[COST_DISPATCH]);
    return MAX_OF(net, alone + MIN_OF(comparison->impacts.rest, 0));
}

/* How much of a rise the findings explain. */
struct explained {
    double impact, accepted;
    size_t promoted;
};

static bool needs_more(const struct comparison *comparison, const struct explained *explained,
                       double rise)
{
    rise -= explained->accepted;
    return exceeds_budget(comparison, rise) && explained->impact < rise / 2 &&
           explained->promoted < MOST_IN_FULL;
}

struct error *promote_over_budget(struct comparison *comparison)
{
    const struct cost_node *nodes = comparison->impacts.nodes.items;
    struct explained run = {0};
    CLEANUP(memory_release)
    struct explained *clusters =
        memory_allocate(comparison->impacts.nodes.length, sizeof *clusters);
    TRY_ALLOCATE(clusters);
    FOR_EACH (change, comparison->changes) {
        struct explained *cluster = &clusters[cluster_of(change->node) - nodes];
        double net = net_of_cluster(comparison, change->node);
        if (change->impact <= 0 || change->rule->severity != SEVERITY_REGRESSION)
            continue;
        /* An accepted rise explains no failure. It must be a finding to be taken off the total. */
        if (net > 0 && exceeds_budget(comparison, MAX_OF(net, comparison->diff->impact)) &&
            would_accept_regression(comparison, change)) {
            change->severity = SEVERITY_REGRESSION;
            change->why = change->rule->why;
            cluster->accepted += change->own_impact;
            run.accepted += change->own_impact;
            continue;
        }
        if (change->severity == SEVERITY_NOTE) {
            if (!needs_more(comparison, cluster, net) &&
                !(net > 0 && needs_more(comparison, &run, comparison->diff->impact)))
                continue;
            change->severity = SEVERITY_REGRESSION;
            change->why = change->rule->why;
            cluster->promoted++;
            run.promoted++;
        }
        cluster->impact += change->impact;
        run.impact += MIN_OF(change->impact, MAX_OF(net, 0));
    }
    return NULL;
}

void judge_budget(struct comparison *comparison)
{
    struct diff *diff = comparison->diff;
    double impact = diff->impact, largest = 0;
    FOR_EACH (change, comparison->changes) {
        double accepted = accepted_impact(change);
        cluster_of(change->node)->accepted_impact += accepted;
        impact -= accepted;
    }
    bool run_exceeds = exceeds_budget(comparison, impact);
    FOR_EACH (node, comparison->impacts.nodes)
        diff->largest_rise = MAX_OF(diff->largest_rise, net_of_cluster(comparison, node));
    FOR_EACH (change, comparison->changes)
        diff->largest_rise = MAX_OF(diff->largest_rise, net_of_change(comparison, change));
    diff->failed = run_exceeds || comparison->has_uncounted_cost ||
                   exceeds_budget(comparison, diff->largest_rise);
    diff->has_gain = !diff->failed && exceeds_budget(comparison, -diff->impact);
    FOR_EACH (change, comparison->changes) {
        change->is_brief =
            change->cause || change->severity != SEVERITY_REGRESSION || change->impact <= 0 ||
            !(run_exceeds || exceeds_budget(comparison, net_of_change(comparison, change)));
        largest = MAX_OF(largest, change->is_brief ? 0 : change->impact);
    }
    FOR_EACH (change, comparison->changes)
        change->is_brief |= change->impact < largest / 10;
}
