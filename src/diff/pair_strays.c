/*
 * Pairs sites across methods. When code is extracted into a method, or inlined into its caller, a
 * call leaves one method and arrives in another. That is assumed only where it is plain: just one
 * site with its op left, and just one arrived.
 */
#include "diff/pair.h"

#include "diff/measure.h"
#include "diff/policy.h"

static int compare_ops(const struct subject *a, const struct subject *b)
{
    return strcmp(subject_site(a)->op, subject_site(b)->op);
}

static int compare_strays(const void *a_pointer, const void *b_pointer)
{
    const struct subject *a = a_pointer, *b = b_pointer;
    int order = compare_ops(a, b);
    return order ? order : COMPARE(a->sites[NEW] != NULL, b->sites[NEW] != NULL);
}

/* A cold mate would make a hot site too cold to judge, and so hide that it came or went. */
static bool is_warm(const struct diff *diff, const struct subject *stray, enum side side)
{
    double thresholds[THRESHOLD_COUNT];
    const struct profiling_info *info = stray->infos[side];
    policy_thresholds(diff->options.policy, info->name, thresholds);
    return (double)stray->sites[side]->count >=
           thresholds[MIN_SAMPLES] * (double)MAX_OF(info->runs, 1);
}

/* A call that now runs far more, or far less, is news that a pairing would hide. */
static bool run_alike(const struct diff *diff, const struct subject *same_op)
{
    return are_within_factor(
        (double)same_op[0].sites[OLD]->count / (double)diff->old_profile->header.runs,
        (double)same_op[1].sites[NEW]->count / (double)diff->new_profile->header.runs, 2);
}

static bool is_one_move(const struct diff *diff, const struct subject *same_op, size_t count)
{
    return count == 2 && same_op[0].sites[OLD] && same_op[1].sites[NEW] &&
           is_warm(diff, &same_op[0], OLD) && is_warm(diff, &same_op[1], NEW) &&
           run_alike(diff, same_op);
}

struct error *pair_strays(struct pairing *pairing, struct diff *diff, subject_list *pairs)
{
    CLEANUP(vector_release) VECTOR(struct method_pair) moves = {0};
    const subject_list *strays = &pairing->strays;
    pairs->length = 0;
    SORT(pairing->strays, compare_strays);
    for (size_t start = 0, end = 0; start < strays->length; start = end) {
        const struct subject *first = &strays->items[start];
        while (end < strays->length && !compare_ops(first, &strays->items[end]))
            end++;
        if (is_one_move(diff, first, end - start)) {
            struct method_pair move = {first[0].infos[OLD], first[1].infos[NEW]};
            struct subject pair = {{move.old_info, move.new_info},
                                   {first[0].sites[OLD], first[1].sites[NEW]},
                                   .moved = true};
            TRY_ALLOCATE(VECTOR_PUSH(&moves, move) && VECTOR_PUSH(pairs, pair));
            continue;
        }
        for (const struct subject *stray = first; stray < strays->items + end; stray++) {
            bool is_wanted = pairing->keeps_lone_sites || (stray->infos[OLD] && stray->infos[NEW]);
            TRY_ALLOCATE(!is_wanted || VECTOR_PUSH(pairs, *stray));
        }
    }
    TRY_ALLOCATE(ARENA_COPY_LIST(&diff->arena, &diff->moves, moves));
    return NULL;
}
