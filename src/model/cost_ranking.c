#include "model/cost_ranking.h"

#include "model/time_spent.h"

struct ranker {
    const struct profile *profile;
    struct name_table by_name;
    cost_ranking *items;
    double run_cost; /* of all runs */
};

static void ranker_deinit(struct ranker *ranker)
{
    name_table_deinit(&ranker->by_name);
}

static struct error *add_entries(struct ranker *ranker, const struct profiling_info *info,
                                 const char *tag)
{
    section_list entries = sections_tagged(info->sections, tag);
    FOR_EACH (entry, entries) {
        const struct cost_weight *weight =
            cost_weight_of(ranker->profile->header.family, entry->key);
        if (!weight || (!weight->advice && weight->part != COST_ALLOCATION))
            continue;
        struct cost_item item = {info,
                                 entry->index,
                                 .impact =
                                     weight->nanoseconds * (double)entry->count / ranker->run_cost,
                                 .weight = weight,
                                 .name = entry->name,
                                 .count = entry->count,
                                 .is_outside = !strcmp(tag, SECTION_OUTSIDE)};
        const struct name_entry *callee =
            weight->part == COST_INLINING && entry->name
                ? name_table_find(&ranker->by_name, entry->name, strlen(entry->name))
                : NULL;
        if (callee) {
            item.info = callee->pointer;
            item.index = WHOLE;
            item.name = NULL;
        }
        TRY_ALLOCATE(VECTOR_PUSH(ranker->items, item));
    }
    return NULL;
}

static int compare_places(const struct cost_item *a, const struct cost_item *b)
{
    int order = COMPARE(a->info, b->info);
    order = order ? order : COMPARE(a->index, b->index);
    return order ? order : COMPARE(a->weight->part, b->weight->part);
}

/* Within a place, the entry that is to stand for it comes first. */
static int compare_for_folding(const void *a_pointer, const void *b_pointer)
{
    const struct cost_item *a = a_pointer, *b = b_pointer;
    int order = compare_places(a, b);
    order = order ? order : COMPARE(!a->weight->advice, !b->weight->advice);
    order = order ? order : COMPARE(b->impact, a->impact);
    order = order ? order : COMPARE(a->weight, b->weight);
    order = order ? order : COMPARE(a->is_outside, b->is_outside);
    return order ? order : compare_optional_names(a->name, b->name);
}

static int compare_costliest_first(const void *a_pointer, const void *b_pointer)
{
    const struct cost_item *a = a_pointer, *b = b_pointer;
    return a->impact != b->impact ? COMPARE(b->impact, a->impact) : compare_places(a, b);
}

static void fold_places(cost_ranking *items, uint64_t runs)
{
    size_t kept = 0;
    SORT(*items, compare_for_folding);
    FOR_EACH (item, *items) {
        struct cost_item *last = kept ? &items->items[kept - 1] : NULL;
        if (last && !compare_places(last, item)) {
            last->impact += item->impact;
            last->count =
                saturating_add(last->count, last->weight == item->weight ? item->count : 0);
        } else if (item->weight->advice && item->count) {
            items->items[kept++] = *item;
        }
    }
    items->length = kept;
    FOR_EACH (item, *items) {
        item->count /= runs;
        item->site = item->index == WHOLE ? NULL : profiling_info_site_at(item->info, item->index);
    }
}

static const char *fix_of(const struct cost_item *item)
{
    const struct cost_advice *advice = item->weight->advice;
    if (item->is_outside)
        return "It happens in other code that this call leads to. Call that less often, or do "
               "without it on the hot path.";
    const char *fix = item->site && advice->fix_at ? advice->fix_at(item->site) : NULL;
    return fix ? fix : advice->fix;
}

static struct cost_advice advice_on_time(const struct line_time *time)
{
    if (!strcmp(time->key, KEY_COLLECTOR))
        return (struct cost_advice){"time", "garbage collection",
                                    "Allocate less here, or let what is made here die sooner.",
                                    NULL};
    if (!strcmp(time->key, KEY_LOCK))
        return (struct cost_advice){"locking", "waiting for a lock",
                                    "Hold the lock for less, or give each thread its own object.",
                                    NULL};
    if (time->is_outside)
        return (struct cost_advice){
            "time", "time in called code",
            "Call it less often or on less input, or keep its result for the next time.", NULL};
    return (struct cost_advice){
        "time", "plain work",
        "The counts show no trouble for the JIT here. Run this line less often, or do less in it.",
        NULL};
}

struct cost_advice cost_item_advice(const struct cost_item *item)
{
    if (!item->weight)
        return advice_on_time(&item->time);
    return (struct cost_advice){item->weight->advice->kind, item->weight->advice->title,
                                fix_of(item), NULL};
}

struct error *rank_costs(const struct profile *profile, cost_ranking *items)
{
    struct cost cost = cost_of_profile(profile);
    CLEANUP(ranker_deinit)
    struct ranker ranker = {profile, .items = items,
                            .run_cost = cost_total(&cost) * (double)profile->header.runs};
    if (ranker.run_cost <= 0)
        return NULL;
    FOR_EACH (info, profile->methods) {
        struct name_entry *entry =
            name_table_add(&ranker.by_name, NULL, info->name, strlen(info->name));
        TRY_ALLOCATE(entry);
        entry->pointer = entry->pointer ? entry->pointer : info;
    }
    FOR_EACH (info, profile->methods) {
        TRY(add_entries(&ranker, info, SECTION_COST));
        TRY(add_entries(&ranker, info, SECTION_OUTSIDE));
    }
    fold_places(items, profile->header.runs);
    SORT(*items, compare_costliest_first);
    return NULL;
}
