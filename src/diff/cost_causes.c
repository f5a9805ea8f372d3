#include "diff/cost_causes.h"

#include <math.h>

/* The findings of one method that its other changes follow from: one that gains, one that costs. */
struct leads {
    const struct change *by_side[SIDES]; /* the side that costs more */
};

static enum side dearer_side(const struct change *change)
{
    return change->impact > 0 || (change->impact == 0 && change->severity == SEVERITY_REGRESSION)
               ? NEW
               : OLD;
}

/*
 * A decision of the compiler says more than a count, so it leads unless the count is far larger. In
 * code that was not edited, a site that behaves differently is why the method's cost changed.
 */
static double claim_to_lead(const struct change *change)
{
    if (change->impact == 0) {
        bool explains =
            change_site(change) && !change->is_about_cost && change->severity != SEVERITY_CHANGE &&
            (change->rule->kind == CHANGE_BRANCH || change->rule->kind == CHANGE_SWITCH) &&
            !change->node->is_edited;
        return explains ? fabs(cost_total(&change->node->costs[NEW]) -
                               cost_total(&change->node->costs[OLD])) *
                              2
                        : 0;
    }
    bool is_decision =
        !change->is_about_cost || (change->rule->kind == CHANGE_INLINING && !change_site(change));
    return fabs(change->impact) * (is_decision ? 8 : 1);
}

static const struct change *find_lead(const struct comparison *comparison, const struct leads *all,
                                      const struct cost_node *node, const struct change *follower)
{
    const struct leads *leads = &all[node - comparison->impacts.nodes.items];
    const struct change *own = leads->by_side[dearer_side(follower)];
    bool has_direction =
        follower->severity == SEVERITY_REGRESSION || follower->severity == SEVERITY_IMPROVEMENT;
    return own || has_direction ? own : leads->by_side[!dearer_side(follower)];
}

static bool leads_to(const struct change *change, const struct change *cause)
{
    while (change && change != cause)
        change = change->cause;
    return change;
}

static void follow_lead(const struct comparison *comparison, const struct leads *leads,
                        struct change *change)
{
    const struct cost_node *first = first_called_differently(comparison, change->node);
    const struct change *lead = find_lead(comparison, leads, change->node, change);
    /* What the compiler decided about a new method is news in itself, whoever calls it. */
    bool stands_alone = lead && lead->rule->kind == CHANGE_MORPHISM && !lead->is_about_cost;
    const struct change *callers =
        first && !stands_alone ? find_lead(comparison, leads, first->main_call.caller, change)
                               : NULL;
    lead = callers ? callers : lead;
    if (lead && !leads_to(lead, change))
        change->cause = lead;
}

struct error *find_causes_of_cost(struct comparison *comparison)
{
    CLEANUP(memory_release)
    struct leads *leads = memory_allocate(comparison->impacts.nodes.length, sizeof *leads);
    TRY_ALLOCATE(leads);
    FOR_EACH (change, comparison->changes) {
        const struct change **lead =
            &leads[change->node - comparison->impacts.nodes.items].by_side[dearer_side(change)];
        if (change->severity != SEVERITY_NOTE &&
            claim_to_lead(change) > (*lead ? claim_to_lead(*lead) : 0))
            *lead = change;
    }
    FOR_EACH (change, comparison->changes) {
        if (change->is_about_cost || kind_is_about_work(change->rule->kind) ||
            (change->severity == SEVERITY_NOTE && change->impact != 0) ||
            (change->impact == 0 && node_is_platform(comparison, change->node)))
            follow_lead(comparison, leads, change);
    }
    return NULL;
}

struct error *group_by_new_type(change_vector *changes)
{
    CLEANUP(name_table_deinit) struct name_table firsts = {0};
    FOR_EACH (change, *changes) {
        if (!is_finding(change) || change->severity != SEVERITY_REGRESSION ||
            change->rule->kind != CHANGE_MORPHISM || change->is_about_cost || !change->old_site ||
            !change->new_site)
            continue;
        FOR_EACH (type, change->new_site->rows) {
            if (!type->name || rows_find(change->old_site->rows, type->name))
                continue;
            struct name_entry *first =
                name_table_add(&firsts, NULL, type->name, strlen(type->name));
            TRY_ALLOCATE(first);
            if (!first->pointer)
                first->pointer = change;
            else if (!change->cause && !leads_to(first->pointer, change))
                change->cause = first->pointer;
        }
    }
    return NULL;
}

void sum_impacts(struct comparison *comparison)
{
    FOR_EACH (change, comparison->changes)
        change->impact = change->own_impact;
    FOR_EACH (change, comparison->changes) {
        if (change->cause)
            comparison->changes.items[change->cause - comparison->changes.items].impact +=
                change->own_impact;
    }
}
