/*
 * Pairs sites across methods. When code is extracted into a method, or inlined into its caller, a
 * call leaves one method and arrives in another. That is assumed only where it is plain: as many
 * sites with its op arrived as left, and their types or their order tell which is which.
 */
#include "pair/pair.h"

struct stray {
    struct subject subject;
    enum side side;
    const char *op; /* respelled */
    uint64_t types; /* a hash of the receivers, or 0 when they are not compared */
    bool is_paired;
};

typedef SPAN(struct stray) stray_list;

struct mover {
    const struct pairing *pairing;
    subject_list *pairs;
    VECTOR(struct stray) strays;
    VECTOR(struct method_pair) moves;
};

static void mover_deinit(struct mover *mover)
{
    vector_release(&mover->strays);
    vector_release(&mover->moves);
}

static int compare_groups(const struct stray *a, const struct stray *b)
{
    int order = COMPARE(a->is_paired, b->is_paired);
    order = order ? order : strcmp(a->op, b->op);
    return order ? order : COMPARE(a->types, b->types);
}

static int compare_strays(const void *a_pointer, const void *b_pointer)
{
    const struct stray *a = a_pointer, *b = b_pointer;
    int order = compare_groups(a, b);
    order = order ? order : COMPARE(a->side, b->side);
    if (order)
        return order;
    const struct profiling_info *a_info = a->subject.infos[a->side],
                                *b_info = b->subject.infos[b->side];
    order = a_info == b_info ? 0 : profiling_info_compare(a_info, b_info);
    return order ? order : COMPARE(a->subject.sites[a->side], b->subject.sites[b->side]);
}

/*
 * Only warm sites are paired. A hot site paired with a cold one would be too cold to judge, which
 * would hide that it came or went.
 */
static bool is_warm(const struct policy *policy, const struct subject *stray, enum side side)
{
    double thresholds[THRESHOLD_COUNT];
    const struct profiling_info *info = stray->infos[side];
    policy_thresholds(policy, info->name, thresholds);
    return (double)stray->sites[side]->count >=
           thresholds[MIN_SAMPLES] * (double)MAX_OF(info->runs, 1);
}

/* A call that now runs far more, or far less, is news that a pairing would hide. */
static bool run_alike(const struct pairing *pairing, const struct subject *was,
                      const struct subject *now)
{
    return are_within_factor(
        (double)was->sites[OLD]->count / (double)pairing->profiles[OLD]->header.runs,
        (double)now->sites[NEW]->count / (double)pairing->profiles[NEW]->header.runs, 2);
}

/* Calls that saw other types can be told apart only by their order within one method. */
static struct error *pair_group(struct mover *mover, stray_list group, bool by_types)
{
    size_t half = group.length / 2;
    struct stray *olds = group.items, *news = olds + half;
    if (group.length % 2 || olds[half - 1].side != OLD || news->side != NEW)
        return NULL;
    if (!by_types && (olds->subject.infos[OLD] != olds[half - 1].subject.infos[OLD] ||
                      news->subject.infos[NEW] != news[half - 1].subject.infos[NEW]))
        return NULL;
    for (size_t i = 0; i < half; i++) {
        const struct subject *was = &olds[i].subject, *now = &news[i].subject;
        if (!run_alike(mover->pairing, was, now))
            continue;
        struct method_pair move = {was->infos[OLD], now->infos[NEW]};
        struct subject pair = {
            {move.old_info, move.new_info}, {was->sites[OLD], now->sites[NEW]}, .moved = true};
        TRY_ALLOCATE(VECTOR_PUSH(&mover->moves, move) && VECTOR_PUSH(mover->pairs, pair));
        olds[i].is_paired = news[i].is_paired = true;
    }
    return NULL;
}

static uint64_t hash_types(const struct site *site)
{
    uint64_t sum = site_other(site) > 0;
    FOR_EACH (row, site->rows)
        sum += row->name ? hash_bytes(row->name, strlen(row->name), 0) : 0;
    return sum;
}

static struct error *pair_groups(struct mover *mover, bool by_types)
{
    FOR_EACH (stray, mover->strays)
        stray->types = by_types ? hash_types(stray->subject.sites[stray->side]) : 0;
    SORT(mover->strays, compare_strays);
    struct stray *strays = mover->strays.items;
    size_t count = mover->strays.length;
    for (size_t start = 0, end = 0; start < count && !strays[start].is_paired; start = end) {
        while (end < count && !compare_groups(&strays[start], &strays[end]))
            end++;
        TRY(pair_group(mover, (stray_list){strays + start, end - start}, by_types));
    }
    return NULL;
}

struct error *pair_strays(struct pairing *pairing, const struct policy *policy, subject_list *pairs)
{
    CLEANUP(mover_deinit) struct mover mover = {.pairing = pairing, .pairs = pairs};
    pairs->length = 0;
    FOR_EACH (subject, pairing->strays) {
        struct stray stray = {*subject, subject->sites[NEW] ? NEW : OLD,
                              .op = subject_site(subject)->op};
        if (!is_warm(policy, subject, stray.side)) {
            TRY_ALLOCATE(VECTOR_PUSH(pairs, *subject));
            continue;
        }
        TRY(pairing_respell_op(pairing, &stray.op));
        TRY_ALLOCATE(VECTOR_PUSH(&mover.strays, stray));
    }
    TRY(pair_groups(&mover, true));
    TRY(pair_groups(&mover, false));
    FOR_EACH (stray, mover.strays)
        TRY_ALLOCATE(stray->is_paired || VECTOR_PUSH(pairs, stray->subject));
    TRY_ALLOCATE(ARENA_COPY_LIST(&pairing->arena, &pairing->moves, mover.moves));
    return NULL;
}
