#include "model/combine_parts.h"

#include <string.h>

static void add_method_fields(const struct weighted_info *part, bool first,
                              struct profiling_info *sum, unsigned *notes)
{
    const struct profiling_info *info = part->info;
    struct count_range work = profiling_info_work_range(info);
    sum->known |= info->known;
    add_weighted(&sum->runs, info->runs, part->weight, notes);
    add_weighted(&sum->invocations, info->invocations, part->weight, notes);
    add_weighted(&sum->backedges, info->backedges, part->weight, notes);
    add_weighted(&sum->decompiles, info->decompiles, part->weight, notes);
    sum->work_range.low = first ? work.low : MIN_OF(sum->work_range.low, work.low);
    sum->work_range.high = MAX_OF(sum->work_range.high, work.high);
    sum->ir_size = MAX_OF(sum->ir_size, info->ir_size);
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

static void count_each_once(row_list rows)
{
    FOR_EACH (row, rows)
        row->count = MIN_OF(row->count, 1);
}

struct error *combine_infos(struct arena *arena, enum family family,
                            const struct weighted_info *parts, size_t count,
                            struct profiling_info *result, unsigned *notes)
{
    CLEANUP(combiner_deinit) struct combiner combiner = {arena, family, notes, {0}, {0}};
    const struct profiling_info *first = parts[0].info;
    struct profiling_info sum = {.name = first->name,
                                 .occurrence = first->occurrence,
                                 .code_size = first->code_size,
                                 .code_hash = first->code_hash};
    for (size_t i = 0; i < count; i++) {
        add_method_fields(&parts[i], i == 0, &sum, notes);
        TRY_ALLOCATE(combiner_add_rows(&combiner, parts[i].info->deoptimizations, parts[i].weight));
    }
    TRY_ALLOCATE(combiner_take_rows(&combiner, &sum.deoptimizations));
    rows_sort_by_name(sum.deoptimizations);
    if (family != FAMILY_JVM) /* ChakraCore's are flags */
        count_each_once(sum.deoptimizations);
    TRY(combine_sites(&combiner, parts, count, &sum));
    TRY(combine_contexts(&combiner, parts, count, &sum.contexts));
    settle_work_range(&sum);
    *result = sum;
    return NULL;
}

/* Both lists are sorted. Names that `total` gains are copied. */
static struct error *unite_names(struct arena *arena, name_list *total, name_list part)
{
    CLEANUP(vector_release) VECTOR(const char *) united = {0};
    for (size_t i = 0, j = 0; part.length && (i < total->length || j < part.length);) {
        int order = i == total->length ? 1
                    : j == part.length ? -1
                                       : strcmp(total->items[i], part.items[j]);
        const char *name = order <= 0 ? total->items[i] : arena_string(arena, part.items[j]);
        TRY_ALLOCATE(name && VECTOR_PUSH(&united, name));
        i += order <= 0;
        j += order >= 0;
    }
    TRY_ALLOCATE(united.length <= total->length || ARENA_COPY_LIST(arena, total, united));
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

struct error *combine_headers(struct arena *arena, struct profile_header *total,
                              const struct profile_header *part, uint64_t weight, unsigned *notes)
{
    CLEANUP(combiner_deinit) struct combiner combiner = {arena, part->family, notes, {0}, {0}};
    total->family = part->family;
    total->mode |= part->mode;
    total->nameless |= part->nameless;
    add_weighted(&total->runs, part->runs, weight, notes);
    if (part->type_width && (!total->type_width || part->type_width < total->type_width))
        total->type_width = part->type_width;
    TRY(unite_names(arena, &total->class_path, part->class_path));
    TRY(unite_names(arena, &total->known_types, part->known_types));
    TRY(unite_names(arena, &total->known_methods, part->known_methods));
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
            TRY(combine_infos(&profile->arena, profile->header.family, group.items, group.length,
                              &infos[kept++], notes));
    }
    profile->methods.length = kept;
    return NULL;
}

struct error *combine_append(struct profile *total, struct profile *part)
{
    unsigned notes = 0;
    TRY(combine_headers(&total->arena, &total->header, &part->header, 1, &notes));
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
