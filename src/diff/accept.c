#include "diff/accept.h"

#include "diff/cost_causes.h"
#include "diff/remarks.h"
#include "model/selection.h"

static bool acceptance_matches(const struct acceptance *acceptance, const struct change *change)
{
    const struct site *site = change_site(change);
    return (acceptance->kind < 0 || acceptance->kind == (int)change->rule->kind) &&
           (acceptance->severity < 0 || acceptance->severity == (int)change->severity) &&
           (!acceptance->has_index || (site && site->index == acceptance->index)) &&
           (!acceptance->op || (site && site_shown_op(site) &&
                                name_or_glob_matches(acceptance->op, site_shown_op(site)))) &&
           name_or_glob_matches(acceptance->method, change->method);
}

bool would_accept_regression(const struct comparison *comparison, const struct change *change)
{
    const struct policy *policy = comparison->diff->options.policy;
    struct change regression = *change;
    regression.severity = SEVERITY_REGRESSION;
    for (size_t i = 0; policy && i < policy->acceptances.length; i++) {
        if (acceptance_matches(&policy->acceptances.items[i], &regression))
            return true;
    }
    return false;
}

static struct error *apply_entry(struct comparison *comparison, const struct acceptance *entry)
{
    bool used = false;
    FOR_EACH (change, comparison->changes) {
        if (change->severity != SEVERITY_NOTE && acceptance_matches(entry, change)) {
            change->accepted = entry->reason;
            used = true;
        }
    }
    if (used && entry->shared_use)
        *entry->shared_use = true;
    if (used || entry->shared_use)
        return NULL;
    put_unused_acceptance(&comparison->text, entry);
    return take_remark(comparison);
}

/* Whoever accepts an improvement has agreed to other gains and to code that runs less, no more. */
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

double accepted_impact(const struct change *change)
{
    const struct change *finding = change->cause ? change->cause : change;
    if (!change->accepted)
        return 0;
    /* Taking a gain off the total would charge it to the budget as if it were a rise. */
    return finding->accepted && finding->impact > 0 ? change->own_impact
                                                    : MAX_OF(change->own_impact, 0);
}

struct error *accept_changes(struct comparison *comparison)
{
    const struct policy *policy = comparison->diff->options.policy;
    if (!policy)
        return NULL;
    FOR_EACH (entry, policy->acceptances)
        TRY(apply_entry(comparison, entry));
    FOR_EACH (change, comparison->changes) {
        if (!change->cause || !change->cause->accepted)
            continue;
        if (is_accepted_with_cause(change))
            change->accepted = change->cause->accepted;
        else
            change->cause = NULL;
    }
    sum_impacts(comparison);
    FOR_EACH (change, comparison->changes) {
        comparison->diff->accepted += change->accepted && !change->cause;
        if (change->accepted)
            change->severity = SEVERITY_NOTE;
    }
    return NULL;
}
