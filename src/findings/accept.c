#include "findings/accept.h"

#include "findings/cost_causes.h"
#include "findings/remarks.h"

/* Under a budget, a rise is accepted just if the ledger has taken it off the total. */
static bool is_in_ledger(const struct comparison *comparison, const struct change *change)
{
    return comparison->verdict && change->own_impact > 0;
}

const char *cost_is_accepted(const struct comparison *comparison, const struct change *change)
{
    const struct ledger_line *line = change->line;
    if (!is_in_ledger(comparison, change) || !line || !line->reasons[change->part])
        return NULL;
    if (change->is_about_cost)
        return line->reasons[change->part];
    /* An entry may name only some of the method's calls. */
    struct acceptable rise = {change->method, change_site(change), kind_of_part(change->part),
                              SEVERITY_REGRESSION};
    return policy_accepts(comparison->options->policy, rise, comparison->ledger->is_entry_used);
}

static struct error *apply_entries(struct comparison *comparison, const struct policy *policy)
{
    bool *is_used = comparison->ledger->is_entry_used;
    FOR_EACH (change, comparison->changes) {
        if (change->severity != SEVERITY_NOTE)
            change->accepted = is_in_ledger(comparison, change)
                                   ? cost_is_accepted(comparison, change)
                                   : policy_accepts(policy, change_as_acceptable(change), is_used);
    }
    FOR_EACH (entry, policy->acceptances) {
        bool used = is_used[entry - policy->acceptances.items];
        if (used && entry->shared_use)
            *entry->shared_use = true;
        if (used || entry->shared_use)
            continue;
        put_unused_acceptance(&comparison->text, entry);
        TRY(take_remark(comparison));
    }
    return NULL;
}

/*
 * Accepting an improvement also accepts the gains that follow from it, and code that now runs less.
 * Any other follower must be accepted by itself.
 */
static bool is_accepted_with_cause(const struct change *change)
{
    if (change->cause->severity != SEVERITY_IMPROVEMENT)
        return true;
    if (change->own_impact > 0)
        return false;
    if (change->severity == SEVERITY_IMPROVEMENT || change->severity == SEVERITY_NOTE)
        return true;
    if (!kind_is_about_work(change->rule->kind) || !change->old_info)
        return false;
    return !change->new_info ||
           profiling_info_work(change->new_info) / MAX_OF(change->new_info->runs, 1) <
               profiling_info_work(change->old_info) / MAX_OF(change->old_info->runs, 1);
}

struct error *accept_changes(struct comparison *comparison)
{
    const struct policy *policy = comparison->options->policy;
    if (!policy)
        return NULL;
    TRY(apply_entries(comparison, policy));
    FOR_EACH (change, comparison->changes) {
        if (!change->cause || !change->cause->accepted)
            continue;
        if (is_in_ledger(comparison, change) ? cost_is_accepted(comparison, change) != NULL
                                             : is_accepted_with_cause(change))
            change->accepted = change->cause->accepted;
        else
            change->cause = NULL;
    }
    sum_impacts(comparison);
    FOR_EACH (change, comparison->changes) {
        comparison->findings->accepted += change->accepted && !change->cause;
        if (change->accepted)
            change->severity = SEVERITY_NOTE;
    }
    return NULL;
}
