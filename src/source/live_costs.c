#include "source/live_costs.h"

#include "model/live.h"
#include "model/ranking.h"
#include "model/time_shares.h"

/* Most hot methods are recompiled a few times while they warm up. */
enum { FEWEST_RECOMPILES = 4 };

struct ranker {
    const struct profile *profile;
    struct time_shares shares;
    double calls; /* at all sites with receivers */
    cost_ranking *items;
};

static void ranker_deinit(struct ranker *ranker)
{
    time_shares_deinit(&ranker->shares);
}

static struct cost_item item_at(const struct ranker *ranker, const struct profiling_info *info,
                                const struct site *site)
{
    const struct time_shares *shares = &ranker->shares;
    struct cost_item item = {info, site ? site->index : WHOLE, site, .is_live = true};
    if (!has_time_shares(shares)) {
        item.impact = MIN_OF((double)(site ? site->count : info->invocations) / ranker->calls, 1);
        return item;
    }
    bool is_on_line = site && site->line && line_time_share(shares, info->name, site->line) > 0;
    item.impact = site_time_share(shares, info, site);
    item.method_share = method_time_share(shares, info->name);
    item.time =
        (struct line_time){true, is_on_line ? site->line : 0,
                           item.impact * shares->total / (double)shares->samples.header.runs,
                           KEY_RUNNING, .share = item.impact};
    return item;
}

static struct error *add_table_calls(struct ranker *ranker, const struct profiling_info *info)
{
    const struct profile_header *header = &ranker->profile->header;
    const struct family *family = header->family;
    FOR_EACH (site, info->sites) {
        if (family->call_morphism(header, info, site) < MEGAMORPHIC)
            continue;
        struct cost_item item = item_at(ranker, info, site);
        item.weight = cost_weight_of(family, family->live_cost_key(site));
        item.count = site->count / MAX_OF(info->runs, 1);
        TRY_ALLOCATE(VECTOR_PUSH(ranker->items, item));
    }
    return NULL;
}

/* The method is listed once, at the hottest of the sites that trapped. */
static struct error *add_recompiles(struct ranker *ranker, const struct profiling_info *info)
{
    const struct family *family = ranker->profile->header.family;
    if (method_recompiles(info) < FEWEST_RECOMPILES)
        return NULL;
    struct cost_item item = item_at(ranker, info, NULL);
    FOR_EACH (site, info->sites) {
        if (!site->traps.length)
            continue;
        struct cost_item trapped = item_at(ranker, info, site);
        item = !item.site || trapped.impact > item.impact ? trapped : item;
    }
    item.weight = cost_weight_of(family, family->live_cost_key(NULL));
    item.count = method_recompiles(info);
    TRY_ALLOCATE(VECTOR_PUSH(ranker->items, item));
    return NULL;
}

static int compare_costliest_first(const void *a_pointer, const void *b_pointer)
{
    const struct cost_item *a = a_pointer, *b = b_pointer;
    int order = COMPARE(b->impact, a->impact);
    order = order ? order : COMPARE(b->method_share, a->method_share);
    order = order ? order : COMPARE(b->count, a->count);
    order = order ? order : COMPARE(a->info, b->info);
    order = order ? order : COMPARE(a->index, b->index);
    return order ? order : COMPARE(a->weight, b->weight);
}

struct error *rank_live_costs(const struct profile *profile, cost_ranking *items)
{
    CLEANUP(ranker_deinit) struct ranker ranker = {profile, .items = items};
    uint64_t calls = profile_totals(profile).all_calls;
    if (!profile->header.family->live_cost_key)
        return NULL;
    ranker.calls = (double)MAX_OF(calls, 1);
    TRY(time_shares_init(&ranker.shares, &profile->header));
    FOR_EACH (info, profile->methods) {
        TRY(add_table_calls(&ranker, info));
        TRY(add_recompiles(&ranker, info));
    }
    SORT(*items, compare_costliest_first);
    return NULL;
}
