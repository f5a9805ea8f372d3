#include "diff/bless.h"

#include "diff/judge.h"

static int compare_insertions(const void *a, const void *b)
{
    return profiling_info_compare(((const struct method_pair *)a)->new_info,
                                  ((const struct method_pair *)b)->new_info);
}

/* Which records a bless rewrites: a flag for each of OLD, and then for each of NEW. */
struct marks {
    const struct diff *diff;
    bool *flags;
};

static bool *flag_of(struct marks marks, enum side side, const struct profiling_info *info)
{
    const struct profile *old_profile = marks.diff->old_profile;
    if (side == OLD)
        return &marks.flags[info - old_profile->methods.items];
    return &marks.flags[old_profile->methods.length +
                        (size_t)(info - marks.diff->new_profile->methods.items)];
}

static bool is_marked(struct marks marks, struct method_pair pair)
{
    return (pair.old_info && *flag_of(marks, OLD, pair.old_info)) ||
           (pair.new_info && *flag_of(marks, NEW, pair.new_info));
}

static void mark_if(struct marks marks, struct method_pair pair, bool wanted)
{
    if (wanted && pair.old_info)
        *flag_of(marks, OLD, pair.old_info) = true;
    if (wanted && pair.new_info)
        *flag_of(marks, NEW, pair.new_info) = true;
}

static void mark_changed_methods(struct marks marks)
{
    FOR_EACH (change, marks.diff->changes)
        mark_if(marks, (struct method_pair){change->old_info, change->new_info},
                change->severity != SEVERITY_NOTE || (change->cause && change->own_impact != 0));
    FOR_EACH (pair, marks.diff->pairs)
        mark_if(marks, *pair, is_marked(marks, *pair));
    /* Rewriting only one end of a site's move would leave it in the baseline twice, or not at all.
     */
    FOR_EACH (move, marks.diff->moves)
        mark_if(marks, *move, is_marked(marks, *move));
}

struct error *bless_edits(const struct diff *diff, block_edits *edits)
{
    const struct profiling_info *olds = diff->old_profile->methods.items;
    size_t old_count = diff->old_profile->methods.length, inserted = 0;
    CLEANUP(memory_release)
    bool *changed = memory_allocate(old_count + diff->new_profile->methods.length, sizeof *changed);
    CLEANUP(memory_release) struct method_pair *by_old = memory_allocate(old_count, sizeof *by_old);
    CLEANUP(vector_release) block_edits insertions = {0};
    TRY_ALLOCATE(changed && by_old);
    struct marks marks = {diff, changed};
    mark_changed_methods(marks);
    FOR_EACH (pair, diff->pairs) {
        bool is_changed = is_marked(marks, *pair);
        if (pair->old_info)
            by_old[pair->old_info - olds] =
                (struct method_pair){pair->old_info, is_changed ? pair->new_info : pair->old_info};
        else if (is_changed)
            TRY_ALLOCATE(VECTOR_PUSH(&insertions, *pair));
    }
    SORT(insertions, compare_insertions);
    for (size_t i = 0; i <= old_count; i++) {
        while (inserted < insertions.length &&
               (i == old_count ||
                profiling_info_compare(insertions.items[inserted].new_info, &olds[i]) < 0))
            TRY_ALLOCATE(VECTOR_PUSH(edits, insertions.items[inserted++]));
        TRY_ALLOCATE(i == old_count || VECTOR_PUSH(edits, by_old[i]));
    }
    return NULL;
}

/* Blocks of two recordings can stand in one file only if their counts and names mean the same. */
static bool can_mix(const struct diff *diff)
{
    const struct profile_header *old_header = &diff->old_profile->header,
                                *new_header = &diff->new_profile->header;
    FOR_EACH (pair, diff->pairs) {
        if (pair->old_info && pair->new_info &&
            strcmp(pair->old_info->name, pair->new_info->name) != 0)
            return false;
    }
    return old_header->family->judge->blesses_in_part &&
           names_equal(old_header->producer.records, new_header->producer.records) &&
           old_header->runs == new_header->runs &&
           old_header->producer.mode == new_header->producer.mode &&
           old_header->producer.type_width == new_header->producer.type_width;
}

struct error *bless_profile(const struct diff *diff, struct profile *blessed)
{
    CLEANUP(vector_release) block_edits edits = {0};
    CLEANUP(diff_deinit) struct diff check = {0};
    blessed->header = diff->new_profile->header;
    if (can_mix(diff)) {
        TRY(bless_edits(diff, &edits));
        FOR_EACH (edit, edits)
            TRY_ALLOCATE(!edit->new_info || VECTOR_PUSH(&blessed->methods, *edit->new_info));
        TRY(diff_profiles(blessed, diff->new_profile, &diff->options, &check));
        if (!check.failed && !check.has_gain)
            return NULL;
    }
    blessed->methods.length = 0;
    FOR_EACH (info, diff->new_profile->methods)
        TRY_ALLOCATE(VECTOR_PUSH(&blessed->methods, *info));
    return NULL;
}
