#include "diff/impact.h"

#include "diff/measure.h"
#include "diff/upgrade.h"
#include "model/selection.h"

#include <math.h>

/* Counts are scaled up from the part of a run that was profiled, which moves them a little. */
static const double least_change_in_calls = 0.02;

void impacts_deinit(struct impacts *impacts)
{
    memory_free(impacts->nodes.items);
    for (enum side side = OLD; side < SIDES; side++) {
        name_table_deinit(&impacts->by_name[side]);
        memory_free(impacts->node_numbers[side]);
    }
}

static const struct profile *profile_on(const struct diff *diff, enum side side)
{
    return side == OLD ? diff->old_profile : diff->new_profile;
}

static const char *name_of(const struct diff *diff, enum side side)
{
    return side == OLD ? diff->options.old_name : diff->options.new_name;
}

struct cost_node *node_of(const struct comparison *comparison, enum side side,
                          const struct profiling_info *info)
{
    const struct impacts *impacts = &comparison->impacts;
    size_t record = (size_t)(info - profile_on(comparison->diff, side)->methods.items);
    return &impacts->nodes.items[impacts->node_numbers[side][record]];
}

static struct cost_node *node_named(const struct comparison *comparison, enum side side,
                                    const char *name)
{
    const struct name_entry *entry =
        name ? name_table_find(&comparison->impacts.by_name[side], name, strlen(name)) : NULL;
    return entry ? entry->pointer : NULL;
}

const struct method_pair *methods_of(const struct comparison *comparison,
                                     const struct cost_node *node)
{
    size_t number = (size_t)(node - comparison->impacts.nodes.items);
    return number < comparison->diff->pairs.length ? &comparison->diff->pairs.items[number] : NULL;
}

struct cost_node *cluster_of(struct cost_node *node)
{
    for (; node->joined_to; node = node->joined_to) {
        if (node->joined_to->joined_to)
            node->joined_to = node->joined_to->joined_to;
    }
    return node;
}

static void join(struct cost_node *a, struct cost_node *b)
{
    if (cluster_of(a) != cluster_of(b))
        cluster_of(a)->joined_to = cluster_of(b);
}

struct cost cost_fraction(const struct comparison *comparison, enum side side, section_list entries)
{
    struct cost cost = {0};
    cost_add_entries(&cost, comparison->headers[side]->family, entries,
                     comparison->impacts.scale[side] / comparison->impacts.base);
    return cost;
}

static struct error *find_scale(struct comparison *comparison, enum side side)
{
    const struct diff *diff = comparison->diff;
    double units = diff->options.per ? 0 : (double)comparison->headers[side]->runs;
    FOR_EACH (info, profile_on(diff, side)->methods) {
        if (diff->options.per && glob_matches(diff->options.per, info->name))
            units += (double)info->invocations;
    }
    if (units <= 0)
        return error_new("%s: no method that matches '%s' was called, so cost cannot be given for "
                         "each call; a name looks like 'pkg.Class.method(*'",
                         name_of(diff, side), diff->options.per);
    comparison->impacts.scale[side] = 1 / units;
    return NULL;
}

/* Sets diff->has_cost, and diff->costs if so. */
static struct error *measure_runs(struct comparison *comparison)
{
    struct diff *diff = comparison->diff;
    bool is_needed = diff->options.has_budget || diff->options.per;
    for (enum side side = OLD; side < SIDES; side++) {
        const struct profile *profile = profile_on(diff, side);
        if (profile_has_cost(&profile->header)) {
            TRY(find_scale(comparison, side));
            diff->costs[side] = cost_of_profile(profile);
            for (enum cost_part part = 0; part < COST_PART_COUNT; part++)
                diff->costs[side].parts[part] *=
                    (double)profile->header.runs * comparison->impacts.scale[side];
        }
        if (cost_total(&diff->costs[side]) <= 0)
            return !is_needed ? NULL : no_cost_error(name_of(diff, side));
    }
    if (only_one_side_records(comparison, SECTION_DECISIONS))
        return !is_needed ? NULL
                          : error_new("%s: only one side has the compiler's decisions, so the "
                                      "costs cannot be compared; record both again, with "
                                      "--compiler or without",
                                      diff->options.old_name);
    diff->has_cost = true;
    comparison->impacts.base = cost_total(&diff->costs[OLD]);
    diff->impact = cost_total(&diff->costs[NEW]) / comparison->impacts.base - 1;
    return NULL;
}

static struct error *index_side(struct comparison *comparison, enum side side)
{
    struct impacts *impacts = &comparison->impacts;
    const struct profile *profile = profile_on(comparison->diff, side);
    TRY_ALLOCATE(impacts->node_numbers[side] =
                     memory_allocate(profile->methods.length, sizeof(size_t)));
    for (size_t i = 0; i < comparison->diff->pairs.length; i++) {
        const struct profiling_info *info = info_on(&comparison->diff->pairs.items[i], side);
        if (!info)
            continue;
        struct name_entry *entry =
            name_table_add(&impacts->by_name[side], NULL, info->name, strlen(info->name));
        TRY_ALLOCATE(entry);
        entry->pointer = entry->pointer ? entry->pointer : &impacts->nodes.items[i];
        impacts->node_numbers[side][info - profile->methods.items] = i;
    }
    return NULL;
}

/* A call that is too big to inline is the callee's doing, so its cost goes there. */
static void add_costs(struct comparison *comparison, enum side side,
                      const struct profiling_info *info)
{
    const struct impacts *impacts = &comparison->impacts;
    struct cost_node *node = node_of(comparison, side, info);
    section_list own = sections_tagged(info->sections, SECTION_COST);
    node->calls[side] = (double)info->invocations * impacts->scale[side];
    cost_add_method(&node->costs[side], comparison->headers[side]->family, info,
                    impacts->scale[side] / impacts->base);
    FOR_EACH (entry, own) {
        double cost =
            entry->name
                ? cost_fraction(comparison, side, (section_list){entry, 1}).parts[COST_INLINING]
                : 0;
        struct cost_node *callee = cost > 0 ? node_named(comparison, side, entry->name) : NULL;
        if (callee) {
            node->costs[side].parts[COST_INLINING] -= cost;
            callee->costs[side].parts[COST_INLINING] += cost;
        }
    }
}

struct call {
    struct cost_node *caller;
    enum side side;
    int32_t index;
    double calls;
};

typedef VECTOR(struct call) call_vector;

static int compare_calls(const void *a_pointer, const void *b_pointer)
{
    const struct call *a = a_pointer, *b = b_pointer;
    int order = COMPARE(a->caller, b->caller);
    order = order ? order : COMPARE(a->calls, b->calls);
    order = order ? order : COMPARE(a->side, b->side);
    return order ? order : COMPARE(b->index, a->index);
}

static struct error *list_calls(const struct comparison *comparison, const struct cost_node *node,
                                call_vector *calls)
{
    const struct impacts *impacts = &comparison->impacts;
    struct cost_node *unknown = &impacts->nodes.items[impacts->nodes.length - 1];
    calls->length = 0;
    for (enum side side = OLD; side < SIDES; side++) {
        const struct profiling_info *info = info_on(methods_of(comparison, node), side);
        section_list callers =
            info ? sections_tagged(info->sections, SECTION_CALLERS) : (section_list){0};
        struct call rest = {unknown, side, 0, node->calls[side]};
        FOR_EACH (entry, callers) {
            struct call call = {node_named(comparison, side, entry->name), side, entry->index,
                                (double)entry->count * impacts->scale[side]};
            rest.calls -= call.caller ? call.calls : 0;
            TRY_ALLOCATE(!call.caller || call.caller == node || VECTOR_PUSH(calls, call));
        }
        TRY_ALLOCATE(rest.calls <= 0 || VECTOR_PUSH(calls, rest));
    }
    SORT(*calls, compare_calls);
    return NULL;
}

bool node_is_platform(const struct comparison *comparison, const struct cost_node *node)
{
    const struct method_pair *pair = methods_of(comparison, node);
    const struct family *family = comparison->headers[NEW]->family;
    return pair && family->is_platform &&
           family->is_platform(info_on(pair, pair->new_info ? NEW : OLD)->name);
}

/*
 * A VM keeps no record of a trivial method, such as a getter. When one grows, it seems to be new,
 * but the caller's own count shows that it was called all along.
 */
static bool was_called_all_along(const struct comparison *comparison, const struct cost_node *node)
{
    const struct cost_node *caller = node->main_call.caller;
    const struct method_pair *pair = caller ? methods_of(comparison, caller) : NULL;
    if (!pair || node->calls[!node->main_call.side] > 0 || caller->is_edited)
        return false;
    const struct site *was = profiling_info_site_at(pair->old_info, node->main_call.index),
                      *now = profiling_info_site_at(pair->new_info, node->main_call.index);
    const double *scale = comparison->impacts.scale;
    /* A pruned side lacks small methods and their calls, which is no sign that they never ran. */
    if ((!was || !now) && profile_is_pruned(comparison->headers[!node->main_call.side]))
        return !node_is_platform(comparison, node);
    if (!was || !now ||
        !are_within_factor((double)was->count * scale[OLD], (double)now->count * scale[NEW], 1.1))
        return false;
    FOR_EACH (type, now->rows) {
        if (type->name && was->rows.length && !rows_find(was->rows, type->name))
            return false;
    }
    return was->rows.length <= now->rows.length || !now->rows.length;
}

/* Whether both were edited, and one lost cost on the scale of what the other gained. */
static bool traded_code(const struct cost_node *a, const struct cost_node *b)
{
    double a_impact = cost_total(&a->costs[NEW]) - cost_total(&a->costs[OLD]),
           b_impact = cost_total(&b->costs[NEW]) - cost_total(&b->costs[OLD]);
    return a_impact * b_impact < 0 &&
           -MIN_OF(a_impact, b_impact) >= MAX_OF(a_impact, b_impact) / 10 &&
           MAX_OF(a_impact, b_impact) >= -MIN_OF(a_impact, b_impact) / 100 && a->is_edited &&
           b->is_edited;
}

static void link_to_callers(const struct comparison *comparison, struct cost_node *node,
                            const call_vector *calls)
{
    double least = least_change_in_calls * MAX_OF(node->calls[OLD], node->calls[NEW]);
    enum side more = node->calls[NEW] > node->calls[OLD] ? NEW : OLD;
    double most = least;
    for (size_t start = 0, end = 0; start < calls->length; start = end) {
        struct cost_node *caller = calls->items[start].caller;
        double sums[SIDES] = {0};
        int32_t busiest = 0;
        for (; end < calls->length && calls->items[end].caller == caller; end++) {
            sums[calls->items[end].side] += calls->items[end].calls;
            busiest = calls->items[end].side == more ? calls->items[end].index : busiest;
        }
        if (fabs(sums[NEW] - sums[OLD]) > least || traded_code(node, caller))
            join(node, caller);
        double claim = sums[more] - sums[!more];
        if (node_is_platform(comparison, node)) /* if its calls did not change, their input did */
            claim = claim > least ? least + claim + node->calls[more] : least + sums[more];
        if (claim <= most)
            continue;
        most = claim;
        node->main_call =
            (__typeof__(node->main_call)){caller, {sums[OLD], sums[NEW]}, more, busiest};
    }
    if (was_called_all_along(comparison, node))
        node->main_call.caller = NULL;
}

struct error *measure_impacts(struct comparison *comparison)
{
    struct impacts *impacts = &comparison->impacts;
    CLEANUP(vector_release) call_vector calls = {0};
    size_t count = comparison->diff->pairs.length;
    TRY(measure_runs(comparison));
    if (!comparison->diff->has_cost)
        return NULL;
    TRY_ALLOCATE(impacts->nodes.items = memory_allocate(count + 1, sizeof *impacts->nodes.items));
    impacts->nodes.length = count + 1;
    for (size_t i = 0; i < count; i++) {
        const struct method_pair *pair = &comparison->diff->pairs.items[i];
        impacts->nodes.items[i].is_edited =
            !pair->old_info || !pair->new_info || code_was_edited(pair->old_info, pair->new_info);
    }
    for (enum side side = OLD; side < SIDES; side++) {
        TRY(index_side(comparison, side));
        FOR_EACH (info, profile_on(comparison->diff, side)->methods)
            add_costs(comparison, side, info);
        struct cost rest = cost_fraction(
            comparison, side, sections_tagged(comparison->headers[side]->sections, SECTION_REST));
        impacts->rest += side == NEW ? cost_total(&rest) : -cost_total(&rest);
    }
    if (comparison->diff->is_upgrade)
        discount_upgrade(comparison);
    for (size_t i = 0; i < count; i++) {
        TRY(list_calls(comparison, &impacts->nodes.items[i], &calls));
        link_to_callers(comparison, &impacts->nodes.items[i], &calls);
    }
    FOR_EACH (node, impacts->nodes) {
        for (enum cost_part part = 0; part < COST_PART_COUNT; part++)
            cluster_of(node)->net.parts[part] += part_impact(node, part);
    }
    return NULL;
}

static bool has_known_main_call(const struct comparison *comparison, const struct cost_node *node)
{
    return node->main_call.caller && methods_of(comparison, node->main_call.caller);
}

/*
 * Whether the change in the node's own calls explains at least half of the change in `amounts`.
 * What changes in the platform's code is always its caller's doing.
 */
static bool follows_calls(const struct comparison *comparison, const struct cost_node *node,
                          const double amounts[SIDES])
{
    if (node_is_platform(comparison, node) ||
        !are_within_factor(node->calls[OLD], node->calls[NEW], 10))
        return true;
    if (node->calls[OLD] <= 0)
        return false;
    double by_calls = amounts[OLD] * (node->calls[NEW] / node->calls[OLD] - 1),
           change = amounts[NEW] - amounts[OLD];
    return by_calls * change > 0 && fabs(by_calls) >= fabs(change) / 2;
}

struct cost_node *first_called_differently(const struct comparison *comparison,
                                           struct cost_node *node)
{
    enum { MOST_STEPS = 64 }; /* recursion leads round in a circle */
    double costs[SIDES] = {cost_total(&node->costs[OLD]), cost_total(&node->costs[NEW])};
    if (!has_known_main_call(comparison, node) || !follows_calls(comparison, node, costs))
        return NULL;
    for (int step = 0; step < MOST_STEPS; step++) {
        struct cost_node *caller = node->main_call.caller;
        if (!has_known_main_call(comparison, caller) ||
            !follows_calls(comparison, caller, node->main_call.calls))
            break;
        node = caller;
    }
    return node;
}
