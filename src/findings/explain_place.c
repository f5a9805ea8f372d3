/* Where in a method a part of its cost changed most. */
#include "findings/decide_cost.h"

/* Stands for a place that has a cost and no site, such as an allocation. */
static const struct site_kind plain_code = {.name = "code", .label = "Code", .in_code = true};

/* The places that do one thing, such as calling one method. An edit moves them, and keeps that. */
struct group {
    const char *label;
    enum side side;
    int32_t index;
    double cost;
};

typedef VECTOR(struct group) group_vector;

static int compare_groups(const void *a_pointer, const void *b_pointer)
{
    const struct group *a = a_pointer, *b = b_pointer;
    int order = compare_optional_names(a->label, b->label);
    return order ? order : COMPARE(a->index, b->index);
}

static struct error *list_places(const struct comparison *comparison, enum side side,
                                 const char *tag, group_vector *places)
{
    const struct profiling_info *info = comparison->infos[side];
    section_list entries = info ? sections_tagged(info->sections, tag) : (section_list){0};
    FOR_EACH (entry, entries) {
        if (is_charged_to_callee(comparison, side, entry))
            continue;
        const struct site *site =
            entry->index == WHOLE ? NULL : profiling_info_site_at(info, entry->index);
        struct group place = {entry->index == WHOLE ? NULL
                              : site && site->op    ? site->op
                              : entry->name         ? entry->name
                                                    : entry->key,
                              side, entry->index,
                              ledger_price(comparison->ledger, side, (section_list){entry, 1})
                                  .parts[comparison->cost.part]};
        TRY_ALLOCATE(place.cost <= 0 || VECTOR_PUSH(places, place));
    }
    return NULL;
}

/*
 * The place whose cost changed most. An edit shifts indices, so in edited code places are matched
 * by their label, such as the method that they call; in unedited code each is compared by its
 * index.
 */
static const struct group *find_most_changed(const group_vector *places, enum side more,
                                             bool is_edited)
{
    const struct group *best = NULL;
    double most = 0;
    for (size_t start = 0, end = 0; start < places->length; start = end) {
        const struct group *first = &places->items[start], *dearest = NULL;
        double change = 0;
        for (; end < places->length &&
               !compare_optional_names(places->items[end].label, first->label) &&
               (is_edited || places->items[end].index == first->index);
             end++) {
            const struct group *place = &places->items[end];
            change += place->side == more ? place->cost : -place->cost;
            if (place->side == more && (!dearest || place->cost > dearest->cost))
                dearest = place;
        }
        best = change > most ? dearest : best;
        most = MAX_OF(most, change);
    }
    return best;
}

/* The first site that does the same, or NULL. */
static const struct site *find_like(const struct profiling_info *info, const struct site *like)
{
    for (size_t i = 0; info && like->op && i < info->sites.length; i++) {
        if (!compare_optional_names(info->sites.items[i].op, like->op))
            return &info->sites.items[i];
    }
    return NULL;
}

const struct site *site_to_show(struct arena *arena, const struct profiling_info *info,
                                int32_t index)
{
    const struct site *site = profiling_info_site_at(info, index);
    return site ? site
                : arena_copy(arena, &(struct site){.kind = &plain_code, .index = index}, 1,
                             sizeof *site);
}

static struct error *show_at(struct comparison *comparison, enum side side, int32_t index,
                             struct change *change)
{
    const struct site *site =
        site_to_show(&comparison->findings->arena, comparison->infos[side], index);
    TRY_ALLOCATE(site);
    bool is_edited = comparison->cost.line->is_edited;
    /* Unedited code has the place on both sides, which gives an improvement its line too. */
    *(side == NEW || !is_edited ? &change->new_site : &change->old_site) = site;
    if (!change->new_site)
        change->new_site = find_like(comparison->infos[NEW], site);
    change->has_index = change->new_site;
    return NULL;
}

static struct group own_inlining(const struct comparison *comparison, enum side side)
{
    return (struct group){NULL, side, WHOLE,
                          comparison->cost.sides[side] - inlining_lost_at_calls(comparison, side)};
}

struct error *find_costly_place(struct comparison *comparison, struct change *change)
{
    const struct cost_subject *cost = &comparison->cost;
    enum side more = cost->sides[NEW] > cost->sides[OLD] ? NEW : OLD;
    CLEANUP(vector_release) group_vector places = {0};
    if (cost->callee)
        return show_at(comparison, cost->callee->main_call.side, cost->callee->main_call.index,
                       change);
    for (enum side side = OLD; side < SIDES; side++) {
        TRY(cost->part == COST_DISPATCH ? NULL
                                        : list_places(comparison, side, SECTION_COST, &places));
        TRY(list_places(comparison, side, SECTION_OUTSIDE, &places));
    }
    /*
     * A method that is too big to inline is charged for the calls to it. That cost belongs to the
     * whole method, and to no place in it.
     */
    TRY_ALLOCATE(cost->part != COST_INLINING ||
                 (VECTOR_PUSH(&places, own_inlining(comparison, OLD)) &&
                  VECTOR_PUSH(&places, own_inlining(comparison, NEW))));
    SORT(places, compare_groups);
    const struct group *place = find_most_changed(&places, more, cost->line->is_edited);
    return place && place->index != WHOLE ? show_at(comparison, more, place->index, change) : NULL;
}
