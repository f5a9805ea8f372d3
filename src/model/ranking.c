#include "model/ranking.h"

static uint64_t site_weight(const struct family *family, enum ranking_kind kind,
                            const struct profiling_info *info, const struct site *site)
{
    if (kind == RANK_POLYMORPHIC)
        return family->is_polymorphic(site) ? MAX_OF(site->count, 1) : 0;
    if (kind == RANK_DEOPTIMIZED)
        return site->traps.length ? MAX_OF(profiling_info_work(info), 1) : 0;
    if (kind != RANK_UNPREDICTABLE || !(site->known & SITE_HAS_TAKEN) ||
        site->known & SITE_HAS_OUT_OF)
        return 0;
    return MIN_OF(site->taken, site->count - site->taken);
}

static uint64_t method_weight(enum ranking_kind kind, const struct profiling_info *info)
{
    uint64_t work = profiling_info_work(info);
    if (kind == RANK_DEOPTIMIZED)
        return info->deoptimizations.length ? MAX_OF(work, 1) : 0;
    return kind == RANK_METHODS ? work : 0;
}

static int compare_ranked(const void *a_pointer, const void *b_pointer)
{
    const struct ranked *a = a_pointer, *b = b_pointer;
    if (a->weight != b->weight)
        return COMPARE(b->weight, a->weight);
    return a->info != b->info ? COMPARE(a->info, b->info)
                              : COMPARE((uintptr_t)a->site, (uintptr_t)b->site);
}

struct error *rank_profile(const struct profile *profile, enum ranking_kind kind, ranking *result)
{
    const struct family *family = profile->header.family;
    FOR_EACH (info, profile->methods) {
        if (family->is_profiler && family->is_profiler(info->name))
            continue;
        uint64_t weight = method_weight(kind, info);
        TRY_ALLOCATE(!weight || VECTOR_PUSH(result, (struct ranked){info, NULL, weight}));
        FOR_EACH (site, info->sites) {
            weight = site_weight(family, kind, info, site);
            TRY_ALLOCATE(!weight || VECTOR_PUSH(result, (struct ranked){info, site, weight}));
        }
    }
    SORT(*result, compare_ranked);
    return NULL;
}

void profile_totals_add(struct profile_totals *totals, const struct profile_header *header,
                        const struct profiling_info *info)
{
    totals->work = saturating_add(totals->work, profiling_info_work(info));
    totals->sites += info->sites.length;
    FOR_EACH (site, info->sites) {
        uint32_t morphism =
            header->family->call_morphism ? header->family->call_morphism(header, info, site) : 0;
        morphism = MIN_OF(morphism, MEGAMORPHIC);
        if (!morphism)
            continue;
        totals->calls[morphism] = saturating_add(totals->calls[morphism], site->count);
        totals->all_calls = saturating_add(totals->all_calls, site->count);
    }
}

struct profile_totals profile_totals(const struct profile *profile)
{
    struct profile_totals totals = {0};
    FOR_EACH (info, profile->methods)
        profile_totals_add(&totals, &profile->header, info);
    return totals;
}

const char *call_morphism_name(const struct profile_header *header, uint32_t morphism)
{
    static const char *const names[MEGAMORPHIC + 1] = {NULL, "Direct", "Behind type tests",
                                                       "Through a table"};
    if (morphism && header->family->dispatch_words)
        return header->family->dispatch_words[morphism];
    return morphism && producer_records(&header->producer, SECTION_DISPATCH)
               ? names[morphism]
               : morphism_name(morphism);
}
