#include "merge/range.h"

#include "merge/vector_sum.h"
#include "model/combine.h"
#include "model/validate.h"

struct walk {
    struct merge_range *range;
    struct packed_record *heads;      /* each source's next record; it has no name at the end */
    VECTOR(struct stored_part) taken; /* all the records of one name, source by source */
    struct vector_adder adder;
    struct arena scratch;
};

static void walk_deinit(struct walk *walk)
{
    memory_free(walk->heads);
    vector_release(&walk->taken);
    vector_adder_deinit(&walk->adder);
    arena_deinit(&walk->scratch);
}

/* With many sources read in turn, the processor does not foresee where each goes on. */
static inline void prefetch_counters(const struct cursor *counters)
{
    enum { LINE_BYTES = 64, AHEAD_BYTES = 4 * LINE_BYTES };
    for (size_t at = 0; at < MIN_OF(cursor_left(counters), (size_t)AHEAD_BYTES); at += LINE_BYTES)
        __builtin_prefetch(counters->next + at);
}

static inline struct error *advance(struct range_source *source, struct packed_record *head)
{
    const char *previous = head->name;
    head->name = NULL;
    if (source->reader.next >= source->end)
        return NULL;
    TRY(packed_reader_take(&source->reader, head));
    prefetch_counters(&source->reader.counters);
    return previous && head->name < previous ? packed_reader_out_of_order(&source->reader, head)
                                             : NULL;
}

/* Names are compared by address; see unite_string_tables(). `repeats` if a source has several. */
static struct error *take_least_name(struct walk *walk, bool *repeats)
{
    size_t count = walk->range->sources.length;
    const char *least = NULL;
    for (const struct packed_record *head = walk->heads; head < walk->heads + count; head++) {
        if (head->name && (!least || head->name < least))
            least = head->name;
    }
    walk->taken.length = 0;
    *repeats = false;
    for (size_t i = 0; least && i < count; i++) {
        struct range_source *source = &walk->range->sources.items[i];
        struct packed_record *head = &walk->heads[i];
        while (head->name == least) {
            TRY_ALLOCATE(VECTOR_PUSH(&walk->taken,
                                     (struct stored_part){&source->reader, *head, source->weight}));
            TRY(advance(source, head));
            *repeats |= head->name == least;
        }
    }
    return NULL;
}

static int compare_parts(const void *a, const void *b)
{
    return profiling_info_compare(((const struct weighted_info *)a)->info,
                                  ((const struct weighted_info *)b)->info);
}

static struct error *decode_taken(struct walk *walk, struct weighted_info *parts)
{
    struct profiling_info *infos = arena_reserve(&walk->scratch, walk->taken.length, sizeof *infos);
    TRY_ALLOCATE(infos);
    for (size_t i = 0; i < walk->taken.length; i++) {
        const struct stored_part *part = &walk->taken.items[i];
        const struct profiling_info *previous =
            i && part[-1].reader == part->reader ? &infos[i - 1] : NULL;
        TRY(packed_reader_decode(part->reader, part->record, &walk->scratch, &walk->adder.places,
                                 previous, &infos[i]));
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
static struct error *combine_taken(struct walk *walk, bool is_selected)
{
    struct merge_range *range = walk->range;
    const struct family *family = range->header->family;
    size_t count = walk->taken.length;
    struct weighted_info *parts = arena_reserve(&walk->scratch, count, sizeof *parts);
    TRY_ALLOCATE(parts);
    TRY(decode_taken(walk, parts));
    if (!is_selected)
        return NULL;
    sort_items(parts, count, sizeof *parts, compare_parts);
    unsigned notes = 0;
    for (size_t start = 0, end = 1; start < count; start = end++) {
        while (end < count && !compare_parts(&parts[start], &parts[end]))
            end++;
        struct profiling_info sum;
        TRY(combine_infos(&walk->scratch, range->header, parts + start, end - start, &sum, &notes));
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

static struct error *merge_taken(struct walk *walk, bool repeats)
{
    struct merge_range *range = walk->range;
    bool is_selected = selection_matches(range->selection, walk->taken.items->record.name);
    bool added = false;
    struct profiling_info sum;
    arena_reset(&walk->scratch);
    if (!repeats)
        TRY(vector_sum(&walk->adder, walk->taken.items, walk->taken.length, &walk->scratch, &sum,
                       &added));
    if (!added)
        return combine_taken(walk, is_selected);
    if (is_selected)
        add_sum(range, &sum);
    range->notes.vector_sums++;
    return NULL;
}

struct error *merge_range(struct merge_range *range)
{
    CLEANUP(walk_deinit) struct walk walk = {range, .adder.header = range->header};
    TRY_ALLOCATE(walk.heads = memory_allocate(range->sources.length, sizeof *walk.heads));
    for (size_t i = 0; i < range->sources.length; i++)
        TRY(advance(&range->sources.items[i], &walk.heads[i]));
    for (;;) {
        bool repeats;
        TRY(take_least_name(&walk, &repeats));
        if (!walk.taken.length)
            return buffer_status(&range->notes.differing_code);
        TRY(merge_taken(&walk, repeats));
    }
}
