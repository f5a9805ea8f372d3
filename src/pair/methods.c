/*
 * Pairs methods by name. Where one name has several records, or a compiler may have renumbered it,
 * the records that could be one method form a group, and are paired by the likeness of their code.
 */
#include "pair/pair.h"

/* Beyond this many possible pairs in a group, it is first split by one of the keys below. */
enum { MOST_CANDIDATES = 100000 };

enum split { BY_CODE_AND_COUNTS, BY_CODE, BY_NOTHING, BY_NAME, SPLIT_COUNT };

/* What each likeness adds to the score of a possible pair. */
enum {
    FOLLOWS_RENAME = 40,
    SAME_HASH = 8,
    SAME_LISTING = 8,
    SAME_BEHAVIOUR = 3,
    SAME_WORK = 2,
    SAME_NAME = 1
};

struct member {
    const char *group; /* the name without serial numbers */
    const struct profiling_info *info;
    uint64_t key; /* while a large group is split */
    bool is_new, paired;
    bool is_derived; /* its name is made from another method's */
};

typedef SPAN(struct member) member_list;
typedef VECTOR(struct member) member_vector;

struct candidate {
    struct member *old_member, *new_member;
    int score;
};

struct rename {
    const char *name;
    int score;
};

void pairing_deinit(struct pairing *pairing)
{
    vector_release(&pairing->pairs);
    vector_release(&pairing->strays);
    name_table_deinit(&pairing->renames);
    name_table_deinit(&pairing->operand_renames);
    arena_deinit(&pairing->arena);
}

const char *pairing_new_name(const struct pairing *pairing, struct slice old_name)
{
    const struct name_entry *entry =
        name_table_find(&pairing->renames, old_name.start, slice_length(old_name));
    return entry ? ((const struct rename *)entry->pointer)->name : NULL;
}

struct error *pairing_note_rename(struct pairing *pairing, const char *old_name,
                                  const char *new_name, int score)
{
    TRY_ALLOCATE(old_name && new_name);
    struct name_entry *entry = name_table_add(&pairing->renames, NULL, old_name, strlen(old_name));
    TRY_ALLOCATE(entry);
    const struct rename *known = entry->pointer;
    if (!known || known->score < score)
        TRY_ALLOCATE(entry->pointer = arena_copy(&pairing->arena, &(struct rename){new_name, score},
                                                 1, sizeof *known));
    return NULL;
}

static struct error *add_pair(struct pairing *pairing, struct candidate pair)
{
    const struct naming *naming = pairing->rules->naming;
    const struct profiling_info *old_info = pair.old_member->info,
                                *new_info = pair.new_member->info;
    pair.old_member->paired = pair.new_member->paired = true;
    TRY_ALLOCATE(VECTOR_PUSH(&pairing->pairs, (struct method_pair){old_info, new_info}));
    if (!naming || !naming->note_renames || pair.old_member->is_derived ||
        !naming->has_serial(old_info->name))
        return NULL;
    return naming->note_renames(pairing, old_info->name, new_info->name, pair.score);
}

/* From 0 to SAME_LISTING + SAME_BEHAVIOUR, by the sites that agree at the start and at the end. */
static int listing_score(const struct pairing_rules *rules, const struct profiling_info *a,
                         const struct profiling_info *b)
{
    size_t shorter = MIN_OF(a->sites.length, b->sites.length),
           longer = MAX_OF(a->sites.length, b->sites.length);
    size_t agreeing = 0;
    bool alike = true;
    for (; agreeing < shorter &&
           rules->site_key(&a->sites.items[agreeing]) == rules->site_key(&b->sites.items[agreeing]);
         agreeing++)
        alike &= sites_behave_alike(&a->sites.items[agreeing], &b->sites.items[agreeing]);
    if (agreeing == longer && a->code_size == b->code_size)
        return SAME_LISTING + alike * SAME_BEHAVIOUR;
    for (size_t back = 1;
         agreeing < shorter && rules->site_key(&a->sites.items[a->sites.length - back]) ==
                                   rules->site_key(&b->sites.items[b->sites.length - back]);
         back++)
        agreeing++;
    return longer ? (int)(agreeing * (SAME_LISTING - 2) / longer) : 0;
}

static double work_per_run(const struct profiling_info *info)
{
    return (double)profiling_info_work(info) / (double)MAX_OF(info->runs, 1);
}

/* How likely it is that two records are one method; 0 if they are not. */
static int pair_score(const struct pairing *pairing, const struct member *old_member,
                      const struct profiling_info *b)
{
    const struct profiling_info *a = old_member->info;
    enum tristate follows = old_member->is_derived
                                ? pairing->rules->naming->follows_rename(pairing, a->name, b->name)
                                : TRI_UNKNOWN;
    if (follows != TRI_UNKNOWN)
        return follows == TRI_TRUE ? FOLLOWS_RENAME : 0;
    bool same_name = !strcmp(a->name, b->name);
    int code = listing_score(pairing->rules, a, b);
    if (a->known & b->known & INFO_HAS_CODE_HASH && a->code_hash == b->code_hash)
        code += SAME_HASH;
    if (!same_name && code < SAME_LISTING / 2 - 1)
        return 0;
    return code + same_name * SAME_NAME +
           are_within_factor(work_per_run(a), work_per_run(b), 1.25) * SAME_WORK;
}

static int compare_candidates(const void *a_pointer, const void *b_pointer)
{
    const struct candidate *a = a_pointer, *b = b_pointer;
    if (a->score != b->score)
        return COMPARE(b->score, a->score);
    return a->old_member != b->old_member ? COMPARE(a->old_member, b->old_member)
                                          : COMPARE(a->new_member, b->new_member);
}

static struct error *pair_by_likeness(struct pairing *pairing, member_list olds, member_list news)
{
    CLEANUP(vector_release) VECTOR(struct candidate) candidates = {0};
    FOR_EACH (old_member, olds) {
        FOR_EACH (new_member, news) {
            int score = pair_score(pairing, old_member, new_member->info);
            TRY_ALLOCATE(!score || VECTOR_PUSH(&candidates,
                                               (struct candidate){old_member, new_member, score}));
        }
    }
    SORT(candidates, compare_candidates);
    FOR_EACH (candidate, candidates) {
        if (!candidate->old_member->paired && !candidate->new_member->paired)
            TRY(add_pair(pairing, *candidate));
    }
    return NULL;
}

static struct error *pair_in_order(struct pairing *pairing, member_list olds, member_list news)
{
    for (size_t i = 0; i < MIN_OF(olds.length, news.length); i++)
        TRY(add_pair(pairing, (struct candidate){&olds.items[i], &news.items[i], SAME_HASH}));
    return NULL;
}

static bool are_all_equal(member_list olds, member_list news)
{
    if (olds.length != news.length)
        return false;
    for (size_t i = 0; i < olds.length; i++) {
        if (profiling_info_compare(olds.items[i].info, news.items[i].info))
            return false;
    }
    return true;
}

/* OLD's members come first. */
static void split_sides(member_list both, member_list *olds, member_list *news)
{
    *olds = (member_list){both.items, 0};
    while (olds->length < both.length && !both.items[olds->length].is_new)
        olds->length++;
    *news = (member_list){both.items + olds->length, both.length - olds->length};
}

static bool are_too_many(member_list olds, member_list news)
{
    return saturating_multiply(olds.length, news.length) > MOST_CANDIDATES;
}

static uint64_t split_key(const struct pairing *pairing, const struct member *member,
                          enum split split)
{
    const struct profiling_info *info = member->info;
    struct method_name name;
    if (split == BY_NOTHING)
        return 0;
    if (split == BY_NAME)
        return hash_bytes(info->name, strlen(info->name), 0);
    if (member->is_derived && pairing->rules->naming->split(info->name, &name)) {
        const char *renamed = member->is_new ? NULL : pairing_new_name(pairing, name.owner);
        struct slice owner = renamed ? slice_of(renamed) : name.owner;
        return hash_bytes(owner.start, slice_length(owner), !member->is_new && !renamed);
    }
    uint64_t key = mix_key(info->code_hash, info->code_size);
    FOR_EACH (site, info->sites) {
        if (!(info->known & INFO_HAS_CODE_HASH))
            key = mix_key(key, pairing->rules->site_key(site));
        if (split == BY_CODE_AND_COUNTS)
            key = mix_key(mix_key(key, site->rows.length), site->taken / MAX_OF(info->runs, 1));
    }
    return split == BY_CODE ? key : mix_key(key, (uint64_t)work_per_run(info));
}

/* The unpaired come first. A shorter name has the lower serial number. */
static int compare_split_members(const void *a_pointer, const void *b_pointer)
{
    const struct member *a = a_pointer, *b = b_pointer;
    int order = COMPARE(a->paired, b->paired);
    order = order ? order : COMPARE(a->key, b->key);
    order = order ? order : COMPARE(a->is_new, b->is_new);
    order = order ? order : COMPARE(strlen(a->info->name), strlen(b->info->name));
    return order ? order : profiling_info_compare(a->info, b->info);
}

/* Records with equal code that are still too many to compare are paired in the source's order. */
static struct error *pair_in_parts(struct pairing *pairing, member_list group, enum split split)
{
    FOR_EACH (member, group)
        member->key = split_key(pairing, member, split);
    SORT(group, compare_split_members);
    while (group.length && group.items[group.length - 1].paired)
        group.length--;
    for (size_t start = 0, end = 0; start < group.length; start = end) {
        member_list olds, news;
        while (end < group.length && group.items[end].key == group.items[start].key)
            end++;
        split_sides((member_list){group.items + start, end - start}, &olds, &news);
        if (!are_too_many(olds, news))
            TRY(pair_by_likeness(pairing, olds, news));
        else if (split == BY_CODE_AND_COUNTS || split == BY_CODE)
            TRY(pair_in_order(pairing, olds, news));
    }
    return NULL;
}

static struct error *pair_group(struct pairing *pairing, member_list group)
{
    member_list olds, news;
    split_sides(group, &olds, &news);
    if (!group.items->is_derived && are_all_equal(olds, news)) {
        TRY(pair_in_order(pairing, olds, news));
    } else if (!are_too_many(olds, news)) {
        TRY(pair_by_likeness(pairing, olds, news));
    } else {
        for (enum split split = 0; split < SPLIT_COUNT; split++)
            TRY(pair_in_parts(pairing, group, split));
    }
    FOR_EACH (member, group) {
        struct method_pair alone = {member->is_new ? NULL : member->info,
                                    member->is_new ? member->info : NULL};
        TRY_ALLOCATE(member->paired || VECTOR_PUSH(&pairing->pairs, alone));
    }
    return NULL;
}

/* Derived names come last, so that the renames which they follow are known by then. */
static int compare_members(const void *a_pointer, const void *b_pointer)
{
    const struct member *a = a_pointer, *b = b_pointer;
    int order = COMPARE(a->is_derived, b->is_derived);
    order = order ? order : strcmp(a->group, b->group);
    order = order ? order : COMPARE(a->is_new, b->is_new);
    return order ? order : profiling_info_compare(a->info, b->info);
}

static struct error *defer(struct pairing *pairing, member_vector *members,
                           const struct profiling_info *info, bool is_new)
{
    CLEANUP(buffer_deinit) struct buffer group = {0};
    const struct naming *naming = pairing->rules->naming;
    (naming ? naming->put_without_serials : put_string)(&group, info->name);
    struct member member = {
        .info = info, .is_new = is_new, .is_derived = name_is_derived(naming, info->name)};
    TRY(buffer_take(&group, &pairing->arena, &member.group));
    TRY_ALLOCATE(VECTOR_PUSH(members, member));
    return NULL;
}

static struct error *pair_deferred(struct pairing *pairing, member_vector *members)
{
    SORT(*members, compare_members);
    for (size_t start = 0, end = 0; start < members->length; start = end) {
        while (end < members->length &&
               !strcmp(members->items[end].group, members->items[start].group))
            end++;
        TRY(pair_group(pairing, (member_list){members->items + start, end - start}));
    }
    return NULL;
}

static int compare_identities(const struct profiling_info *a, const struct profiling_info *b)
{
    int order = strcmp(a->name, b->name);
    return order ? order : COMPARE(a->occurrence, b->occurrence);
}

/* How many records from `at` on have the name of `first`: one for each form of its code. */
static size_t count_forms(const struct profiling_info *const *sorted, size_t at, size_t length,
                          const struct profiling_info *first)
{
    size_t end = at;
    while (end < length && !compare_identities(sorted[end], first))
        end++;
    return end - at;
}

static void drop_pairs_beyond_a_part(struct pairing *pairing)
{
    bool old_is_partial = producer_is_partial(&pairing->profiles[OLD]->header.producer),
         new_is_partial = producer_is_partial(&pairing->profiles[NEW]->header.producer);
    size_t kept = 0;
    FOR_EACH (pair, pairing->pairs) {
        if ((pair->old_info || !old_is_partial) && (pair->new_info || !new_is_partial))
            pairing->pairs.items[kept++] = *pair;
    }
    pairing->pairs.length = kept;
}

struct error *pair_methods(struct pairing *pairing, const struct profile *old_profile,
                           const struct profile *new_profile)
{
    CLEANUP(memory_release) const struct profiling_info **olds = profile_sorted_view(old_profile);
    CLEANUP(memory_release) const struct profiling_info **news = profile_sorted_view(new_profile);
    CLEANUP(vector_release) member_vector deferred = {0};
    const struct naming *naming = pairing->rules->naming;
    size_t old_count = old_profile->methods.length, new_count = new_profile->methods.length;
    TRY_ALLOCATE(olds && news);
    pairing->profiles[OLD] = old_profile;
    pairing->profiles[NEW] = new_profile;
    for (size_t i = 0, j = 0; i < old_count || j < new_count;) {
        const struct profiling_info *least =
            j == new_count || (i < old_count && compare_identities(olds[i], news[j]) <= 0)
                ? olds[i]
                : news[j];
        size_t old_forms = count_forms(olds, i, old_count, least),
               new_forms = count_forms(news, j, new_count, least);
        bool numbered = naming && naming->has_serial(least->name);
        if (!numbered && old_forms <= 1 && new_forms <= 1) {
            struct method_pair pair = {old_forms ? olds[i++] : NULL, new_forms ? news[j++] : NULL};
            TRY_ALLOCATE(VECTOR_PUSH(&pairing->pairs, pair));
            continue;
        }
        while (old_forms--)
            TRY(defer(pairing, &deferred, olds[i++], false));
        while (new_forms--)
            TRY(defer(pairing, &deferred, news[j++], true));
    }
    TRY(pair_deferred(pairing, &deferred));
    TRY(pair_renamed_methods(pairing, old_profile->header.family));
    drop_pairs_beyond_a_part(pairing);
    return NULL;
}
