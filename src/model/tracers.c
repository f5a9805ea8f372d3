#include "model/tracers.h"

#include "model/cost.h"

/*
 * The limit holds for callbacks and for uninlined callees, each. Following one up through its
 * callers takes as long as following one kind of cost.
 */
enum { MOST_TRACERS = 16, LEAST_CALLS = 1000 };

bool names_uninlined_callee(const struct family *family, const struct section_entry *entry)
{
    bool is_cost = !strcmp(entry->tag, SECTION_COST) || !strcmp(entry->tag, SECTION_OUTSIDE);
    const struct cost_weight *weight =
        entry->name && is_cost ? cost_weight_of(family, entry->key) : NULL;
    return weight && weight->part == COST_INLINING;
}

static int compare_names(const void *a_pointer, const void *b_pointer)
{
    const struct tracer *a = a_pointer, *b = b_pointer;
    int order = strcmp(a->name, b->name);
    return order ? order : compare_optional_names(a->key, b->key);
}

static int compare_busiest_first(const void *a_pointer, const void *b_pointer)
{
    const struct tracer *a = a_pointer, *b = b_pointer;
    return a->calls != b->calls ? COMPARE(b->calls, a->calls) : compare_names(a, b);
}

static struct error *add_busiest(tracer_vector *candidates, tracer_vector *tracers)
{
    size_t count = 0;
    SORT(*candidates, compare_names);
    FOR_EACH (candidate, *candidates) {
        if (count && !compare_names(&candidates->items[count - 1], candidate))
            candidates->items[count - 1].calls += candidate->calls;
        else
            candidates->items[count++] = *candidate;
    }
    candidates->length = count;
    SORT(*candidates, compare_busiest_first);
    candidates->length = MIN_OF(count, MOST_TRACERS);
    FOR_EACH (candidate, *candidates)
        TRY_ALLOCATE(candidate->calls < LEAST_CALLS || VECTOR_PUSH(tracers, *candidate));
    return NULL;
}

static bool is_left_out_caller(const struct section_entry *entry, const bool *is_kept,
                               const struct name_table *records)
{
    const struct name_entry *caller =
        entry->name && !strcmp(entry->tag, SECTION_CALLERS)
            ? name_table_find(records, entry->name, strlen(entry->name))
            : NULL;
    return caller && !is_kept[caller->number - 1];
}

struct error *choose_tracers(const struct profile *profile, const bool *is_kept,
                             const struct name_table *records, tracer_vector *tracers)
{
    CLEANUP(vector_release) tracer_vector callees = {0};
    CLEANUP(vector_release) tracer_vector callbacks = {0};
    for (size_t i = 0; i < profile->methods.length; i++) {
        const struct profiling_info *info = &profile->methods.items[i];
        FOR_EACH (entry, info->sections) {
            double calls = (double)entry->count;
            if (!is_kept[i] && names_uninlined_callee(profile->header.family, entry))
                TRY_ALLOCATE(
                    VECTOR_PUSH(&callees, (struct tracer){entry->key, entry->name, calls}));
            else if (is_kept[i] && is_left_out_caller(entry, is_kept, records))
                TRY_ALLOCATE(VECTOR_PUSH(&callbacks, (struct tracer){NULL, info->name, calls}));
        }
    }
    TRY(add_busiest(&callees, tracers));
    return add_busiest(&callbacks, tracers);
}
