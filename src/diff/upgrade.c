#include "diff/upgrade.h"

#include "diff/judge.h"

static bool saw_same_types(const struct site *a, const struct site *b)
{
    if (a->kind->rows != ROWS_TYPES || !a->rows.length || !b->rows.length)
        return true; /* only some releases list the receivers of a final method */
    FOR_EACH (type, b->rows) {
        if (!rows_find(a->rows, type->name))
            return false;
    }
    return a->rows.length == b->rows.length;
}

static bool all_saw_same_types(const struct method_pair *pair)
{
    FOR_EACH (site, pair->new_info->sites) {
        const struct site *was = profiling_info_site_at(pair->old_info, site->index);
        if (was && was->kind == site->kind && !saw_same_types(was, site))
            return false;
    }
    return true;
}

static struct cost outside_cost(const struct comparison *comparison, const struct method_pair *pair,
                                enum side side)
{
    return cost_fraction(comparison, side,
                         sections_tagged(info_on(pair, side)->sections, SECTION_OUTSIDE));
}

/* What the method would have cost in OLD's run, had that run been on NEW's VM. */
static struct cost cost_on_new_vm(const struct comparison *comparison, struct cost_node *node)
{
    const struct method_pair *pair = methods_of(comparison, node);
    const double *scale = comparison->impacts.scale;
    struct cost cost = node->costs[OLD];
    if (node_is_platform(comparison, node)) {
        node->follows_vm = true;
        return node->costs[NEW];
    }
    if (node->is_edited || !profiling_info_work(pair->new_info))
        return cost;
    double ratio = (double)profiling_info_work(pair->old_info) * scale[OLD] /
                   ((double)profiling_info_work(pair->new_info) * scale[NEW]);
    struct cost was = outside_cost(comparison, pair, OLD),
                now = outside_cost(comparison, pair, NEW);
    bool follows_wholly = comparison->judge->types_follow_release;
    node->follows_vm = follows_wholly || all_saw_same_types(pair);
    for (enum cost_part part = 0; part < COST_PART_COUNT; part++) {
        if (node->follows_vm && (part == COST_DISPATCH || part == COST_INLINING ||
                                 (follows_wholly && part == COST_DEOPTIMIZATION)))
            cost.parts[part] = node->costs[NEW].parts[part] * ratio;
        else
            cost.parts[part] += now.parts[part] * ratio - was.parts[part];
    }
    return cost;
}

void discount_upgrade(struct comparison *comparison)
{
    struct diff *diff = comparison->diff;
    struct impacts *impacts = &comparison->impacts;
    /* A pruned profile's sum cannot be told apart, so it follows the VM as a whole. */
    struct cost sum = cost_fraction(
        comparison, NEW, sections_tagged(comparison->headers[NEW]->sections, SECTION_REST));
    impacts->rest = 0;
    for (size_t i = 0; i < diff->pairs.length; i++) {
        struct cost_node *node = &impacts->nodes.items[i];
        node->costs[OLD] = cost_on_new_vm(comparison, node);
        for (enum cost_part part = 0; part < COST_PART_COUNT; part++)
            sum.parts[part] += node->costs[OLD].parts[part];
    }
    double total = cost_total(&sum);
    if (total <= 0)
        return;
    for (enum cost_part part = 0; part < COST_PART_COUNT; part++) {
        diff->costs[OLD].parts[part] = sum.parts[part] * impacts->base;
        FOR_EACH (node, impacts->nodes) {
            node->costs[OLD].parts[part] /= total;
            node->costs[NEW].parts[part] /= total;
        }
    }
    impacts->base *= total;
    diff->impact = cost_total(&diff->costs[NEW]) / impacts->base - 1;
}

const char *doubt_if_upgraded(const struct comparison *comparison, const struct claim *claim)
{
    const struct family *family = comparison->headers[NEW]->family;
    const struct site *const *sites = comparison->sites;
    if (!comparison->diff->is_upgrade)
        return NULL;
    if (family->is_platform && family->is_platform(subject_name(comparison)))
        return "It is in the VM's own library, which differs between the releases.";
    bool is_about_types =
        claim->rule->kind == CHANGE_MORPHISM || claim->rule->kind == CHANGE_RECEIVER;
    if (comparison->judge->types_follow_release && comparison->infos[OLD] &&
        comparison->infos[NEW] && !comparison->is_edited &&
        (is_about_types || claim->rule->kind == CHANGE_DEOPTIMIZATION))
        return "It was not edited, and the two releases differ in this by themselves.";
    if (is_about_types && sites[OLD] && sites[NEW] && !comparison->is_edited &&
        saw_same_types(sites[OLD], sites[NEW]))
        return "It saw the same types, which the two releases count in different ways.";
    return NULL;
}
