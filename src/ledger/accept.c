/* The rises in cost that the policy accepts, by method and kind. */
#include "ledger/steps.h"

static double dispatch_at(const struct ledger *ledger, enum side side,
                          const struct profiling_info *info, int32_t index)
{
    return ledger_price(ledger, side, sections_at(info->sections, SECTION_COST, index))
               .parts[COST_DISPATCH] +
           ledger_price(ledger, side, sections_at(info->sections, SECTION_OUTSIDE, index))
               .parts[COST_DISPATCH];
}

/* The places of one side's method that have a cost and that entries with an op or index name. */
struct named_places {
    const char *reason; /* NULL if there are none */
    double dispatch;
    size_t count;
};

static struct named_places find_named_places(struct ledger *ledger, const struct ledger_line *line,
                                             enum side side, struct acceptable rise)
{
    static const struct site_kind plain_code = {.in_code = true};
    const struct profiling_info *info = info_on(&line->methods, side);
    section_list entries = info ? info->sections : (section_list){0};
    struct named_places places = {0};
    FOR_EACH (entry, entries) {
        bool is_first_there = entry == entries.items || entry[-1].index != entry->index ||
                              strcmp(entry[-1].tag, entry->tag) != 0;
        bool counts = !strcmp(entry->tag, SECTION_COST) ||
                      (!strcmp(entry->tag, SECTION_OUTSIDE) &&
                       !sections_at(entries, SECTION_COST, entry->index).length);
        if (!is_first_there || !counts || entry->index == WHOLE)
            continue;
        struct site plain = {.kind = &plain_code, .index = entry->index};
        rise.site = profiling_info_site_at(info, entry->index);
        rise.site = rise.site ? rise.site : &plain;
        const char *reason = policy_accepts(ledger->options->policy, rise, ledger->is_entry_used);
        if (!reason)
            continue;
        places.reason = reason;
        places.dispatch += dispatch_at(ledger, side, info, entry->index);
        places.count++;
    }
    return places;
}

/* `slop` is how far a pruned side may be off about one method or place. */
static void accept_part(struct ledger *ledger, struct ledger_line *line, enum cost_part part,
                        double slop)
{
    struct acceptable change = {line->methods.new_info->name, NULL, kind_of_part(part),
                                SEVERITY_REGRESSION};
    double rise = part_rise(line->costs, part);
    if (rise + slop <= 0)
        return;
    const char *reason = policy_accepts(ledger->options->policy, change, ledger->is_entry_used);
    if (!reason) {
        struct named_places now = find_named_places(ledger, line, NEW, change);
        reason = now.reason;
        if (reason && part == COST_DISPATCH)
            rise =
                MIN_OF(rise, now.dispatch - find_named_places(ledger, line, OLD, change).dispatch);
        slop *= (double)now.count;
    }
    if (!reason)
        return;
    line->reasons[part] = reason;
    line->accepted.parts[part] = MAX_OF(rise, 0);
    line->cluster->net_accepted += MAX_OF(rise, 0);
    ledger->accepted.low += MAX_OF(rise - slop, 0);
    ledger->accepted.high += MAX_OF(
        MIN_OF(rise + slop, line->costs[NEW].parts[part] + ledger_least_listed(ledger, NEW)), 0);
}

/*
 * When a method is inlined into an accepted one, its cost only moves there. Accepting that would
 * leave the fall as a credit, on which a slowdown elsewhere could pass.
 */
static void refuse_moved_cost(struct ledger *ledger)
{
    double moved = 0, unknown = 0;
    FOR_EACH (line, ledger->lines)
        moved += MAX_OF(line->net_accepted - MAX_OF(cost_total(&line->net), 0), 0);
    /* The methods that a pruned side has summed may belong to any cluster. */
    if (ledger_least_listed(ledger, OLD) + ledger_least_listed(ledger, NEW) > 0)
        unknown = cost_rise(ledger->rest);
    ledger->accepted.low = MAX_OF(ledger->accepted.low - moved + MIN_OF(unknown, 0), 0);
    ledger->accepted.high =
        MAX_OF(ledger->accepted.high - MAX_OF(moved - MAX_OF(unknown, 0), 0), ledger->accepted.low);
}

static void accept_bytes(struct ledger *ledger)
{
    struct byte_change *bytes = &ledger->bytes;
    if (bytes->impact <= 0 || !bytes->methods[NEW])
        return;
    struct acceptable rise = {bytes->methods[NEW]->name, NULL, CHANGE_ALLOCATION,
                              SEVERITY_REGRESSION};
    bytes->accepted = policy_accepts(ledger->options->policy, rise, ledger->is_entry_used);
    ledger->accepted.low += bytes->accepted ? bytes->impact : 0;
    ledger->accepted.high += bytes->accepted ? bytes->impact : 0;
}

void accept_rises(struct ledger *ledger)
{
    const struct policy *policy = ledger->options->policy;
    double slop = ledger_least_listed(ledger, OLD) + ledger_least_listed(ledger, NEW);
    if (!policy || !policy->acceptances.length)
        return;
    FOR_EACH (line, ledger->lines) {
        for (enum cost_part part = 0; line->methods.new_info && part < COST_PART_COUNT; part++) {
            if (line->costs[NEW].parts[part] > 0)
                accept_part(ledger, line, part, slop);
        }
    }
    refuse_moved_cost(ledger);
    accept_bytes(ledger);
    /* An entry may name any of the methods that a pruned NEW has summed. */
    ledger->accepted.high +=
        ledger_least_listed(ledger, NEW) > 0 ? cost_total(&ledger->rest[NEW]) : 0;
}
