#include "findings/cost_causes.h"

#include <math.h>

/* The findings of one method that its other changes follow from: one that gains, one that costs. */
struct heads {
    const struct change *by_side[SIDES]; /* the side that costs more */
};

static enum side dearer_side(const struct change *change)
{
    return change->impact > 0 || (change->impact == 0 && change->severity == SEVERITY_REGRESSION)
               ? NEW
               : OLD;
}

/*
 * How strong a claim the change has to head its method's other changes. "Call went megamorphic"
 * tells the reader more than "more work", so a decision of the compiler wins unless the count is
 * far larger. In unedited code, a branch or switch that goes another way has no cost of its own,
 * but is why the method's cost changed.
 */
static double claim_to_head(const struct change *change)
{
    if (change->impact == 0) {
        bool explains =
            change_site(change) && !change->is_about_cost && change->severity != SEVERITY_CHANGE &&
            (change->rule->kind == CHANGE_BRANCH || change->rule->kind == CHANGE_SWITCH) &&
            !change->line->is_edited;
        return explains ? fabs(cost_total(&change->line->costs[NEW]) -
                               cost_total(&change->line->costs[OLD])) *
                              2
                        : 0;
    }
    bool is_decision =
        !change->is_about_cost || (change->rule->kind == CHANGE_INLINING && !change_site(change));
    return fabs(change->impact) * (is_decision ? 8 : 1);
}

static const struct change *find_head(const struct comparison *comparison, const struct heads *all,
                                      const struct ledger_line *line, const struct change *follower)
{
    const struct heads *heads = &all[line - comparison->ledger->lines.items];
    const struct change *own = heads->by_side[dearer_side(follower)];
    bool has_direction =
        follower->severity == SEVERITY_REGRESSION || follower->severity == SEVERITY_IMPROVEMENT;
    return own || has_direction ? own : heads->by_side[!dearer_side(follower)];
}

static bool leads_to(const struct change *change, const struct change *cause)
{
    while (change && change != cause)
        change = change->cause;
    return change;
}

static void follow_head(const struct comparison *comparison, const struct heads *heads,
                        struct change *change)
{
    const struct ledger_line *first = first_call_to_show(change->line);
    const struct change *head = find_head(comparison, heads, change->line, change);
    /* What the compiler decided about a new method is news in itself, whoever calls it. */
    bool stands_alone = head && head->rule->kind == CHANGE_MORPHISM && !head->is_about_cost;
    const struct change *callers =
        first && !stands_alone ? find_head(comparison, heads, first->main_call.caller, change)
                               : NULL;
    head = callers ? callers : head;
    if (head && !leads_to(head, change))
        change->cause = head;
}

struct error *find_causes_of_cost(struct comparison *comparison)
{
    CLEANUP(memory_release)
    struct heads *heads = memory_allocate(comparison->ledger->lines.length, sizeof *heads);
    TRY_ALLOCATE(heads);
    FOR_EACH (change, comparison->changes) {
        if (!change->line)
            continue;
        const struct change **head =
            &heads[change->line - comparison->ledger->lines.items].by_side[dearer_side(change)];
        if (change->severity != SEVERITY_NOTE &&
            claim_to_head(change) > (*head ? claim_to_head(*head) : 0))
            *head = change;
    }
    FOR_EACH (change, comparison->changes) {
        if (!change->line)
            continue;
        if (change->is_about_cost || kind_is_about_work(change->rule->kind) ||
            (change->severity == SEVERITY_NOTE && change->impact != 0) ||
            (change->impact == 0 && change->line->is_platform))
            follow_head(comparison, heads, change);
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
