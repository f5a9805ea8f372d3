/*
 * A diff across two releases of a VM. Each has its own library and its own way of counting, and
 * neither is the user's doing. So what the program did alike on both is taken to cost the same.
 */
#include "ledger/steps.h"

static bool all_saw_same_types(const struct method_pair *pair)
{
    FOR_EACH (site, pair->new_info->sites) {
        const struct site *was = profiling_info_site_at(pair->old_info, site->index);
        if (was && was->kind == site->kind && !sites_saw_same_types(was, site))
            return false;
    }
    return true;
}

static struct cost outside_cost(const struct ledger *ledger, const struct method_pair *pair,
                                enum side side)
{
    return ledger_price(ledger, side,
                        sections_tagged(info_on(pair, side)->sections, SECTION_OUTSIDE));
}

/* What the method would have cost in OLD's run, had that run been on NEW's VM. */
static struct cost cost_on_new_vm(const struct ledger *ledger, struct ledger_line *line)
{
    const struct method_pair *pair = &line->methods;
    const double *scale = ledger->scale;
    struct cost cost = line->costs[OLD];
    if (line->is_platform) {
        line->follows_vm = true;
        return line->costs[NEW];
    }
    if (line->is_edited || !profiling_info_work(pair->new_info))
        return cost;
    double ratio = (double)profiling_info_work(pair->old_info) * scale[OLD] /
                   ((double)profiling_info_work(pair->new_info) * scale[NEW]);
    struct cost was = outside_cost(ledger, pair, OLD), now = outside_cost(ledger, pair, NEW);
    bool follows_wholly = ledger->profiles[NEW]->header.family->types_follow_release;
    line->follows_vm = follows_wholly || all_saw_same_types(pair);
    for (enum cost_part part = 0; part < COST_PART_COUNT; part++) {
        if (line->follows_vm && (part == COST_DISPATCH || part == COST_INLINING ||
                                 (follows_wholly && part == COST_DEOPTIMIZATION)))
            cost.parts[part] = line->costs[NEW].parts[part] * ratio;
        else
            cost.parts[part] += now.parts[part] * ratio - was.parts[part];
    }
    return cost;
}

static void rescale(struct cost sides[SIDES], double factor)
{
    for (enum cost_part part = 0; part < COST_PART_COUNT; part++) {
        sides[OLD].parts[part] *= factor;
        sides[NEW].parts[part] *= factor;
    }
}

void discount_upgrade(struct ledger *ledger)
{
    /* In these two sums the program's share cannot be told from the VM's. */
    double withheld = cost_rise(ledger->rest);
    struct cost total = {0};
    cost_add(&total, &ledger->rest[NEW], 1);
    cost_add(&total, &ledger->untraced[NEW], 1);
    FOR_EACH (line, ledger->lines) {
        line->costs[OLD] = line->is_unlisted ? line->costs[NEW] : cost_on_new_vm(ledger, line);
        cost_add(&total, &line->costs[OLD], !line->is_unlisted);
    }
    if (cost_total(&total) <= 0)
        return;
    ledger->rest[OLD] = ledger->rest[NEW];
    ledger->untraced[OLD] = ledger->untraced[NEW];
    ledger->totals[OLD] = total;
    double factor = 1 / cost_total(&total);
    FOR_EACH (line, ledger->lines)
        rescale(line->costs, factor);
    rescale(ledger->rest, factor);
    rescale(ledger->untraced, factor);
    rescale(ledger->totals, factor);
    ledger->rest_withheld = withheld * factor;
    ledger->base /= factor;
}
