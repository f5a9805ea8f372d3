#include "model/validate.h"

#include <string.h>

/* Each fault_ function returns what is wrong, or NULL. */

static bool spread_is_valid(struct spread spread)
{
    return spread.low <= spread.high && spread.high <= SHARE_ALL;
}

const char *validate_reasons(row_list reasons)
{
    if (!reasons.length)
        return NULL;
    if (!rows_all_named(reasons))
        return "a reason has no name";
    rows_sort_by_name(reasons);
    for (size_t i = 1; i < reasons.length; i++) {
        if (!strcmp(reasons.items[i - 1].name, reasons.items[i].name))
            return "a reason is a duplicate";
    }
    return NULL;
}

#define BAD_MOMENTS "its moments do not fit its runs and its spread"

static bool moments_are_valid(uint64_t runs, struct spread spread, struct moments moments)
{
    if (!runs)
        return !moments.sum && !moments.squares;
    struct moments least = moments_of_equal_runs(spread.low, runs),
                   most = moments_of_equal_runs(spread.high, runs);
    bool has_variance =
        moments.squares == UINT64_MAX || (double)moments.squares * (double)runs * (1 + 1e-9) >=
                                             (double)moments.sum * (double)moments.sum;
    return has_variance && least.sum <= moments.sum && moments.sum <= most.sum &&
           least.squares <= moments.squares && moments.squares <= most.squares;
}

static const char *fault_in_rows(const struct site *site, bool rounded)
{
    if (site->kind->rows == ROWS_NONE)
        return "only a switch has arms, and only a type site has types";
    uint64_t total = site_total(site);
    bool labelled = site->kind->rows == ROWS_TYPES || site->rows.items[0].name;
    FOR_EACH (row, site->rows) {
        if (labelled ? !row->name || !*row->name : row->name != NULL)
            return "a type or an arm has no name";
        if (!spread_is_valid(row->spread))
            return "a spread runs backwards or past 1";
        if (!moments_are_valid(site->moment_runs, row->spread, row->moments))
            return BAD_MOMENTS;
        if (row->count > total)
            return "a type or an arm has more than the site's count";
    }
    if (!rounded && saturating_add(rows_total(site->rows), site->other) > total)
        return "the types or arms add up to more than the site's count";
    if (site->kind->rows == ROWS_TYPES)
        rows_sort_by_count(site->rows);
    return NULL;
}

const char *validate_counted_site(const struct profile_header *header,
                                  const struct profiling_info *info, struct site *site)
{
    (void)header;
    bool rounded = info->probabilities_only;
    if (site->moment_runs > info->runs ||
        !moments_are_valid(site->moment_runs, site->spread, site->moments))
        return BAD_MOMENTS;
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
        if (site->kind->rows != ROWS_TYPES || !rows_all_named(site->callees))
            return "callees belong to a type site, and need names";
        rows_sort_by_count(site->callees);
    }
    const char *fault = site->rows.length ? fault_in_rows(site, rounded) : NULL;
    return fault || !site->traps.length ? fault : validate_reasons(site->traps);
}

static const char *fault_in_site(const struct profile_header *header,
                                 const struct profiling_info *info, struct site *site)
{
    if (!family_has_kind(header->family, site->kind))
        return "this family has no such kind of site";
    if (site->known & ~(site->kind->fields | SITE_HAS_LINE))
        return "it has a key that does not belong to its kind";
    if (site->op && !*site->op)
        return "its op is empty";
    return site->kind->validate(header, info, site);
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
    bool in_order = true;
    FOR_EACH (context, contexts) {
        const char *fault = fault_in_context(context);
        if (fault)
            return fault;
        in_order &= context == contexts.items || context_compare(context - 1, context) < 0;
    }
    if (in_order)
        return NULL;
    SORT(contexts, compare_contexts);
    for (size_t i = 1; i < contexts.length; i++) {
        if (!context_compare(&contexts.items[i - 1], &contexts.items[i]))
            return "a context is a duplicate";
    }
    return NULL;
}

static const char *fault_in_method(const struct profile_header *header, struct profiling_info *info)
{
    const char *fault = header->family->validate(header, info);
    fault = fault ? fault : validate_reasons(info->deoptimizations);
    fault = fault ? fault : sections_validate(info->sections);
    return fault ? fault : fault_in_contexts(info->contexts);
}

const char *validate_counted_info(const struct profile_header *header, struct profiling_info *info)
{
    if (!info->runs)
        info->runs = header->runs;
    if (info->runs > header->runs)
        return "it has more runs than the profile";
    if (info->mature == TRI_VARIED || info->statically_bound == TRI_VARIED ||
        info->exception_seen == TRI_VARIED)
        return "a flag of the method is both true and false";
    return info->work_range.low > info->work_range.high ? "its range of work runs backwards" : NULL;
}

static int compare_sites(const void *a, const void *b)
{
    return site_compare(a, b);
}

static struct error *site_error(const struct profiling_info *info, const struct site *site,
                                const char *fault)
{
    return error_new("%s: %s site %d: %s", info->name, site->kind->name, site->index, fault);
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
        fault = fault_in_site(header, info, site);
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
    enum { MOST_PRODUCER_NAMES = 10000 };
    names_sort_unique(&header->class_path);
    names_sort_unique(&header->known_types);
    names_sort_unique(&header->known_methods);
    for (size_t i = 0; i < PRODUCER_LIST_COUNT; i++) {
        name_list *names = producer_member(&header->producer, &producer_lists[i]);
        names_sort_unique(names);
        if (names->length && !*names->items[0])
            return error_new("the producer has an empty name under '%s'", producer_lists[i].key);
        if (names->length > MOST_PRODUCER_NAMES)
            return error_new("the producer is past the limit of %d names under '%s'",
                             MOST_PRODUCER_NAMES, producer_lists[i].key);
    }
    const char *fault = sections_validate(header->sections);
    if (fault)
        return error_new("%s", fault);
    if (!header->runs)
        return error_new("a profile has at least one run");
    if (validate_reasons(header->monitors) || validate_reasons(header->thrown))
        return error_new("a type under 'monitors' or 'thrown' is a duplicate, or has no name");
    return NULL;
}

bool has_unreachable_count(const struct profiling_info *info)
{
    const uint64_t most_in_a_run = UINT64_C(10000000000000000);
    uint64_t most = MAX_OF(info->invocations, info->backedges);
    FOR_EACH (site, info->sites) {
        most = MAX_OF(most, site->count);
        FOR_EACH (row, site->rows)
            most = MAX_OF(most, row->count);
    }
    FOR_EACH (entry, info->sections)
        most = MAX_OF(most, entry->count);
    return most > most_in_a_run && (most / MAX_OF(info->runs, 1) > most_in_a_run ||
                                    profiling_info_work_range(info).high > most_in_a_run);
}
