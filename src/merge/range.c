#include "merge/range.h"

#include "merge/vector_sum.h"
#include "model/combine.h"
#include "model/validate.h"

struct merging {
    struct merge_range *range;
    struct walk walk;
    struct vector_adder adder;
    struct arena scratch;
};

static void merging_deinit(struct merging *merging)
{
    walk_deinit(&merging->walk);
    vector_adder_deinit(&merging->adder);
    arena_deinit(&merging->scratch);
}

static int compare_parts(const void *a, const void *b)
{
    return profiling_info_compare(((const struct weighted_info *)a)->info,
                                  ((const struct weighted_info *)b)->info);
}

static struct error *decode_taken(struct merging *merging, struct weighted_info *parts)
{
    struct profiling_info *infos =
        arena_reserve(&merging->scratch, merging->walk.taken.length, sizeof *infos);
    TRY_ALLOCATE(infos);
    for (size_t i = 0; i < merging->walk.taken.length; i++) {
        const struct stored_part *part = &merging->walk.taken.items[i];
        const struct profiling_info *previous =
            i && part[-1].reader == part->reader ? &infos[i - 1] : NULL;
        TRY(packed_reader_decode(part->reader, part->record, &merging->scratch,
                                 &merging->adder.places, previous, &infos[i]));
        parts[i] = (struct weighted_info){&infos[i], part->weight};
    }
    return NULL;
}

static void add_sum(struct merge_range *range, const struct profiling_info *sum)
{
    range->notes.has_unreachable_count |= has_unreachable_count(sum);
    record_writer_add(range->out, range->header->family, sum);
}

/* The general path: one sum for each form of the method's code. */
static struct error *combine_taken(struct merging *merging, bool is_selected)
{
    struct merge_range *range = merging->range;
    const struct family *family = range->header->family;
    size_t count = merging->walk.taken.length;
    struct weighted_info *parts = arena_reserve(&merging->scratch, count, sizeof *parts);
    TRY_ALLOCATE(parts);
    TRY(decode_taken(merging, parts));
    if (!is_selected)
        return NULL;
    sort_items(parts, count, sizeof *parts, compare_parts);
    unsigned notes = 0;
    for (size_t start = 0, end = 1; start < count; start = end++) {
        while (end < count && !compare_parts(&parts[start], &parts[end]))
            end++;
        struct profiling_info sum;
        TRY(combine_infos(&merging->scratch, range->header, parts + start, end - start, &sum,
                          &notes));
        if (start && parts[start - 1].info->occurrence == sum.occurrence)
            notes |= COMBINE_CODE_DIFFERS;
        add_sum(range, &sum);
    }
    const char *name = parts->info->name;
    if (notes & COMBINE_CODE_DIFFERS &&
        !(family->name_is_generated && family->name_is_generated(name)))
        put_bytes(&range->notes.differing_code, name, strlen(name) + 1);
    range->notes.bits |= notes;
    return NULL;
}

static struct error *merge_taken(struct merging *merging)
{
    struct merge_range *range = merging->range;
    bool is_selected = selection_matches(range->selection, merging->walk.taken.items->record.name);
    bool added = false;
    struct profiling_info sum;
    arena_reset(&merging->scratch);
    if (!merging->walk.repeats)
        TRY(vector_sum(&merging->adder, merging->walk.taken.items, merging->walk.taken.length,
                       &merging->scratch, &sum, &added));
    if (!added)
        return combine_taken(merging, is_selected);
    if (is_selected)
        add_sum(range, &sum);
    range->notes.vector_sums++;
    return NULL;
}

struct error *merge_range(struct merge_range *range)
{
    CLEANUP(merging_deinit) struct merging merging = {range, .adder.header = range->header};
    TRY(walk_start(&merging.walk, range->sources));
    for (;;) {
        TRY(walk_next(&merging.walk));
        if (!merging.walk.taken.length)
            return buffer_status(&range->notes.differing_code);
        TRY(merge_taken(&merging));
    }
}
