#include "model/validate.h"

#include "model/value_type.h"

#include <string.h>

/* Each fault_ function returns what is wrong, or NULL. */

static bool spread_is_valid(struct spread spread)
{
    return spread.low <= spread.high && spread.high <= SHARE_ALL;
}

static const char *fault_in_reasons(row_list reasons)
{
    if (!rows_all_named(reasons))
        return "a reason has no name";
    rows_sort_by_name(reasons);
    for (size_t i = 1; i < reasons.length; i++) {
        if (!strcmp(reasons.items[i - 1].name, reasons.items[i].name))
            return "a reason is a duplicate";
    }
    return NULL;
}

static const char *fault_in_rows(const struct site *site, bool rounded)
{
    if (site->kind != SITE_SWITCH && site->kind != SITE_TYPE)
        return "only a switch has arms, and only a type site has types";
    uint64_t total = site_total(site);
    bool labelled = site->kind == SITE_TYPE || site->rows.items[0].name;
    FOR_EACH (row, site->rows) {
        if (labelled ? !row->name || !*row->name : row->name != NULL)
            return "a type or an arm has no name";
        if (!spread_is_valid(row->spread))
            return "a spread runs backwards or past 1";
        if (row->count > total)
            return "a type or an arm has more than the site's count";
    }
    if (!rounded && saturating_add(rows_total(site->rows), site->other) > total)
        return "the types or arms add up to more than the site's count";
    if (site->kind == SITE_TYPE)
        rows_sort_by_count(site->rows);
    return NULL;
}

static const char *fault_in_jvm_site(const struct site *site, bool rounded)
{
    if (site->known & SITE_HAS_TAKEN && !(site->known & (SITE_HAS_COUNT | SITE_HAS_OUT_OF)))
        return "it has 'taken' but no count";
    if (site->taken > site_total(site))
        return "it is taken more often than it ran";
    if (site->other > site_total(site))
        return "its other types have more than the site's count";
    if (site->known & SITE_HAS_MORPHISM && site->morphism < site->rows.length)
        return "its morphism is less than the number of its types";
    if (!spread_is_valid(site->spread))
        return "a spread runs backwards or past 1";
    if (site->callees.length) {
        if (site->kind != SITE_TYPE || !rows_all_named(site->callees))
            return "callees belong to a type site, and need names";
        rows_sort_by_count(site->callees);
    }
    const char *fault = site->rows.length ? fault_in_rows(site, rounded) : NULL;
    return fault || !site->traps.length ? fault : fault_in_reasons(site->traps);
}

static const char *fault_in_chakra_site(enum family family, const struct site *site)
{
    const struct site_kind_info *kind = &site_kinds[site->kind];
    bool dpl_only = site->op || site->known & (SITE_HAS_ARRAY | SITE_HAS_FLAGS);
    if (site->rows.length || site->traps.length || site->callees.length || site->null_seen ||
        site->exception_seen || (dpl_only && family != FAMILY_CHAKRA_DPL))
        return "it has data that this family does not record";
    if (site->index < 0)
        return "its index is negative";
    if (kind->value_kind != VALUE_NONE && !(site->known & SITE_HAS_VALUE))
        return "it has no value";
    if ((kind->value_kind != VALUE_NONE &&
         !value_is_valid(family, kind->value_kind, site->value)) ||
        (site->known & SITE_HAS_ARRAY && !value_is_valid(family, VALUE_TYPE, site->array)))
        return "its value is not one that the engine can store";
    return NULL;
}

static const char *fault_in_site(enum family family, const struct profiling_info *info,
                                 const struct site *site)
{
    const struct site_kind_info *kind = &site_kinds[site->kind];
    if (!(kind->families & 1U << family))
        return "this family has no such kind of site";
    if (site->known & ~kind->fields)
        return "it has a key that does not belong to its kind";
    if (site->op && !*site->op)
        return "its op is empty";
    return family == FAMILY_JVM ? fault_in_jvm_site(site, info->probabilities_only)
                                : fault_in_chakra_site(family, site);
}

static int compare_entry_types(const void *a, const void *b)
{
    return strcmp(((const struct context_entry *)a)->type, ((const struct context_entry *)b)->type);
}

static const char *fault_in_context(const struct context *context)
{
    bool typed = context->kind == CONTEXT_RECEIVERS || context->kind == CONTEXT_INSTANCEOF;
    bool single = context->kind == CONTEXT_CALLS || context->kind == CONTEXT_SAMPLES;
    if (single && context->entries.length != 1)
        return "a context of calls or samples has one count";
    FOR_EACH (entry, context->entries) {
        if (typed != (entry->type != NULL))
            return "only contexts of receivers and instanceof have types";
    }
    if (typed)
        SORT(context->entries, compare_entry_types);
    return NULL;
}

static int compare_contexts(const void *a, const void *b)
{
    return context_compare(a, b);
}

static const char *fault_in_contexts(context_list contexts)
{
    SORT(contexts, compare_contexts);
    FOR_EACH (context, contexts) {
        const char *fault = fault_in_context(context);
        if (fault)
            return fault;
        if (context > contexts.items && !context_compare(context - 1, context))
            return "a context is a duplicate";
    }
    return NULL;
}

static const char *fault_in_method(const struct profile_header *header, struct profiling_info *info)
{
    if (header->family == FAMILY_JVM) {
        if (!info->runs)
            info->runs = header->runs;
        if (info->runs > header->runs)
            return "it has more runs than the profile";
        if (info->mature == TRI_VARIED || info->statically_bound == TRI_VARIED ||
            info->exception_seen == TRI_VARIED)
            return "a flag of the method is both true and false";
        if (info->work_range.low > info->work_range.high)
            return "its range of work runs backwards";
    } else {
        unsigned allowed =
            header->family == FAMILY_CHAKRA_DPL ? INFO_HAS_CODE_HASH | INFO_HAS_DEOPTIMIZATIONS : 0;
        if (info->known & ~allowed || info->runs || info->contexts.length || info->mature ||
            info->statically_bound || info->exception_seen || info->wrapped ||
            info->probabilities_only)
            return "it has data that this family does not record";
    }
    const char *fault = fault_in_reasons(info->deoptimizations);
    return fault ? fault : fault_in_contexts(info->contexts);
}

static int compare_sites(const void *a, const void *b)
{
    return site_compare(a, b);
}

static struct error *site_error(const struct profiling_info *info, const struct site *site,
                                const char *fault)
{
    return error_new("%s: %s site %d: %s", info->name, site_kinds[site->kind].name, site->index,
                     fault);
}

struct error *validate_info(const struct profile_header *header, struct profiling_info *info)
{
    if (!info->name || !*info->name)
        return error_new("a method has no name");
    const char *fault = fault_in_method(header, info);
    if (fault)
        return error_new("%s: %s", info->name, fault);
    bool in_order = true;
    FOR_EACH (site, info->sites) {
        fault = site_is_plain_branch(site) && header->family == FAMILY_JVM
                    ? NULL
                    : fault_in_site(header->family, info, site);
        if (fault)
            return site_error(info, site, fault);
        in_order &= site == info->sites.items || site_compare(site - 1, site) < 0;
    }
    if (in_order)
        return NULL;
    SORT(info->sites, compare_sites);
    for (size_t i = 1; i < info->sites.length; i++) {
        if (!site_compare(&info->sites.items[i - 1], &info->sites.items[i]))
            return site_error(info, &info->sites.items[i], "it is a duplicate");
    }
    return NULL;
}

struct error *validate_header(struct profile_header *header)
{
    names_sort_unique(&header->class_path);
    names_sort_unique(&header->known_types);
    names_sort_unique(&header->known_methods);
    if (!header->runs)
        return error_new("a profile has at least one run");
    if (fault_in_reasons(header->monitors) || fault_in_reasons(header->thrown))
        return error_new("a type under 'monitors' or 'thrown' is a duplicate, or has no name");
    return NULL;
}
