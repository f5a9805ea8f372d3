#include "merge/stream.h"

#include "base/parallel.h"
#include "merge/range.h"
#include "merge/strings.h"
#include "model/combine.h"
#include "packed/writer.h"

/* More ranges than threads, so that a thread whose methods were small takes another. */
enum { RANGES_PER_THREAD = 4 };

struct merger {
    const struct part_store *store;
    struct arena arena;
    struct profile_header header;
    struct packed_reader *readers; /* by part, each at its first record */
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

static struct error *open_parts(struct merger *merger, struct merge_notes *notes)
{
    struct arena *arena = &merger->arena;
    const struct packed_part *parts = merger->store->parts.items;
    size_t count = merger->store->parts.length;
    struct profile_header *headers = arena_allocate(arena, count, sizeof *headers);
    name_list *strings = arena_allocate(arena, count, sizeof *strings);
    merger->readers = arena_allocate(arena, count, sizeof *merger->readers);
    TRY_ALLOCATE(headers && strings && merger->readers);
    TRY(unite_string_tables(parts, count, arena, &merger->contents.table, strings));
    for (size_t i = 0; i < count; i++) {
        TRY(packed_reader_open(&merger->readers[i], &parts[i].file, arena, &headers[i]));
        TRY(combine_headers(arena, &merger->header, &headers[i], parts[i].weight, &notes->bits));
        merger->readers[i].strings = strings[i];
    }
    return NULL;
}

static const struct packed_reader *longest_reader(const struct merger *merger)
{
    const struct packed_reader *longest = merger->readers;
    for (size_t i = 1; i < merger->store->parts.length; i++)
        longest = merger->readers[i].count > longest->count ? &merger->readers[i] : longest;
    return longest;
}

/* Starts `range` at `first_name`, or at the very start without one, and ends the one before. */
static struct error *cut_range(struct merger *merger, struct merge_range *range,
                               const char *first_name)
{
    size_t count = merger->store->parts.length;
    TRY_ALLOCATE(range->sources.items =
                     arena_allocate(&merger->arena, count, sizeof *range->sources.items));
    range->sources.length = count;
    for (size_t i = 0; i < count; i++) {
        struct range_source *source = &range->sources.items[i];
        *source = (struct range_source){merger->readers[i], merger->readers[i].count,
                                        merger->store->parts.items[i].weight};
        if (!first_name)
            continue;
        TRY(packed_reader_seek(&source->reader, first_name));
        range[-1].sources.items[i].end = source->reader.next;
    }
    return NULL;
}

/*
 * A buffer that starts at its likely size gets huge pages, and one that grows takes a fault for
 * each small page. A sum's counters are wider than a run's, and come with spreads.
 */
static bool reserve_output(struct record_writer *writer, const struct packed_reader *longest,
                           size_t ranges)
{
    return buffer_reserve(&writer->shapes, cursor_left(&longest->shapes) / ranges) &&
           buffer_reserve(&writer->counters, cursor_left(&longest->counters) / ranges * 2);
}

/* The ranges divide the blocks of the longest part evenly. */
static struct error *plan_ranges(struct merger *merger, const struct selection *selection,
                                 unsigned threads)
{
    const struct packed_reader *longest = longest_reader(merger);
    size_t blocks = packed_reader_blocks(longest);
    size_t count = threads > 1 && blocks ? MIN_OF((size_t)threads * RANGES_PER_THREAD, blocks) : 1;
    struct record_writer *writers = arena_allocate(&merger->arena, count, sizeof *writers);
    struct merge_range *ranges = arena_allocate(&merger->arena, count, sizeof *ranges);
    TRY_ALLOCATE(writers && ranges);
    merger->ranges.items = ranges;
    merger->contents.records.items = writers;
    const char *last_cut = NULL;
    for (size_t i = 0; i < count; i++) {
        struct packed_reader reader = *longest;
        struct packed_record first = {0};
        if (i) {
            TRY(packed_reader_move_to_block(&reader, (size_t)((uint64_t)i * blocks / count)));
            TRY(packed_reader_take(&reader, &first));
        }
        if (last_cut && first.name < last_cut)
            return packed_reader_out_of_order(&reader, &first);
        ranges[i] = (struct merge_range){&merger->header, selection, .out = &writers[i]};
        merger->contents.records.length = merger->ranges.length = i + 1;
        TRY_ALLOCATE(reserve_output(&writers[i], longest, count));
        TRY(cut_range(merger, &ranges[i], last_cut = first.name));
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
    TRY(open_parts(&merger, notes));
    TRY(plan_ranges(&merger, selection, threads));
    TRY(parallel_run(run_task, &merger, 1 + merger.ranges.length, threads));
    part_store_deinit(store); /* before the output needs the memory */
    FOR_EACH (range, merger.ranges)
        merge_notes_add(notes, &range->notes);
    TRY(buffer_status(&notes->differing_code));
    return packed_write(&merger.contents, out);
}
