#include "merge/stream.h"

#include "base/parallel.h"
#include "merge/range.h"
#include "merge/strings.h"
#include "model/combine.h"
#include "packed/writer.h"

struct merger {
    const struct part_store *store;
    struct arena arena;
    struct profile_header header;
    SPAN(struct merge_range) ranges;
    struct packed_contents contents;
};

static void merger_deinit(struct merger *merger)
{
    FOR_EACH (range, merger->ranges) {
        record_writer_deinit(range->out);
        buffer_deinit(&range->notes.differing_code);
    }
    packed_contents_deinit(&merger->contents);
    arena_deinit(&merger->arena);
}

void merge_notes_add(struct merge_notes *total, const struct merge_notes *part)
{
    total->bits |= part->bits;
    total->has_unreachable_count |= part->has_unreachable_count;
    total->vector_sums += part->vector_sums;
    put_bytes(&total->differing_code, part->differing_code.data, part->differing_code.length);
}

/*
 * A buffer that starts at its likely size gets huge pages, and one that grows takes a fault for
 * each small page. A sum's counters are wider than a run's, and come with spreads.
 */
static bool reserve_output(struct record_writer *writer, const struct part_store *store,
                           size_t ranges)
{
    size_t shapes = 0, counters = 0;
    FOR_EACH (part, store->parts) {
        shapes = MAX_OF(shapes, slice_length(part->file.sections[PACKED_SHAPES].bytes));
        counters = MAX_OF(counters, slice_length(part->file.sections[PACKED_COUNTERS].bytes));
    }
    return buffer_reserve(&writer->shapes, shapes / ranges) &&
           buffer_reserve(&writer->counters, counters / ranges * 2);
}

static struct error *plan_ranges(struct merger *merger, const struct selection *selection,
                                 unsigned threads, struct merge_notes *notes)
{
    const struct part_store *store = merger->store;
    struct arena *arena = &merger->arena;
    struct walk_plan plan;
    TRY(walk_plan_make(&plan, store->parts.items, store->parts.length, threads, arena));
    merger->contents.table = plan.table;
    for (size_t i = 0; i < store->parts.length; i++)
        TRY(combine_headers(arena, &merger->header, &plan.headers[i], store->parts.items[i].weight,
                            &notes->bits));
    size_t count = plan.ranges.length;
    struct record_writer *writers = arena_allocate(arena, count, sizeof *writers);
    struct merge_range *ranges = arena_allocate(arena, count, sizeof *ranges);
    TRY_ALLOCATE(writers && ranges);
    merger->ranges.items = ranges;
    merger->contents.records.items = writers;
    for (size_t i = 0; i < count; i++) {
        ranges[i] = (struct merge_range){&merger->header, selection, plan.ranges.items[i],
                                         .out = &writers[i]};
        merger->contents.records.length = merger->ranges.length = i + 1;
        TRY_ALLOCATE(reserve_output(&writers[i], store, count));
    }
    return NULL;
}

/* The first task unites the known types and methods, and each later one merges a range. */
static struct error *run_task(void *context, size_t number)
{
    struct merger *merger = context;
    const struct packed_part *parts = merger->store->parts.items;
    size_t count = merger->store->parts.length;
    if (number)
        return merge_range(&merger->ranges.items[number - 1]);
    TRY(unite_string_lists(parts, count, PACKED_KNOWN_TYPES, &merger->contents.known_types));
    return unite_string_lists(parts, count, PACKED_KNOWN_METHODS, &merger->contents.known_methods);
}

struct error *merge_packed(struct part_store *store, const struct selection *selection,
                           unsigned threads, struct buffer *out, struct merge_notes *notes)
{
    CLEANUP(merger_deinit) struct merger merger = {store, .contents.header = &merger.header};
    TRY(plan_ranges(&merger, selection, threads, notes));
    TRY(parallel_run(run_task, &merger, 1 + merger.ranges.length, threads));
    part_store_deinit(store); /* before the output needs the memory */
    FOR_EACH (range, merger.ranges)
        merge_notes_add(notes, &range->notes);
    TRY(buffer_status(&notes->differing_code));
    return packed_write(&merger.contents, out);
}
