#include "model/prune.h"

#include "base/name_table.h"
#include "model/run_facts.h"
#include "model/selection.h"

/* In SECTION_REST, beside the keys of the cost. */
#define KEY_BUDGET "budget_millionths"

/*
 * The least cost that is kept, as a part of the budget: of a method, a place in it and an entry;
 * and what a call would cost if it went through a table.
 */
static const double least_method = 1.0 / 12, least_place = 1.0 / 24, least_key = 1.0 / 200,
                    least_at_stake = 1;

typedef VECTOR(struct section_entry) entry_vector;

struct pruner {
    const struct profile *whole;
    struct profile *pruned;
    const struct prune_options *options;
    double budget_cost;     /* of all runs */
    double table_call;      /* the weight of one */
    struct name_table kept; /* the names that stay */
    struct name_table all;  /* the records of the whole profile */
    entry_vector entries, rest;
    VECTOR(struct site) sites;
};

static void pruner_deinit(struct pruner *pruner)
{
    name_table_deinit(&pruner->kept);
    name_table_deinit(&pruner->all);
    vector_release(&pruner->entries);
    vector_release(&pruner->rest);
    vector_release(&pruner->sites);
}

double pruned_budget(const struct profile_header *header)
{
    section_list rest = sections_tagged(header->sections, SECTION_REST);
    return (double)sections_total(rest, KEY_BUDGET) / (double)header->runs / SHARE_ALL;
}

double pruned_least_method(const struct profile_header *header)
{
    return pruned_budget(header) * least_method;
}

static bool is_large(const struct pruner *pruner, double cost, double least)
{
    return cost > 0 && cost >= pruner->budget_cost * least;
}

static double cost_of(const struct pruner *pruner, section_list entries)
{
    struct cost cost = {0};
    cost_add_entries(&cost, pruner->whole->header.family, entries, 1);
    return cost_total(&cost);
}

static double cost_at(const struct pruner *pruner, const struct profiling_info *info, int32_t index)
{
    return cost_of(pruner, sections_at(info->sections, SECTION_COST, index)) +
           cost_of(pruner, sections_at(info->sections, SECTION_OUTSIDE, index));
}

static bool is_at_stake(const struct pruner *pruner, const struct profiling_info *info,
                        const struct site *site)
{
    const struct profile_header *header = &pruner->whole->header;
    return is_large(pruner, (double)site->count * pruner->table_call, least_at_stake) &&
           header->family->call_morphism && header->family->call_morphism(header, info, site);
}

static bool keeps_method(const struct pruner *pruner, const struct profiling_info *info)
{
    struct cost cost = {0};
    cost_add_method(&cost, pruner->whole->header.family, info, 1);
    bool keeps = is_large(pruner, cost_total(&cost), least_method) ||
                 (pruner->options->per && glob_matches(pruner->options->per, info->name));
    FOR_EACH (site, info->sites)
        keeps = keeps || is_at_stake(pruner, info, site);
    return keeps;
}

static bool keeps_caller(const struct pruner *pruner, const struct profiling_info *info,
                         const struct section_entry *entry)
{
    return entry->name && name_table_find(&pruner->kept, entry->name, strlen(entry->name)) &&
           (double)entry->count >= PRUNED_LEAST_CALLER * (double)info->invocations;
}

/*
 * A wrapper costs nothing and is pruned, but its callee must stay linked to who calls through it.
 */
static void pass_over_pruned_callers(const struct pruner *pruner, struct section_entry *entry)
{
    for (int passed = 0; passed < PRUNED_MOST_WRAPPERS && entry->name; passed++) {
        const struct name_entry *wrapper =
            name_table_find(&pruner->all, entry->name, strlen(entry->name));
        if (!wrapper || name_table_find(&pruner->kept, entry->name, strlen(entry->name)))
            return;
        const struct section_entry *caller = main_caller(wrapper->pointer);
        if (!caller)
            return;
        entry->name = caller->name;
        entry->index = caller->index;
    }
}

static bool is_cost(const struct section_entry *entry)
{
    return !strcmp(entry->tag, SECTION_COST) || !strcmp(entry->tag, SECTION_OUTSIDE);
}

static struct error *add_to_rest(struct pruner *pruner, struct section_entry entry)
{
    TRY_ALLOCATE(VECTOR_PUSH(
        &pruner->rest, (struct section_entry){SECTION_REST, entry.key, NULL, WHOLE, entry.count}));
    return NULL;
}

/* `kept` has its sites. The cost of any other small place is summed for the whole method. */
static struct error *prune_sections(struct pruner *pruner, const struct profiling_info *info,
                                    struct profiling_info *kept)
{
    pruner->entries.length = 0;
    FOR_EACH (original, info->sections) {
        struct section_entry entry = *original;
        if (!strcmp(entry.tag, SECTION_PASSED) || !strcmp(entry.tag, SECTION_REACHED))
            continue; /* they only help to place the cost of a new run */
        bool is_caller = !strcmp(entry.tag, SECTION_CALLERS);
        if (is_caller)
            pass_over_pruned_callers(pruner, &entry);
        bool stays = is_caller
                         ? keeps_caller(pruner, info, &entry)
                         : entry.index == WHOLE || profiling_info_site_at(kept, entry.index) ||
                               is_large(pruner, cost_at(pruner, info, entry.index), least_place);
        if (!stays && is_cost(&entry))
            entry = (struct section_entry){entry.tag, entry.key, NULL, WHOLE, entry.count};
        TRY_ALLOCATE((!stays && !is_cost(&entry)) || VECTOR_PUSH(&pruner->entries, entry));
    }
    section_list entries = {pruner->entries.items, pruner->entries.length};
    size_t count = 0;
    sections_fold(&entries);
    FOR_EACH (entry, entries) {
        if (is_cost(entry) &&
            cost_of(pruner, (section_list){entry, 1}) < pruner->budget_cost * least_key)
            TRY(add_to_rest(pruner, *entry));
        else
            entries.items[count++] = *entry;
    }
    entries.length = count;
    TRY_ALLOCATE(ARENA_COPY_LIST(&pruner->pruned->arena, &kept->sections, entries));
    return NULL;
}

static struct error *prune_method(struct pruner *pruner, const struct profiling_info *info)
{
    struct profiling_info kept = *info;
    if (!name_table_find(&pruner->kept, info->name, strlen(info->name))) {
        FOR_EACH (entry, info->sections)
            TRY(is_cost(entry) ? add_to_rest(pruner, *entry) : NULL);
        return NULL;
    }
    pruner->sites.length = 0;
    FOR_EACH (site, info->sites) {
        bool stays = is_at_stake(pruner, info, site) ||
                     is_large(pruner, cost_at(pruner, info, site->index), least_place);
        TRY_ALLOCATE(!stays || VECTOR_PUSH(&pruner->sites, *site));
    }
    TRY_ALLOCATE(ARENA_COPY_LIST(&pruner->pruned->arena, &kept.sites, pruner->sites));
    TRY(prune_sections(pruner, info, &kept));
    TRY_ALLOCATE(VECTOR_PUSH(&pruner->pruned->methods, kept));
    return NULL;
}

static struct error *add_name(struct name_table *table, const struct profiling_info *info)
{
    struct name_entry *entry = name_table_add(table, NULL, info->name, strlen(info->name));
    TRY_ALLOCATE(entry);
    entry->pointer = (void *)info;
    return NULL;
}

static struct error *store_rest(struct pruner *pruner, double budget)
{
    const struct profile_header *header = &pruner->whole->header;
    FOR_EACH (entry, header->sections)
        TRY_ALLOCATE(!strcmp(entry->key, KEY_BUDGET) || VECTOR_PUSH(&pruner->rest, *entry));
    /* It is stored for each run, so that it is still right after a merge has added it up. */
    TRY(add_to_rest(
        pruner, (struct section_entry){
                    .key = KEY_BUDGET,
                    .count = saturating_multiply(round_count(budget * SHARE_ALL), header->runs)}));
    section_list rest = {pruner->rest.items, pruner->rest.length};
    sections_fold(&rest);
    TRY_ALLOCATE(ARENA_COPY_LIST(&pruner->pruned->arena, &pruner->pruned->header.sections, rest));
    return NULL;
}

struct error *profile_prune(const struct profile *whole, const char *name,
                            const struct prune_options *options, struct profile *pruned)
{
    struct cost cost = cost_of_profile(whole);
    double budget = options->budget;
    CLEANUP(pruner_deinit)
    struct pruner pruner = {whole, pruned, options,
                            .budget_cost = budget * cost_total(&cost) * (double)whole->header.runs};
    if (!profile_has_cost(&whole->header))
        return no_cost_error(whole, name);
    FOR_EACH (weight, whole->header.family->weights) {
        if (weight->part == COST_DISPATCH && pruner.table_call <= 0)
            pruner.table_call = weight->nanoseconds;
    }
    pruned->header = whole->header;
    FOR_EACH (info, whole->methods) {
        TRY(add_name(&pruner.all, info));
        TRY(keeps_method(&pruner, info) ? add_name(&pruner.kept, info) : NULL);
    }
    for (size_t i = 0; !pruner.kept.length && i < whole->methods.length;
         i++) /* a budget so wide that nothing matters */
        TRY(add_name(&pruner.kept, &whole->methods.items[i]));
    FOR_EACH (info, whole->methods)
        TRY(prune_method(&pruner, info));
    TRY(store_rest(&pruner, budget));
    return profile_gaps(whole) >> GAP_COUNTERS & 1 ? profile_note_gap(pruned, GAP_COUNTERS) : NULL;
}
