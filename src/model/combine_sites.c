/* Walking the sites of one method's records in step, and adding up those at the same place. */
#include "model/combine_parts.h"

#include <string.h>

/* Moves the parts on to the least site that any has left, and returns it. */
static const struct site *next_site(struct site_sum *sum)
{
    const struct site *least = NULL;
    struct site_part *first_with_least = sum->parts.items;
    FOR_EACH (part, sum->parts) {
        part->passed += part->site != NULL;
        part->site = NULL;
        if (part->passed == part->info->sites.length)
            continue;
        const struct site *site = &part->info->sites.items[part->passed];
        int order = least ? site_compare(site, least) : -1;
        if (order <= 0)
            part->site = site;
        if (order < 0) {
            least = site;
            for (; first_with_least < part; first_with_least++)
                first_with_least->site = NULL;
        }
    }
    return least;
}

static bool add_site(struct combiner *combiner, struct site_sum *sum)
{
    struct site *site = sum->site;
    *site =
        (struct site){.kind = sum->first->kind, .op = sum->first->op, .index = sum->first->index};
    FOR_EACH_PRESENT (part, sum->parts) {
        combine_fields(site_fields, part->site, part->site->known & ~(uint32_t)SITE_HAS_SPREAD,
                       part->weight, site, site->known, combiner->notes);
        site->known |= part->site->known;
    }
    return site->kind->combine(combiner, sum);
}

struct error *combine_sites(struct combiner *combiner, const struct weighted_info *infos,
                            size_t count, struct profiling_info *result)
{
    struct site_sum sum = {
        .parts = {arena_allocate(combiner->arena, count, sizeof(struct site_part)), count},
        .info = result};
    TRY_ALLOCATE(sum.parts.items);
    size_t capacity = 0;
    for (size_t i = 0; i < count; i++) {
        sum.parts.items[i] = (struct site_part){.info = infos[i].info, .weight = infos[i].weight};
        capacity = MAX_OF(capacity, infos[i].info->sites.length);
    }
    site_list *sites = &result->sites;
    TRY_ALLOCATE(sites->items = arena_reserve(combiner->arena, capacity, sizeof *sites->items));
    while ((sum.first = next_site(&sum))) {
        if (sites->length == capacity) {
            struct site *grown = arena_allocate(combiner->arena, capacity *= 2, sizeof *grown);
            TRY_ALLOCATE(grown);
            sites->items = memcpy(grown, sites->items, sites->length * sizeof *grown);
        }
        sum.site = &sites->items[sites->length++];
        TRY_ALLOCATE(add_site(combiner, &sum));
    }
    if (sum.parts_differ)
        *combiner->notes |= COMBINE_CODE_DIFFERS;
    return NULL;
}
