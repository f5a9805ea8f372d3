#include "merge/stream.h"

#include "model/combine.h"
#include "packed/reader.h"
#include "packed/writer.h"

struct stream {
    struct packed_reader reader;
    uint64_t weight;
    struct profiling_info info;
    bool ended;
    struct arena arenas[2]; /* in turn, so that a record can be compared with the one before */
};

struct merger {
    struct arena arena, scratch;
    SPAN(struct stream) streams;
    SPAN(struct stream *) heap; /* those with a record, the least first */
    struct stream **taken;
    struct weighted_info *group;
    struct packed_writer writer;
};

static void merger_deinit(struct merger *merger)
{
    FOR_EACH (stream, merger->streams) {
        arena_deinit(&stream->arenas[0]);
        arena_deinit(&stream->arenas[1]);
    }
    packed_writer_deinit(&merger->writer);
    arena_deinit(&merger->scratch);
    arena_deinit(&merger->arena);
}

static bool precedes(const struct stream *a, const struct stream *b)
{
    return strcmp(a->info.name, b->info.name) < 0;
}

static void heap_push(struct merger *merger, struct stream *stream)
{
    struct stream **heap = merger->heap.items;
    size_t at = merger->heap.length++;
    for (; at && precedes(stream, heap[(at - 1) / 2]); at = (at - 1) / 2)
        heap[at] = heap[(at - 1) / 2];
    heap[at] = stream;
}

static struct stream *heap_pop(struct merger *merger)
{
    struct stream **heap = merger->heap.items, *least = heap[0],
                  *moved = heap[--merger->heap.length];
    size_t at = 0;
    for (size_t child = 1; child < merger->heap.length; at = child, child = 2 * at + 1) {
        child += child + 1 < merger->heap.length && precedes(heap[child + 1], heap[child]);
        if (!precedes(heap[child], moved))
            break;
        heap[at] = heap[child];
    }
    heap[at] = moved;
    return least;
}

static struct error *advance(struct stream *stream)
{
    struct profiling_info previous = stream->info;
    struct arena *arena = &stream->arenas[stream->reader.records_left & 1];
    stream->ended = !stream->reader.records_left;
    if (stream->ended)
        return NULL;
    arena_reset(arena);
    return packed_reader_next(&stream->reader, arena, previous.name ? &previous : NULL,
                              &stream->info);
}

/* Whether the taken streams hold the next record between them, as runs of one program mostly do. */
static bool are_in_step(const struct merger *merger, size_t count)
{
    struct stream *const *taken = merger->taken;
    for (size_t i = 0; i < count; i++) {
        if (taken[i]->ended || (i && profiling_info_compare(&taken[0]->info, &taken[i]->info)))
            return false;
    }
    return !merger->heap.length || precedes(taken[0], merger->heap.items[0]);
}

/*
 * Takes the streams that hold the least record. The heap goes by name, which is cheap to compare.
 */
static size_t take_least(struct merger *merger, size_t advanced)
{
    if (are_in_step(merger, advanced))
        return advanced;
    for (size_t i = 0; i < advanced; i++) {
        if (!merger->taken[i]->ended)
            heap_push(merger, merger->taken[i]);
    }
    if (!merger->heap.length)
        return 0;
    size_t named = 0, least = 0;
    struct stream **taken = merger->taken;
    do {
        struct stream *stream = heap_pop(merger);
        int order = named ? profiling_info_compare(&stream->info, &taken[0]->info) : 0;
        if (order < 0)
            least = 0;
        taken[named++] = stream;
        if (order <= 0) {
            taken[named - 1] = taken[least];
            taken[least++] = stream;
        }
    } while (merger->heap.length && !precedes(taken[0], merger->heap.items[0]));
    while (named > least)
        heap_push(merger, taken[--named]);
    return least;
}

static struct error *write_sum(struct merger *merger, const struct profile_header *header,
                               size_t count, struct profiling_info *last, struct merge_notes *notes)
{
    struct profiling_info sum;
    unsigned bits = 0;
    for (size_t i = 0; i < count; i++)
        merger->group[i] =
            (struct weighted_info){&merger->taken[i]->info, merger->taken[i]->weight};
    arena_reset(&merger->scratch);
    TRY(combine_infos(&merger->scratch, header, merger->group, count, &sum, &bits));
    bool repeats =
        last->name && last->occurrence == sum.occurrence && !strcmp(last->name, sum.name);
    if ((repeats || bits & COMBINE_CODE_DIFFERS) &&
        !(header->family->name_is_generated && header->family->name_is_generated(sum.name)))
        put_bytes(&notes->differing_code, sum.name, strlen(sum.name) + 1);
    notes->bits |= bits;
    packed_writer_add(&merger->writer, &sum);
    *last = (struct profiling_info){.name = sum.name, .occurrence = sum.occurrence};
    return NULL;
}

struct error *merge_packed(const struct packed_part *parts, size_t count,
                           const struct selection *selection, struct buffer *out,
                           struct merge_notes *notes)
{
    CLEANUP(merger_deinit) struct merger merger = {0};
    struct arena *arena = &merger.arena;
    struct profile_header header = {0};
    TRY_ALLOCATE((merger.streams.items = arena_allocate(arena, count, sizeof(struct stream))) &&
                 (merger.heap.items = arena_allocate(arena, count, sizeof(struct stream *))) &&
                 (merger.taken = arena_allocate(arena, count, sizeof(struct stream *))) &&
                 (merger.group = arena_allocate(arena, count, sizeof *merger.group)));
    for (const struct packed_part *part = parts; part < parts + count; part++) {
        struct stream *stream = &merger.streams.items[merger.streams.length++];
        struct slice bytes = {part->bytes.data, part->bytes.data + part->bytes.length};
        stream->weight = part->weight;
        TRY(packed_reader_open(&stream->reader, part->name, bytes, arena));
        TRY(combine_headers(arena, &header, &stream->reader.header, part->weight, &notes->bits));
        TRY(advance(stream));
        merger.taken[part - parts] = stream;
    }
    struct profiling_info last = {0};
    merger.writer.family = header.family;
    for (size_t taken = count; (taken = take_least(&merger, taken));) {
        if (selection_matches(selection, merger.taken[0]->info.name))
            TRY(write_sum(&merger, &header, taken, &last, notes));
        for (size_t i = 0; i < taken; i++)
            TRY(advance(merger.taken[i]));
    }
    TRY(buffer_status(&notes->differing_code));
    return packed_writer_finish(&merger.writer, &header, out);
}
