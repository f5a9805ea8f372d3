#include "model/profiling_info.h"

#include <string.h>

bool profiling_info_lists_code(const struct profiling_info *info)
{
    bool any = false;
    FOR_EACH (site, info->sites) {
        if (site->kind->is_incidental)
            continue;
        /* A bare "instanceof", without the class, only tells a type check from a call. */
        if (!site->kind->in_code || !site->op || !strcmp(site->op, "instanceof"))
            return false;
        any = true;
    }
    return any;
}

static const struct site *skip_incidental(const struct site *site, const site_list *sites)
{
    while (site < sites->items + sites->length && site->kind->is_incidental)
        site++;
    return site < sites->items + sites->length ? site : NULL;
}

int profiling_info_compare_listings(const struct profiling_info *a, const struct profiling_info *b)
{
    for (const struct site *a_site = a->sites.items, *b_site = b->sites.items;;
         a_site++, b_site++) {
        a_site = skip_incidental(a_site, &a->sites);
        b_site = skip_incidental(b_site, &b->sites);
        if (!a_site || !b_site)
            return COMPARE(a_site != NULL, b_site != NULL);
        int order = site_compare(a_site, b_site);
        if (order)
            return order;
    }
}

int profiling_info_compare(const struct profiling_info *a, const struct profiling_info *b)
{
    if (a == b) /* or sorting one method's changes would read all its sites each time */
        return 0;
    int order = strcmp(a->name, b->name);
    if (!order)
        order = COMPARE(a->occurrence, b->occurrence);
    if (!order)
        order = COMPARE(a->known & INFO_HAS_CODE_HASH, b->known & INFO_HAS_CODE_HASH);
    if (!order)
        order = COMPARE(a->code_hash, b->code_hash);
    if (!order)
        order = COMPARE(a->code_size, b->code_size);
    if (order || a->known & INFO_HAS_CODE_HASH)
        return order;
    bool a_listed = profiling_info_lists_code(a), b_listed = profiling_info_lists_code(b);
    return a_listed && b_listed ? profiling_info_compare_listings(a, b)
                                : COMPARE(a_listed, b_listed);
}

uint64_t profiling_info_work(const struct profiling_info *info)
{
    if (info->known & (INFO_HAS_INVOCATIONS | INFO_HAS_BACKEDGES))
        return saturating_add(info->invocations, info->backedges);
    uint64_t busiest = 0;
    FOR_EACH (site, info->sites)
        busiest = MAX_OF(busiest, site->count);
    return busiest;
}

struct count_range profiling_info_work_range(const struct profiling_info *info)
{
    if (info->known & INFO_HAS_WORK_RANGE)
        return info->work_range;
    uint64_t mean = profiling_info_work(info) / MAX_OF(info->runs, 1);
    return (struct count_range){mean, mean};
}

uint64_t profiling_info_runs_with(const struct profiling_info *info, const struct row *reason)
{
    const struct section_entry *entry =
        sections_find(info->sections, (struct section_entry){SECTION_DEOPTIMIZED, KEY_RUNS,
                                                             reason->name, WHOLE, 0});
    return MIN_OF(entry ? entry->count : 1, MIN_OF(reason->count, MAX_OF(info->runs, 1)));
}

bool profiling_info_has_data(const struct profiling_info *info)
{
    return info->known || info->sites.length || info->contexts.length || info->sections.length;
}

const struct site *profiling_info_site_at(const struct profiling_info *info, int32_t bci)
{
    size_t low = 0, high = info->sites.length;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (info->sites.items[middle].index < bci)
            low = middle + 1;
        else
            high = middle;
    }
    if (low == info->sites.length)
        return NULL;
    const struct site *site = &info->sites.items[low];
    return site->index == bci && site->kind->in_code ? site : NULL;
}

enum tristate profiling_info_exception_at(const struct profiling_info *info,
                                          const struct site *site)
{
    return (enum tristate)(site && site->exception_seen ? site->exception_seen
                                                        : info->exception_seen);
}

const struct section_entry *main_caller(const struct profiling_info *info)
{
    section_list callers = sections_tagged(info->sections, SECTION_CALLERS);
    FOR_EACH (caller, callers) {
        if (caller->name && caller->count > info->invocations / 2)
            return caller;
    }
    return NULL;
}
