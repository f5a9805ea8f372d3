/* How far built-in functions, which count as one operation each, could move the cost. */
#include "ledger/steps.h"

#include "model/run_facts.h"

/* What such a call may well take, and the change in their number that is no drift of the workload.
 */
static const struct {
    double nanoseconds, factor;
} limits = {.nanoseconds = 1000, .factor = 1.1};

struct swap ledger_swap(const struct ledger *ledger, enum side side)
{
    section_list own = sections_tagged(ledger->profiles[side]->header.sections, SECTION_BUILT_INS);
    struct swap swap = {0};
    FOR_EACH (entry, own) {
        const struct section_entry *other =
            sections_find(ledger->profiles[!side]->header.sections, *entry);
        double calls = (double)entry->count * ledger->scale[side],
               others = other ? (double)other->count * ledger->scale[!side] : 0;
        if (ledger->is_recounted || !entry->name || calls <= others * limits.factor)
            continue;
        swap.cost += (calls - others) * limits.nanoseconds / ledger->base;
        if (calls - others > swap.calls) {
            swap.name = entry->name;
            swap.calls = calls - others;
        }
    }
    return swap;
}
