#include "source/hot_lines.h"

#include "model/kept_samples.h"
#include "model/time_shares.h"
#include "source/live_costs.h"

/* Of a line's time, for an estimate to be named as its cause. */
static const double least_explained = 0.02;

static struct error *add_line(struct locator *locator, const struct profiling_info *info,
                              section_list entries, const struct time_shares *shares,
                              cost_ranking *items)
{
    const struct section_entry *dearest = NULL;
    double own = busy_time(entries), outside = 0, total = shares->total;
    FOR_EACH (entry, entries) {
        outside += time_is_busy(entry) && entry->name ? (double)entry->count : 0;
        dearest =
            time_is_busy(entry) && (!dearest || entry->count > dearest->count) ? entry : dearest;
    }
    if (!dearest || own <= 0)
        return NULL;
    struct cost_item item = {info, WHOLE, .impact = own / total,
                             .time = {true, dearest->index > 0 ? (uint32_t)dearest->index : 0,
                                      own / (double)shares->samples.header.runs,
                                      arena_string(locator->arena, dearest->key), NULL,
                                      (double)dearest->count / total, outside > own / 2}};
    TRY_ALLOCATE(
        item.time.key &&
        (!dearest->name || (item.time.callee = arena_string(locator->arena, dearest->name))) &&
        VECTOR_PUSH(items, item));
    return NULL;
}

static struct error *add_method(struct locator *locator, const struct name_table *records,
                                const struct profiling_info *sampled,
                                const struct time_shares *shares, cost_ranking *items)
{
    const struct name_entry *record =
        name_table_find(records, sampled->name, strlen(sampled->name));
    section_list entries = sections_tagged(sampled->sections, SECTION_TIME);
    const struct profiling_info *info = record ? record->pointer : NULL;
    if (!info) { /* it ran too rarely to have a record */
        struct profiling_info cold = {arena_string(locator->arena, sampled->name), .line = 1};
        TRY_ALLOCATE(cold.name && (info = arena_copy(locator->arena, &cold, 1, sizeof cold)));
    }
    for (size_t start = 0; start < entries.length;) {
        section_list line = sections_at(entries, SECTION_TIME, entries.items[start].index);
        TRY(add_line(locator, info, line, shares, items));
        start += line.length;
    }
    return NULL;
}

static int compare_dearest_first(const void *a_pointer, const void *b_pointer)
{
    const struct cost_item *a = a_pointer, *b = b_pointer;
    int order = COMPARE(b->impact, a->impact);
    order = order ? order : strcmp(a->info->name, b->info->name);
    return order ? order : COMPARE(a->time.line, b->time.line);
}

struct error *list_sampled_lines(struct locator *locator, cost_ranking *items)
{
    CLEANUP(time_shares_deinit) struct time_shares shares = {0};
    CLEANUP(name_table_deinit) struct name_table records = {0};
    TRY(time_shares_init(&shares, &locator->profile->header));
    if (!has_time_shares(&shares))
        return NULL;
    FOR_EACH (info, locator->profile->methods) {
        struct name_entry *entry = name_table_add(&records, NULL, info->name, strlen(info->name));
        TRY_ALLOCATE(entry);
        entry->pointer = entry->pointer ? entry->pointer : (void *)info;
    }
    FOR_EACH (info, shares.samples.methods)
        TRY(strcmp(info->name, OTHER_METHODS) ? add_method(locator, &records, info, &shares, items)
                                              : NULL);
    SORT(*items, compare_dearest_first);
    return NULL;
}

/* Where a line is unknown, any trouble in the method may be the cause. */
static struct error *explain(struct locator *locator, cost_ranking troubles, double run_nanoseconds,
                             struct cost_item *item)
{
    struct method_lines lines;
    TRY(locator_map(locator, item->info, &lines));
    FOR_EACH (trouble, troubles) {
        if (trouble->impact * run_nanoseconds < item->time.microseconds * 1000 * least_explained)
            break;
        if (trouble->info != item->info ||
            (item->time.line && lines.starts.length && trouble->index != WHOLE &&
             line_at(lines.starts, trouble->index) != item->time.line))
            continue;
        struct cost_item explained = *trouble;
        explained.estimate = trouble->impact;
        explained.impact = item->impact;
        explained.time = item->time;
        *item = explained;
        trouble->info = NULL; /* it explains one line */
        break;
    }
    return NULL;
}

struct error *rank_lines(struct locator *locator, size_t most, cost_ranking *items)
{
    CLEANUP(vector_release) cost_ranking troubles = {0};
    struct cost run = cost_of_profile(locator->profile);
    if (profile_is_live(&locator->profile->header)) {
        TRY(rank_live_costs(locator->profile, items));
        items->length = MIN_OF(items->length, most);
        return NULL;
    }
    TRY(list_sampled_lines(locator, items));
    TRY(rank_costs(locator->profile, items->length ? &troubles : items));
    items->length = MIN_OF(items->length, most);
    FOR_EACH (item, *items)
        TRY(item->time.is_sampled ? explain(locator, troubles, cost_total(&run), item) : NULL);
    return NULL;
}

struct error *locate_cost(struct locator *locator, const struct cost_item *item,
                          struct source_place *place)
{
    struct method_lines lines;
    if (!item->time.line)
        return locator_find(locator, item->info, item->index, place);
    TRY(locator_map(locator, item->info, &lines));
    return locator_quote(locator, lines.file, item->time.line, place);
}
