/* Pairs the sites of a method whose code was edited, so that their indexes no longer agree. */
#include "pair/pair.h"

/* The best alignment is found for this many sites of each side at a time. */
enum { WINDOW = 256 };

/* Structure outweighs behaviour, so that a site which really changed still finds its old self. */
enum { SAME_OP = 12, RELATED_OP = 2, SAME_GAP = 2, SAME_RATE = 3, SAME_BEHAVIOUR = 3 };

struct entry {
    const struct site *site;
    uint32_t key;
    int64_t gap_before, gap_after; /* bytes to the neighbouring sites */
    double rate;                   /* executions per invocation */
    struct entry *mate;
};

typedef SPAN(struct entry) entry_list;

static void describe_sites(const struct pairing_rules *rules, const struct profiling_info *info,
                           struct entry *entries)
{
    double calls = (double)MAX_OF(info->invocations, MAX_OF(info->runs, 1));
    for (size_t i = 0; i < info->sites.length; i++) {
        const struct site *site = &info->sites.items[i];
        int64_t next = i + 1 < info->sites.length ? site[1].index : (int64_t)info->code_size;
        entries[i] = (struct entry){site,
                                    rules->site_key(site),
                                    (int64_t)site->index - (i ? site[-1].index : 0),
                                    next - site->index,
                                    (double)site->count / calls,
                                    NULL};
    }
}

static bool behave_alike(const struct pairing_rules *rules, const struct site *a,
                         const struct site *b)
{
    if (!rules->sites_are_opposite || !rules->sites_are_opposite(a, b))
        return sites_behave_alike(a, b);
    struct site negated = negated_branch(a);
    return sites_behave_alike(&negated, b);
}

static int32_t pair_score(const struct pairing_rules *rules, const struct entry *a,
                          const struct entry *b)
{
    bool same_rate = are_within_factor(a->rate, b->rate, 1.25);
    if (a->key != b->key && !(same_rate && rules->sites_are_related(a->site, b->site)))
        return 0;
    return (a->key == b->key ? SAME_OP : RELATED_OP) + (a->gap_before == b->gap_before) * SAME_GAP +
           (a->gap_after == b->gap_after) * SAME_GAP + same_rate * SAME_RATE +
           behave_alike(rules, a->site, b->site) * SAME_BEHAVIOUR;
}

static void mate(struct entry *a, struct entry *b)
{
    a->mate = b;
    b->mate = a;
}

static void drop_first(entry_list *list, size_t count)
{
    list->items += count;
    list->length -= count;
}

/*
 * Finds the best alignment of a window of each list, and moves the lists on. Only the first half is
 * kept, since sites near the end may have their mates beyond the window.
 */
static void align_window(const struct pairing_rules *rules, entry_list *a, entry_list *b,
                         int32_t *best)
{
    size_t rows = MIN_OF(a->length, WINDOW), columns = MIN_OF(b->length, WINDOW),
           stride = columns + 1;
    bool is_last = rows == a->length && columns == b->length;
    for (size_t i = rows + 1; i--;) {
        for (size_t j = stride; j--;) {
            int32_t *cell = &best[i * stride + j];
            *cell = 0;
            if (i == rows || j == columns)
                continue;
            int32_t score = pair_score(rules, &a->items[i], &b->items[j]);
            *cell = MAX_OF(MAX_OF(cell[1], cell[stride]), cell[stride + 1] + score);
        }
    }
    size_t i = 0, j = 0;
    while (i < rows && j < columns && (is_last || (i < WINDOW / 2 && j < WINDOW / 2))) {
        const int32_t *cell = &best[i * stride + j];
        int32_t score = pair_score(rules, &a->items[i], &b->items[j]);
        if (score && *cell == cell[stride + 1] + score)
            mate(&a->items[i++], &b->items[j++]);
        else if (*cell == cell[stride] && (*cell != cell[1] || a->length - i >= b->length - j))
            i++;
        else
            j++;
    }
    drop_first(a, i);
    drop_first(b, j);
}

static bool are_same_in_place(const struct entry *a, const struct entry *b)
{
    return a->key == b->key && a->gap_before == b->gap_before && a->gap_after == b->gap_after &&
           sites_behave_alike(a->site, b->site);
}

/* In a long method the unchanged ends are paired first, so an edit may exceed a window. */
static struct error *align_in_order(const struct pairing_rules *rules, entry_list a, entry_list b)
{
    CLEANUP(memory_release)
    int32_t *best = memory_resize(
        NULL, (MIN_OF(a.length, WINDOW) + 1) * (MIN_OF(b.length, WINDOW) + 1), sizeof *best);
    TRY_ALLOCATE(best);
    while (a.length && b.length) {
        bool is_long = a.length > WINDOW || b.length > WINDOW;
        if (is_long && are_same_in_place(&a.items[a.length - 1], &b.items[b.length - 1])) {
            mate(&a.items[--a.length], &b.items[--b.length]);
        } else if (is_long && are_same_in_place(a.items, b.items)) {
            mate(a.items, b.items);
            drop_first(&a, 1);
            drop_first(&b, 1);
        } else {
            align_window(rules, &a, &b, best);
        }
    }
    return NULL;
}

static int compare_keys(const void *a_pointer, const void *b_pointer)
{
    const struct entry *const *a = a_pointer, *const *b = b_pointer;
    return (*a)->key != (*b)->key ? COMPARE((*a)->key, (*b)->key) : COMPARE(*a, *b);
}

/* Swapped statements defeat an alignment in order. Pairs a key that is left once on each side. */
static struct error *pair_reordered(const struct pairing_rules *rules, entry_list all,
                                    const struct entry *first_new)
{
    CLEANUP(vector_release) VECTOR(struct entry *) left = {0};
    FOR_EACH (entry, all)
        TRY_ALLOCATE(entry->mate || !rules->site_is_distinctive(entry->site) ||
                     VECTOR_PUSH(&left, entry));
    SORT(left, compare_keys);
    for (size_t start = 0, end = 0; start < left.length; start = end) {
        while (end < left.length && left.items[end]->key == left.items[start]->key)
            end++;
        if (end - start == 2 && left.items[start] < first_new && left.items[start + 1] >= first_new)
            mate(left.items[start], left.items[start + 1]);
    }
    return NULL;
}

struct error *pair_edited_sites(const struct pairing_rules *rules,
                                const struct method_pair *methods, subject_list *pairs)
{
    size_t old_count = methods->old_info->sites.length, new_count = methods->new_info->sites.length;
    CLEANUP(memory_release)
    struct entry *entries = memory_allocate(old_count + new_count, sizeof *entries);
    TRY_ALLOCATE(entries);
    entry_list all = {entries, old_count + new_count};
    struct entry *first_new = entries + old_count;
    describe_sites(rules, methods->old_info, entries);
    describe_sites(rules, methods->new_info, first_new);
    TRY(align_in_order(rules, (entry_list){entries, old_count},
                       (entry_list){first_new, new_count}));
    TRY(pair_reordered(rules, all, first_new));
    FOR_EACH (entry, all) {
        enum side side = entry >= first_new ? NEW : OLD;
        struct subject pair = subject_of_methods(methods);
        pair.sites[side] = entry->site;
        pair.sites[!side] = entry->mate ? entry->mate->site : NULL;
        TRY_ALLOCATE((side == OLD && entry->mate) || VECTOR_PUSH(pairs, pair));
    }
    return NULL;
}
