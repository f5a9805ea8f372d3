#include "family/jvm/queries.h"

static const struct site *mature_site_at(const struct profiling_info *info, int32_t bci)
{
    return info->mature == TRI_FALSE ? NULL : profiling_info_site_at(info, bci);
}

static const struct site *mature_site_of_kind(const struct profiling_info *info, int32_t bci,
                                              const struct site_kind *kind)
{
    const struct site *site = mature_site_at(info, bci);
    return site && site->kind == kind ? site : NULL;
}

static enum tristate settled(unsigned state)
{
    return state == TRI_VARIED ? TRI_TRUE : (enum tristate)state;
}

double item_profile_probability(const struct item_profile *profile, size_t item)
{
    return (double)profile->items.items[item].count / (double)profile->count;
}

bool profiling_info_get_code_size(const struct profiling_info *info, uint32_t *size)
{
    *size = info->code_size;
    return info->known & INFO_HAS_CODE_SIZE;
}

bool profiling_info_get_execution_count(const struct profiling_info *info, int32_t bci,
                                        uint64_t *count)
{
    const struct site *site = mature_site_at(info, bci);
    /* A type check's count leaves out nulls, so it is not the number of executions. */
    if (!site || !(site->known & SITE_HAS_COUNT) || site_is_type_check(site))
        return false;
    *count = site->count;
    return true;
}

bool profiling_info_get_branch_taken_probability(const struct profiling_info *info, int32_t bci,
                                                 double *probability)
{
    const struct site *site = mature_site_of_kind(info, bci, SITE_BRANCH);
    if (!site || !(site->known & SITE_HAS_TAKEN))
        return false;
    uint64_t total = site_total(site);
    *probability = total ? (double)site->taken / (double)total : 0;
    return total || site_is_goto(site) || site->known & SITE_HAS_OUT_OF;
}

size_t profiling_info_get_switch_probabilities(const struct profiling_info *info, int32_t bci,
                                               double *probabilities, size_t capacity)
{
    const struct site *site = mature_site_of_kind(info, bci, SITE_SWITCH);
    uint64_t total = site ? site_total(site) : 0;
    if (!total)
        return 0;
    for (size_t i = 0; i < MIN_OF(site->rows.length, capacity); i++)
        probabilities[i] = (double)site->rows.items[i].count / (double)total;
    return site->rows.length;
}

static bool describe_items(const struct site *site, row_list items, uint64_t other,
                           uint32_t morphism, struct item_profile *profile)
{
    uint64_t total = site_total(site);
    if (!items.length || !total)
        return false;
    *profile = (struct item_profile){total, morphism, items, (double)other / (double)total};
    return true;
}

bool profiling_info_get_type_profile(const struct profiling_info *info, int32_t bci,
                                     struct item_profile *profile)
{
    const struct site *site = mature_site_of_kind(info, bci, SITE_TYPE);
    return site && describe_items(site, site->rows, site_other(site), site_morphism(site), profile);
}

bool profiling_info_get_method_profile(const struct profiling_info *info, int32_t bci,
                                       struct item_profile *profile)
{
    const struct site *site = mature_site_of_kind(info, bci, SITE_TYPE);
    if (!site)
        return false;
    uint32_t morphism = (uint32_t)site->callees.length + !!(site->known & SITE_HAS_OTHER_CALLEES);
    return describe_items(site, site->callees, site->other_callees, morphism, profile);
}

enum tristate profiling_info_get_exception_seen(const struct profiling_info *info, int32_t bci)
{
    return settled(profiling_info_exception_at(info, profiling_info_site_at(info, bci)));
}

enum tristate profiling_info_get_null_seen(const struct profiling_info *info, int32_t bci)
{
    const struct site *site = profiling_info_site_at(info, bci);
    return site ? settled(site->null_seen) : TRI_UNKNOWN;
}

enum tristate profiling_info_is_mature(const struct profiling_info *info)
{
    return (enum tristate)info->mature;
}

void profiling_info_set_mature(struct profiling_info *info)
{
    info->mature = TRI_TRUE;
}

bool profiling_info_get_deoptimization_count(const struct profiling_info *info, const char *reason,
                                             uint64_t *count)
{
    const struct row *row = rows_find(info->deoptimizations, reason);
    *count = row ? row->count : 0;
    return info->known & INFO_HAS_DEOPTIMIZATIONS;
}

bool profiling_info_get_compiler_ir_size(const struct profiling_info *info, uint32_t *size)
{
    *size = info->ir_size;
    return info->known & INFO_HAS_IR_SIZE;
}

void profiling_info_set_compiler_ir_size(struct profiling_info *info, uint32_t size)
{
    info->ir_size = size;
    info->known |= INFO_HAS_IR_SIZE;
}
