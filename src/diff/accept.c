#include "diff/accept.h"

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

struct error *accept_changes(struct comparison *comparison)
{
    const struct policy *policy = comparison->diff->options.policy;
    if (!policy)
        return NULL;
    FOR_EACH (entry, policy->acceptances)
        TRY(apply_entry(comparison, entry));
    FOR_EACH (change, comparison->changes) {
        if (change->cause && change->cause->accepted)
            change->accepted = change->cause->accepted;
        comparison->diff->accepted += change->accepted && !change->cause;
        if (change->accepted)
            change->severity = SEVERITY_NOTE;
    }
    return NULL;
}
