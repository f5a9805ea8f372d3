/* One cause, one finding: which changes merely follow from another. */
#include "family/jvm/judge/stages.h"

#include "family/jvm/judge/echoes.h"
#include "findings/cost_causes.h"

/* An exception or a trap that the VM noted follows from the cost of them in the same method. */
static struct error *group_events(change_vector *changes)
{
    CLEANUP(name_table_deinit) struct name_table costly = {0};
    FOR_EACH (change, *changes) {
        if (change->severity == SEVERITY_NOTE ||
            (change->rule->kind != CHANGE_EXCEPTION && change->rule->kind != CHANGE_DEOPTIMIZATION))
            continue;
        struct name_entry *first =
            name_table_add(&costly, NULL, change->method, strlen(change->method));
        TRY_ALLOCATE(first);
        if (change->is_about_cost && change->impact > 0 && !first->pointer)
            first->pointer = change;
        else if (!change->is_about_cost && change->severity == SEVERITY_REGRESSION &&
                 !change->cause)
            change->cause = first->pointer;
    }
    return NULL;
}

struct error *jvm_find_causes(struct comparison *comparison)
{
    change_vector *changes = &comparison->changes;
    CLEANUP(echo_index_deinit) struct echo_index echoes = {0};
    if (comparison->ledger->has_cost) {
        TRY(group_by_new_type(changes));
        TRY(group_events(changes));
    }
    FOR_EACH (change, *changes)
        TRY(echo_index_add(&echoes, change));
    FOR_EACH (finding, *changes) {
        if (is_finding(finding) && change_site(finding))
            claim_echoes(&echoes, finding);
    }
    return NULL;
}
