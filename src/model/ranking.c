#include "model/ranking.h"

#include "model/live.h"
#include "model/time_shares.h"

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
    if (a->recompiles != b->recompiles)
        return COMPARE(b->recompiles, a->recompiles);
    if (a->time_share != b->time_share)
        return COMPARE(b->time_share, a->time_share);
    if (a->weight != b->weight)
        return COMPARE(b->weight, a->weight);
    return a->info != b->info ? COMPARE(a->info, b->info)
                              : COMPARE((uintptr_t)a->site, (uintptr_t)b->site);
}

static struct error *add_live_measures(const struct profile *profile, enum ranking_kind kind,
                                       ranking *result)
{
    CLEANUP(time_shares_deinit) struct time_shares shares = {0};
    TRY(time_shares_init(&shares, &profile->header));
    FOR_EACH (ranked, *result) {
        ranked->recompiles = kind == RANK_DEOPTIMIZED ? method_recompiles(ranked->info) : 0;
        ranked->time_share = site_time_share(&shares, ranked->info, ranked->site);
    }
    return NULL;
}

struct error *rank_profile(const struct profile *profile, enum ranking_kind kind, ranking *result)
{
    const struct family *family = profile->header.family;
    FOR_EACH (info, profile->methods) {
        if (family->is_profiler && family->is_profiler(info->name))
            continue;
        uint64_t weight = method_weight(kind, info);
        TRY_ALLOCATE(!weight || VECTOR_PUSH(result, (struct ranked){info, .weight = weight}));
        FOR_EACH (site, info->sites) {
            weight = site_weight(family, kind, info, site);
            TRY_ALLOCATE(!weight ||
                         VECTOR_PUSH(result, (struct ranked){info, site, .weight = weight}));
        }
    }
    TRY(profile_is_live(&profile->header) ? add_live_measures(profile, kind, result) : NULL);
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
