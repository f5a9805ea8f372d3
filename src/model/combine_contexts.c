/* Adding up counts by calling context. */
#include "model/combine_parts.h"

#include <string.h>

/* JVMCI's bci for "unknown": the target of each further case that shares a successor. */
enum { TARGET_UNKNOWN = -5 };

struct weighted_context {
    const struct context *context;
    uint64_t weight;
};

typedef SPAN(struct weighted_context) weighted_contexts;

/* An entry, and how many like it came before it in its own context. */
struct ranked_entry {
    struct context_entry entry;
    size_t repeat;
};

static int compare_entries(const struct context_entry *a, const struct context_entry *b)
{
    if (a->type && b->type)
        return strcmp(a->type, b->type);
    int order = COMPARE(a->successor, b->successor);
    if (!order)
        order = COMPARE(a->target == TARGET_UNKNOWN, b->target == TARGET_UNKNOWN);
    return order ? order : COMPARE(a->target, b->target);
}

static int compare_ranked(const void *a_pointer, const void *b_pointer)
{
    const struct ranked_entry *a = a_pointer, *b = b_pointer;
    int order = compare_entries(&a->entry, &b->entry);
    return order ? order : COMPARE(a->repeat, b->repeat);
}

static bool entries_line_up(weighted_contexts group)
{
    const struct context *first = group.items[0].context;
    FOR_EACH (part, group) {
        if (part->context->entries.length != first->entries.length)
            return false;
        for (size_t i = 0; i < first->entries.length; i++) {
            if (compare_entries(&first->entries.items[i], &part->context->entries.items[i]))
                return false;
        }
    }
    return true;
}

static struct error *add_by_position(struct combiner *combiner, weighted_contexts group,
                                     struct context *sum)
{
    TRY_ALLOCATE(ARENA_COPY_LIST(combiner->arena, &sum->entries, group.items[0].context->entries));
    for (size_t i = 0; i < sum->entries.length; i++) {
        sum->entries.items[i].count = 0;
        FOR_EACH (part, group)
            add_weighted(&sum->entries.items[i].count, part->context->entries.items[i].count,
                         part->weight, combiner->notes);
    }
    return NULL;
}

/* The union of the entries, sorted. An arm that repeats within a context still repeats. */
static struct error *add_by_key(struct combiner *combiner, weighted_contexts group,
                                struct context *sum)
{
    CLEANUP(vector_release) VECTOR(struct ranked_entry) all = {0};
    FOR_EACH (part, group) {
        size_t first = all.length;
        FOR_EACH (entry, part->context->entries) {
            struct ranked_entry ranked = {*entry, all.length};
            ranked.entry.count = 0;
            add_weighted(&ranked.entry.count, entry->count, part->weight, combiner->notes);
            TRY_ALLOCATE(VECTOR_PUSH(&all, ranked));
        }
        if (all.length > first)
            sort_items(all.items + first, all.length - first, sizeof *all.items, compare_ranked);
        for (size_t i = first; i < all.length; i++) {
            struct ranked_entry *ranked = &all.items[i];
            bool repeats = i > first && !ranked->entry.type &&
                           !compare_entries(&ranked[-1].entry, &ranked->entry);
            ranked->repeat = repeats ? ranked[-1].repeat + 1 : 0;
        }
    }
    SORT(all, compare_ranked);
    struct context_entry *entries = arena_allocate(combiner->arena, all.length, sizeof *entries);
    TRY_ALLOCATE(entries);
    size_t length = 0;
    FOR_EACH (ranked, all) {
        if (length && !compare_ranked(ranked - 1, ranked))
            add_weighted(&entries[length - 1].count, ranked->entry.count, 1, combiner->notes);
        else
            entries[length++] = ranked->entry;
    }
    sum->entries.items = entries;
    sum->entries.length = length;
    return NULL;
}

static int compare_weighted(const void *a, const void *b)
{
    return context_compare(((const struct weighted_context *)a)->context,
                           ((const struct weighted_context *)b)->context);
}

struct error *combine_contexts(struct combiner *combiner, const struct weighted_info *parts,
                               size_t count, context_list *result)
{
    CLEANUP(vector_release) VECTOR(struct weighted_context) all = {0};
    for (size_t i = 0; i < count; i++) {
        FOR_EACH (context, parts[i].info->contexts)
            TRY_ALLOCATE(VECTOR_PUSH(&all, (struct weighted_context){context, parts[i].weight}));
    }
    if (!all.length)
        return NULL;
    SORT(all, compare_weighted);
    context_list sums = {arena_allocate(combiner->arena, all.length, sizeof *sums.items), 0};
    TRY_ALLOCATE(sums.items);
    for (size_t start = 0, end = 0; start < all.length; start = end) {
        while (end < all.length && !compare_weighted(&all.items[start], &all.items[end]))
            end++;
        weighted_contexts group = {&all.items[start], end - start};
        struct context *sum = &sums.items[sums.length++];
        *sum = *all.items[start].context;
        TRY_ALLOCATE(ARENA_COPY_LIST(combiner->arena, &sum->callers, sum->callers));
        bool typed = sum->kind == CONTEXT_RECEIVERS || sum->kind == CONTEXT_INSTANCEOF;
        bool by_position = !typed && entries_line_up(group);
        if (!typed && !by_position)
            *combiner->notes |= COMBINE_CODE_DIFFERS;
        TRY((by_position ? add_by_position : add_by_key)(combiner, group, sum));
    }
    *result = sums;
    return NULL;
}

struct error *combine_equal_contexts(struct arena *arena, context_list *contexts, unsigned *notes)
{
    CLEANUP(combiner_deinit) struct combiner combiner = {.arena = arena};
    combiner.notes = notes;
    struct profiling_info holder = {.contexts = *contexts};
    return combine_contexts(&combiner, &(struct weighted_info){&holder, 1}, 1, contexts);
}
