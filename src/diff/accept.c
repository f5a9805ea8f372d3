#include "diff/accept.h"

#include "diff/cost_causes.h"
#include "diff/remarks.h"

static void note_match(void *context, const struct acceptance *entry)
{
    (void)entry;
    *(bool *)context = true;
}

bool would_accept_regression(const struct comparison *comparison, const struct change *change)
{
    struct change regression = *change;
    bool is_matched = false;
    regression.severity = SEVERITY_REGRESSION;
    policy_visit_acceptances(comparison->diff->options.policy, &regression, note_match,
                             &is_matched);
    return is_matched;
}

struct matches {
    const struct acceptance *first, *last; /* of the policy, and of those that match the change */
    bool *is_used;                         /* for each of the policy's */
};

static void note_use(void *context, const struct acceptance *entry)
{
    struct matches *matches = context;
    matches->is_used[entry - matches->first] = true;
    if (!matches->last || entry > matches->last)
        matches->last = entry;
}

static struct error *apply_entries(struct comparison *comparison, const struct policy *policy)
{
    CLEANUP(memory_release)
    bool *is_used = memory_allocate(policy->acceptances.length, sizeof *is_used);
    TRY_ALLOCATE(is_used);
    FOR_EACH (change, comparison->changes) {
        struct matches matches = {policy->acceptances.items, NULL, is_used};
        if (change->severity != SEVERITY_NOTE)
            policy_visit_acceptances(policy, change, note_use, &matches);
        if (matches.last)
            change->accepted = matches.last->reason;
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
    TRY(apply_entries(comparison, policy));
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
