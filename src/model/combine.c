#include "model/combine_parts.h"

#include <string.h>

void combine_fields(const struct field *table, const void *part, uint32_t known, uint64_t weight,
                    void *sum, uint32_t sum_known, unsigned *notes)
{
    for (const struct field *field = table; known && field->key; known &= ~field++->known) {
        if (!(known & field->known) || field->merge == MERGE_BY_KIND)
            continue;
        uint64_t value = field_get(field, part), total = field_get(field, sum);
        if (field->merge == MERGE_ADD)
            add_weighted(&total, value, weight, notes);
        else if (field->merge == MERGE_OR)
            total |= value;
        else if (!(sum_known & field->known) || (value < total) == (field->merge == MERGE_LEAST))
            total = value;
        if (!field_set(field, sum, total) && !field_set(field, sum, UINT64_MAX))
            *notes |= COMBINE_SATURATED;
    }
}

static void add_method_fields(const struct weighted_info *part, bool first,
                              struct profiling_info *sum, unsigned *notes)
{
    const struct profiling_info *info = part->info;
    struct count_range work = profiling_info_work_range(info);
    combine_fields(info_fields, info, info->known, part->weight, sum, sum->known, notes);
    sum->known |= info->known;
    add_weighted(&sum->runs, info->runs, part->weight, notes);
    sum->work_range.low = first ? work.low : MIN_OF(sum->work_range.low, work.low);
    sum->work_range.high = MAX_OF(sum->work_range.high, work.high);

    sum->mature = MAX_OF(sum->mature, info->mature);
    sum->statically_bound = MAX_OF(sum->statically_bound, info->statically_bound);
    sum->exception_seen = MAX_OF(sum->exception_seen, info->exception_seen);
    sum->wrapped |= info->wrapped;
    sum->probabilities_only |= info->probabilities_only;
}

/* Stores the range only if it cannot be derived, so that equal data has one form. */
static void settle_work_range(struct profiling_info *sum)
{
    sum->known &= ~(uint32_t)INFO_HAS_WORK_RANGE;
    struct count_range derived = profiling_info_work_range(sum);
    if (derived.low == sum->work_range.low && derived.high == sum->work_range.high)
        sum->work_range = (struct count_range){0};
    else
        sum->known |= INFO_HAS_WORK_RANGE;
}

void count_each_once(row_list rows)
{
    FOR_EACH (row, rows)
        row->count = MIN_OF(row->count, 1);
}

static bool counts_runs_of_reason(const struct section_entry *entry)
{
    return !strcmp(entry->tag, SECTION_DEOPTIMIZED) && !strcmp(entry->key, KEY_RUNS);
}

/*
 * Drops the entries that say in how many runs a reason occurred, up to that number. No entry means
 * one run, so leaving those out gives equal data one form.
 */
static void drop_runs_of_reasons(section_list *sections, uint64_t up_to)
{
    size_t kept = 0;
    FOR_EACH (entry, *sections) {
        if (entry->count > up_to || !counts_runs_of_reason(entry))
            sections->items[kept++] = *entry;
    }
    sections->length = kept;
}

/* Appends a part's entries, with one for each of its reasons whether it is stored or implied. */
static void append_entries(section_list *all, const struct weighted_info *part, unsigned *notes)
{
    const struct profiling_info *info = part->info;
    section_list own = {all->items + all->length, 0};
    FOR_EACH (entry, info->sections) {
        if (!info->deoptimizations.length || !counts_runs_of_reason(entry))
            own.items[own.length++] = *entry;
    }
    FOR_EACH (reason, info->deoptimizations) {
        if (info->runs)
            own.items[own.length++] =
                (struct section_entry){SECTION_DEOPTIMIZED, KEY_RUNS, reason->name, WHOLE,
                                       profiling_info_runs_with(info, reason)};
    }
    FOR_EACH (entry, own) {
        uint64_t count = entry->count;
        entry->count = 0;
        add_weighted(&entry->count, count, part->weight, notes);
    }
    all->length += own.length;
}

static struct error *add_sections(struct combiner *combiner, const struct weighted_info *parts,
                                  size_t count, section_list *sum)
{
    size_t length = 0;
    for (size_t i = 0; i < count; i++)
        length += parts[i].info->sections.length + parts[i].info->deoptimizations.length;
    if (!length)
        return NULL;
    section_list all = {arena_allocate(combiner->arena, length, sizeof *all.items), 0};
    TRY_ALLOCATE(all.items);
    for (size_t i = 0; i < count; i++)
        append_entries(&all, &parts[i], combiner->notes);
    if (!sections_fold(&all))
        *combiner->notes |= COMBINE_SATURATED;
    drop_runs_of_reasons(&all, 1);
    *sum = all;
    return NULL;
}

struct error *combine_infos(struct arena *arena, const struct profile_header *header,
                            const struct weighted_info *parts, size_t count,
                            struct profiling_info *result, unsigned *notes)
{
    CLEANUP(combiner_deinit) struct combiner combiner = {arena, header, notes, {0}, {0}};
    const struct profiling_info *first = parts[0].info;
    struct profiling_info sum = {.name = first->name, .occurrence = first->occurrence};
    for (size_t i = 0; i < count; i++) {
        add_method_fields(&parts[i], i == 0, &sum, notes);
        TRY_ALLOCATE(combiner_add_rows(&combiner, parts[i].info->deoptimizations, parts[i].weight));
    }
    TRY_ALLOCATE(combiner_take_rows(&combiner, &sum.deoptimizations));
    rows_sort_by_name(sum.deoptimizations);
    TRY(combine_sites(&combiner, parts, count, &sum));
    TRY(combine_contexts(&combiner, parts, count, &sum.contexts));
    TRY(add_sections(&combiner, parts, count, &sum.sections));
    settle_work_range(&sum);
    if (header->family->combine)
        header->family->combine(&sum);
    *result = sum;
    return NULL;
}

static bool sites_settle_alone(site_list sites)
{
    FOR_EACH (site, sites) {
        if (!site->kind->settle || (site > sites.items && site[-1].index == site->index))
            return false;
    }
    return true;
}

struct error *combine_settle(struct arena *arena, const struct profile_header *header,
                             struct profiling_info *sum)
{
    if (!sites_settle_alone(sum->sites)) {
        unsigned notes = 0;
        struct profiling_info whole = *sum, part = *sum;
        part.contexts.length = part.sections.length = 0;
        TRY(combine_infos(arena, header, &(struct weighted_info){&part, 1}, 1, sum, &notes));
        sum->contexts = whole.contexts;
        sum->sections = whole.sections;
        return NULL;
    }
    FOR_EACH (site, sum->sites)
        site->kind->settle(sum, site);
    sum->work_range = profiling_info_work_range(sum);
    settle_work_range(sum);
    if (header->family->combine)
        header->family->combine(sum);
    return NULL;
}

static struct error *add_named_counts(struct combiner *combiner, row_list *total, row_list part,
                                      uint64_t weight)
{
    if (!part.length)
        return NULL;
    TRY_ALLOCATE(combiner_add_rows(combiner, *total, 1) &&
                 combiner_add_rows(combiner, part, weight));
    for (size_t i = total->length; i < combiner->rows.length; i++) {
        struct row *added = &combiner->rows.items[i].row;
        TRY_ALLOCATE(added->name = arena_string(combiner->arena, added->name));
    }
    TRY_ALLOCATE(combiner_take_rows(combiner, total));
    rows_sort_by_name(*total);
    return NULL;
}

static struct error *add_header_sections(struct combiner *combiner, section_list *total,
                                         section_list part, uint64_t weight)
{
    if (!part.length)
        return NULL;
    struct profiling_info holders[2] = {{.sections = *total}};
    TRY_ALLOCATE(ARENA_COPY_LIST(combiner->arena, &holders[1].sections, part));
    FOR_EACH (entry, holders[1].sections)
        TRY_ALLOCATE((entry->tag = arena_string(combiner->arena, entry->tag)) &&
                     (entry->key = arena_string(combiner->arena, entry->key)) &&
                     (!entry->name || (entry->name = arena_string(combiner->arena, entry->name))));
    return add_sections(combiner, (struct weighted_info[]){{&holders[0], 1}, {&holders[1], weight}},
                        2, total);
}

struct error *combine_headers(struct arena *arena, struct profile_header *total,
                              const struct profile_header *part, uint64_t weight, unsigned *notes)
{
    CLEANUP(combiner_deinit) struct combiner combiner = {arena, part, notes, {0}, {0}};
    total->family = part->family;
    if (part->runs)
        TRY(producer_combine(arena, &total->producer, &part->producer, !total->runs));
    total->nameless |= part->nameless;
    add_weighted(&total->runs, part->runs, weight, notes);
    TRY(add_header_sections(&combiner, &total->sections, part->sections, weight));
    TRY(names_unite(arena, &total->class_path, part->class_path));
    TRY(names_unite(arena, &total->known_types, part->known_types));
    TRY(names_unite(arena, &total->known_methods, part->known_methods));
    TRY(add_named_counts(&combiner, &total->thrown, part->thrown, weight));
    return add_named_counts(&combiner, &total->monitors, part->monitors, weight);
}

struct error *combine_equal_records(struct profile *profile, unsigned *notes)
{
    CLEANUP(vector_release) VECTOR(struct weighted_info) group = {0};
    struct profiling_info *infos = profile->methods.items;
    size_t kept = 0;
    profile_sort(profile);
    for (size_t start = 0; start < profile->methods.length; start += group.length) {
        group.length = 0;
        size_t next = start;
        do {
            TRY_ALLOCATE(VECTOR_PUSH(&group, (struct weighted_info){&infos[next], 1}));
        } while (++next < profile->methods.length &&
                 !profiling_info_compare(&infos[start], &infos[next]));
        if (group.length == 1)
            infos[kept++] = infos[start];
        else
            TRY(combine_infos(&profile->arena, &profile->header, group.items, group.length,
                              &infos[kept++], notes));
    }
    profile->methods.length = kept;
    return NULL;
}

struct error *combine_append(struct profile *total, struct profile *part)
{
    unsigned notes = 0;
    TRY(combine_headers(&total->arena, &total->header, &part->header, 1, &notes));
    TRY(names_unite(&total->arena, &total->loaded, part->loaded));
    arena_absorb(&total->arena, &part->arena);
    FOR_EACH (info, part->methods)
        TRY_ALLOCATE(VECTOR_PUSH(&total->methods, *info));
    profile_deinit(part);
    return NULL;
}

void combine_as_one_run(struct profile *profile)
{
    profile->header.runs = 1;
    FOR_EACH (info, profile->methods) {
        if (info->runs <= 1)
            continue;
        info->runs = 1;
        drop_runs_of_reasons(&info->sections, UINT64_MAX);
        info->known &= ~(uint32_t)INFO_HAS_WORK_RANGE;
        info->work_range = (struct count_range){0};
        FOR_EACH (site, info->sites) {
            site->null_seen = MIN_OF(site->null_seen, (uint8_t)TRI_TRUE);
            site->exception_seen = MIN_OF(site->exception_seen, (uint8_t)TRI_TRUE);
            site_forget_spread(site);
            count_each_once(site->traps);
        }
    }
}
