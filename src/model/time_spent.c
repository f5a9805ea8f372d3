#include "model/time_spent.h"

void time_tally_deinit(struct time_tally *tally)
{
    name_table_deinit(&tally->names);
    vector_release(&tally->entries);
    arena_deinit(&tally->arena);
}

static struct error *intern(struct time_tally *tally, const char **name)
{
    if (*name)
        TRY_ALLOCATE(*name = name_table_intern(&tally->names, &tally->arena, *name, strlen(*name)));
    return NULL;
}

struct error *time_tally_put(struct time_tally *tally, struct tallied_time time)
{
    TRY(intern(tally, &time.method));
    TRY(intern(tally, &time.entry.name));
    TRY_ALLOCATE(VECTOR_PUSH(&tally->entries, time));
    return NULL;
}

static struct error *charge(struct time_tally *tally, const struct stack_frame *frame,
                            const char *key, const char *name, uint64_t count)
{
    const char *tag = strcmp(key, KEY_ARRAY_BYTES) ? SECTION_TIME : SECTION_ALLOCATED;
    return time_tally_put(
        tally, (struct tallied_time){frame ? frame->method : NULL,
                                     {tag, key, name, frame ? frame->line : WHOLE, count}});
}

/* A recursive method stands on the stack many times, and its time must count once. */
static bool is_outermost(sampled_stack stack, const struct stack_frame *frame)
{
    for (const struct stack_frame *outer = frame + 1; outer < stack.items + stack.length; outer++) {
        if (!strcmp(outer->method, frame->method))
            return false;
    }
    return true;
}

struct error *time_tally_add(struct time_tally *tally, sampled_stack stack, const char *key,
                             uint64_t microseconds)
{
    const struct stack_frame *callee = NULL;
    FOR_EACH (frame, stack) {
        if (!frame->is_included)
            continue;
        if (!callee)
            TRY(charge(tally, frame, key, frame > stack.items ? frame[-1].method : NULL,
                       microseconds));
        else if (is_outermost(stack, callee))
            TRY(charge(tally, frame, KEY_CALLEE, callee->method, microseconds));
        callee = frame;
    }
    return callee ? NULL : charge(tally, NULL, key, NULL, microseconds);
}

struct error *time_tally_add_bytes(struct time_tally *tally, sampled_stack stack, uint64_t bytes)
{
    FOR_EACH (frame, stack) {
        if (frame->is_included)
            return charge(tally, frame, KEY_ARRAY_BYTES,
                          frame > stack.items ? frame[-1].method : NULL, bytes);
    }
    return charge(tally, NULL, KEY_ARRAY_BYTES, NULL, bytes);
}

static int compare_methods(const void *a, const void *b)
{
    return compare_optional_names(((const struct tallied_time *)a)->method,
                                  ((const struct tallied_time *)b)->method);
}

struct error *time_tally_finish(struct time_tally *tally, const struct family *family,
                                struct profile *profile)
{
    const struct tallied_time *times = tally->entries.items;
    profile->header.family = family;
    profile->header.runs = 1;
    SORT(tally->entries, compare_methods);
    for (size_t start = 0, end = 0; start < tally->entries.length; start = end) {
        while (end < tally->entries.length && times[end].method == times[start].method)
            end++;
        struct profiling_info info = {.name = times[start].method, .runs = 1};
        TRY_ALLOCATE(info.sections.items =
                         arena_allocate(&tally->arena, end - start, sizeof *info.sections.items));
        for (size_t i = start; i < end; i++)
            info.sections.items[info.sections.length++] = times[i].entry;
        sections_fold(&info.sections);
        if (info.name)
            TRY_ALLOCATE(VECTOR_PUSH(&profile->methods, info));
        else
            profile->header.sections = info.sections;
    }
    arena_absorb(&profile->arena, &tally->arena);
    return NULL;
}
