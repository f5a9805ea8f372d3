#include "merge/walk.h"

#include "merge/strings.h"

/* More ranges than threads, so that a thread whose methods were small takes another. */
enum { RANGES_PER_THREAD = 4 };

static struct error *open_parts(struct walk_plan *plan, const struct packed_part *parts,
                                struct arena *arena, walk_range whole)
{
    name_list *strings = arena_allocate(arena, whole.length, sizeof *strings);
    plan->headers = arena_allocate(arena, whole.length, sizeof *plan->headers);
    TRY_ALLOCATE(strings && plan->headers);
    TRY(unite_string_tables(parts, whole.length, arena, &plan->table, strings));
    for (size_t i = 0; i < whole.length; i++) {
        struct walk_source *source = &whole.items[i];
        TRY(packed_reader_open(&source->reader, &parts[i].file, arena, &plan->headers[i]));
        source->reader.strings = strings[i];
        source->end = source->reader.count;
        source->weight = parts[i].weight;
    }
    return NULL;
}

static const struct packed_reader *longest_reader(walk_range whole)
{
    const struct walk_source *longest = whole.items;
    FOR_EACH (source, whole)
        longest = source->end > longest->end ? source : longest;
    return &longest->reader;
}

/* Ends `before` at the name, and starts `range` there. */
static struct error *cut_at(const char *name, walk_range before, walk_range *range,
                            struct arena *arena)
{
    TRY_ALLOCATE(ARENA_COPY_LIST(arena, range, before));
    for (size_t i = 0; i < before.length; i++) {
        TRY(packed_reader_seek(&range->items[i].reader, name));
        before.items[i].end = range->items[i].reader.next;
    }
    return NULL;
}

/* The ranges divide the blocks of the longest part evenly. */
struct error *walk_plan_make(struct walk_plan *plan, const struct packed_part *parts, size_t count,
                             unsigned threads, struct arena *arena)
{
    walk_range whole = {arena_allocate(arena, count, sizeof *whole.items), count};
    TRY_ALLOCATE(whole.items);
    TRY(open_parts(plan, parts, arena, whole));
    struct packed_reader longest = *longest_reader(whole);
    size_t blocks = packed_reader_blocks(&longest);
    size_t length = threads > 1 && blocks ? MIN_OF((size_t)threads * RANGES_PER_THREAD, blocks) : 1;
    walk_range *ranges = arena_allocate(arena, length, sizeof *ranges);
    TRY_ALLOCATE(plan->ranges.items = ranges);
    plan->ranges.length = length;
    ranges[0] = whole;
    const char *last_cut = NULL;
    for (size_t i = 1; i < length; i++) {
        struct packed_record first = {0};
        TRY(packed_reader_move_to_block(&longest, (size_t)((uint64_t)i * blocks / length)));
        TRY(packed_reader_take(&longest, &first));
        if (last_cut && first.name < last_cut)
            return packed_reader_out_of_order(&longest, &first);
        TRY(cut_at(last_cut = first.name, ranges[i - 1], &ranges[i], arena));
    }
    return NULL;
}

/* With many sources read in turn, the processor does not foresee where each goes on. */
static inline void prefetch_counters(const struct cursor *counters)
{
    enum { LINE_BYTES = 64, AHEAD_BYTES = 4 * LINE_BYTES };
    for (size_t at = 0; at < MIN_OF(cursor_left(counters), (size_t)AHEAD_BYTES); at += LINE_BYTES)
        __builtin_prefetch(counters->next + at);
}

static inline struct error *advance(struct walk_source *source, struct packed_record *head)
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

struct error *walk_start(struct walk *walk, walk_range range)
{
    *walk = (struct walk){.sources = range};
    TRY_ALLOCATE(walk->heads = memory_allocate(range.length, sizeof *walk->heads));
    for (size_t i = 0; i < range.length; i++)
        TRY(advance(&range.items[i], &walk->heads[i]));
    return NULL;
}

void walk_deinit(struct walk *walk)
{
    memory_free(walk->heads);
    vector_release(&walk->taken);
}

/* Names are compared by address; see unite_string_tables(). */
struct error *walk_next(struct walk *walk)
{
    size_t count = walk->sources.length;
    const char *least = NULL;
    for (const struct packed_record *head = walk->heads; head < walk->heads + count; head++) {
        if (head->name && (!least || head->name < least))
            least = head->name;
    }
    walk->taken.length = 0;
    walk->repeats = false;
    for (size_t i = 0; least && i < count; i++) {
        struct walk_source *source = &walk->sources.items[i];
        struct packed_record *head = &walk->heads[i];
        while (head->name == least) {
            TRY_ALLOCATE(VECTOR_PUSH(&walk->taken,
                                     (struct stored_part){&source->reader, *head, source->weight}));
            TRY(advance(source, head));
            walk->repeats |= head->name == least;
        }
    }
    return NULL;
}

static bool same_bytes(struct cursor a, struct cursor b)
{
    size_t length = cursor_left(&a);
    if (length != cursor_left(&b))
        return false;
    const char *ours = cursor_bytes(&a, length).start, *theirs = cursor_bytes(&b, length).start;
    return ours == theirs || !memcmp(ours, theirs, length);
}

static bool same_names(const struct stored_part *a, const struct stored_part *b)
{
    name_list a_strings = a->reader->strings, b_strings = b->reader->strings;
    struct cursor a_names = a->record.names, b_names = b->record.names;
    if (a_strings.items == b_strings.items)
        return same_bytes(a_names, b_names);
    bool same = cursor_left(&a_names) == cursor_left(&b_names);
    while (same && cursor_left(&a_names)) {
        uint64_t a_number = cursor_little_endian(&a_names, PACKED_NAME_BYTES),
                 b_number = cursor_little_endian(&b_names, PACKED_NAME_BYTES);
        same = a_number < a_strings.length && b_number < b_strings.length &&
               a_strings.items[a_number] == b_strings.items[b_number];
    }
    return same;
}

bool parts_are_twins(const struct stored_part *parts, size_t count)
{
    for (size_t i = 1; i < count; i++) {
        if (!same_bytes(parts->record.shape, parts[i].record.shape) ||
            !same_names(parts, &parts[i]))
            return false;
    }
    return true;
}
