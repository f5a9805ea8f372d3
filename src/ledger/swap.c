/* How far built-in functions, which count as one operation each, could move the cost. */
#include "ledger/steps.h"

#include "model/run_facts.h"
#include "model/tracers.h"

/* What such a call may well take, and the change in their number that is no drift of the workload.
 */
static const struct {
    double nanoseconds, factor;
} limits = {.nanoseconds = 1000, .factor = 1.1};

/* What the method's calls of library methods that are too big to inline cost. */
static double cost_of_library_calls(const struct ledger *ledger, enum side side,
                                    const struct profiling_info *info, double most_calls)
{
    section_list own = sections_tagged(info->sections, SECTION_COST);
    double cost = 0;
    FOR_EACH (entry, own) {
        if (names_uninlined_callee(&ledger->priced, entry) &&
            ledger->priced.is_platform(entry->name))
            cost += ledger_price(ledger, side, (section_list){entry, 1}).parts[COST_INLINING] *
                    MIN_OF(most_calls / MAX_OF((double)entry->count * ledger->scale[side], 1), 1);
    }
    return cost;
}

static bool is_type_check(const struct ledger *ledger, const struct profiling_info *info,
                          const struct site *site)
{
    return site->kind->rows == ROWS_TYPES && ledger->priced.call_morphism &&
           !ledger->priced.call_morphism(&ledger->profiles[NEW]->header, info, site);
}

/* The busiest call of a library method in `info` that `other` does not make, or NULL. */
static const struct site *replaced_call(const struct ledger *ledger,
                                        const struct profiling_info *info,
                                        const struct profiling_info *other)
{
    const struct site *busiest = NULL;
    FOR_EACH (site, info->sites) {
        const char *target = site->op ? strchr(site->op, ' ') : NULL;
        bool is_replaced = target && !is_type_check(ledger, info, site) &&
                           ledger->priced.is_platform(target + 1) &&
                           (!busiest || site->count > busiest->count);
        for (size_t i = 0; is_replaced && i < other->sites.length; i++)
            is_replaced = compare_optional_names(other->sites.items[i].op, site->op) != 0;
        busiest = is_replaced ? site : busiest;
    }
    return busiest;
}

/*
 * An edit replaces Map.get(), which is predicted to be inlined, with computeIfAbsent(), which is
 * too big. But a compiler refuses more calls for the size of their machine code, which no count
 * shows, than for that of their bytecode. So the first call may have cost as much as the second.
 */
static void add_replaced_calls(const struct ledger *ledger, enum side side, struct swap *swap)
{
    FOR_EACH (line, ledger->lines) {
        const struct profiling_info *info = info_on(&line->methods, side),
                                    *other = info_on(&line->methods, !side);
        const struct site *call = info && other && line->is_edited && !line->is_platform
                                      ? replaced_call(ledger, info, other)
                                      : NULL;
        if (!call)
            continue;
        double calls = (double)call->count * ledger->scale[side],
               cost = cost_of_library_calls(ledger, !side, other, calls) -
                      cost_of_library_calls(ledger, side, info, calls);
        swap->cost += MAX_OF(cost, 0);
        if (cost > 0 && calls > swap->calls) {
            swap->name = strchr(call->op, ' ') + 1;
            swap->calls = calls;
        }
    }
}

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
    if (ledger->priced.is_platform)
        add_replaced_calls(ledger, side, &swap);
    return swap;
}
