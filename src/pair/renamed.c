/*
 * Pairs the methods that their names left alone: those that were renamed, moved, or given another
 * signature. Each test below names traits that must be equal, and pairs two methods only if no
 * third has them too. So a test is one sort, however many methods there are.
 */
#include "pair/pair.h"

enum trait {
    OWNER,       /* its class, by its name in NEW */
    BRIEF_OWNER, /* the same without the package */
    MEMBER,
    SIGNATURE,
    CODE,
    SIZE,   /* of the code; its hash changes if it names something that was renamed */
    LAYOUT, /* the kinds and places of its sites */
    OPS,
    CALLER, /* the busiest, by its name in NEW */
    PLACE,  /* of that call */
    CALLS,
    TRAIT_COUNT
};

#define HAS(trait) (1U << (trait))
enum { RUNS_ALIKE = HAS(TRAIT_COUNT) }; /* it is also called about as often */

/* The strongest evidence comes first. */
static const unsigned tests[] = {
    HAS(OWNER) | HAS(MEMBER) | HAS(SIGNATURE),
    HAS(BRIEF_OWNER) | HAS(MEMBER) | HAS(SIZE),
    HAS(CODE) | HAS(OWNER) | HAS(MEMBER),
    HAS(CODE) | HAS(OWNER) | RUNS_ALIKE,
    HAS(CODE) | HAS(MEMBER) | RUNS_ALIKE,
    HAS(CODE) | HAS(CALLER) | HAS(PLACE),
    HAS(CODE) | HAS(CALLS),
    HAS(OWNER) | HAS(MEMBER) | HAS(SIZE),
    HAS(OWNER) | HAS(MEMBER) | HAS(CALLS),
    HAS(OWNER) | HAS(MEMBER) | RUNS_ALIKE,
    HAS(SIZE) | HAS(MEMBER) | HAS(CALLS),
    HAS(SIZE) | HAS(MEMBER) | HAS(LAYOUT) | RUNS_ALIKE,
    HAS(SIZE) | HAS(CALLER) | HAS(PLACE) | RUNS_ALIKE,
    HAS(OPS) | HAS(MEMBER) | RUNS_ALIKE,
    HAS(OPS) | HAS(CALLER) | RUNS_ALIKE,
    HAS(LAYOUT) | HAS(OWNER) | HAS(SIGNATURE) | RUNS_ALIKE,
    HAS(LAYOUT) | HAS(MEMBER) | HAS(SIGNATURE) | RUNS_ALIKE,
};

/* A pair shows the new name of a class or of a caller, which may pair more in the next round. */
enum { MOST_ROUNDS = 4 };

struct orphan {
    struct method_pair *pair;
    const struct profiling_info *info;
    enum side side;
    struct method_name name;
    uint64_t traits[TRAIT_COUNT]; /* hashes; 0 where unknown */
};

struct keyed_orphan {
    uint64_t key;
    struct orphan *orphan;
};

struct search {
    struct pairing *pairing;
    VECTOR(struct orphan) orphans;
    VECTOR(struct keyed_orphan) keyed;
    struct name_table owners;    /* a bit for each side that has a method of the class */
    struct name_table new_names; /* of OLD's methods */
    size_t found;
};

static void search_deinit(struct search *search)
{
    vector_release(&search->orphans);
    vector_release(&search->keyed);
    name_table_deinit(&search->owners);
    name_table_deinit(&search->new_names);
}

static uint64_t hash_of(struct slice text)
{
    return hash_bytes(text.start, slice_length(text), 0);
}

static bool is_paired(const struct orphan *orphan)
{
    return !orphan->pair->old_info == !orphan->pair->new_info;
}

static double calls_per_run(const struct profiling_info *info)
{
    return (double)info->invocations / (double)MAX_OF(info->runs, 1);
}

static void describe_code(const struct pairing_rules *rules, struct orphan *orphan)
{
    const struct profiling_info *info = orphan->info;
    uint64_t *traits = orphan->traits;
    traits[MEMBER] = hash_of(orphan->name.member);
    traits[SIGNATURE] = hash_of(orphan->name.signature);
    /* The methods of lambda classes all look alike, so only the class tells which is which. */
    if (name_is_derived(rules->naming, info->name))
        return;
    traits[BRIEF_OWNER] = hash_of(orphan->name.brief_owner);
    traits[CODE] = info->known & INFO_HAS_CODE_HASH ? mix_key(info->code_hash, info->code_size) : 0;
    traits[SIZE] = info->code_size;
    traits[CALLS] = (uint64_t)calls_per_run(info);
    FOR_EACH (site, info->sites) {
        traits[LAYOUT] = mix_key(mix_key(traits[LAYOUT], (uint32_t)site->index),
                                 hash_of(slice_of(site->kind->name)));
        if (rules->site_can_move(site))
            traits[OPS] = mix_key(traits[OPS], rules->site_key(site));
    }
}

/* The traits that depend on the pairs found so far. */
static void describe_surroundings(const struct search *search, struct orphan *orphan)
{
    bool is_old = orphan->side == OLD;
    const char *owner = is_old ? pairing_new_name(search->pairing, orphan->name.owner) : NULL;
    orphan->traits[OWNER] = hash_of(owner ? slice_of(owner) : orphan->name.owner);
    section_list callers = sections_tagged(orphan->info->sections, SECTION_CALLERS);
    const struct section_entry *busiest = NULL;
    FOR_EACH (caller, callers) {
        if (caller->name && (!busiest || caller->count > busiest->count))
            busiest = caller;
    }
    if (!busiest)
        return;
    const struct name_entry *renamed =
        is_old ? name_table_find(&search->new_names, busiest->name, strlen(busiest->name)) : NULL;
    orphan->traits[CALLER] = hash_of(slice_of(renamed ? renamed->pointer : busiest->name));
    orphan->traits[PLACE] = mix_key(0, (uint32_t)busiest->index);
}

static struct error *note_new_name(struct search *search, const struct method_pair *pair)
{
    const char *name = pair->old_info->name;
    if (!strcmp(name, pair->new_info->name))
        return NULL;
    struct name_entry *entry = name_table_add(&search->new_names, NULL, name, strlen(name));
    TRY_ALLOCATE(entry);
    entry->pointer = (void *)pair->new_info->name;
    return NULL;
}

static bool only_side_has(const struct search *search, const struct orphan *orphan)
{
    struct slice owner = orphan->name.owner;
    return name_table_find(&search->owners, owner.start, slice_length(owner))->number ==
           1U << orphan->side;
}

static struct error *join(struct search *search, struct orphan *was, struct orphan *now)
{
    was->pair->new_info = now->info;
    now->pair->new_info = NULL;
    search->found++;
    TRY(note_new_name(search, was->pair));
    const struct naming *naming = search->pairing->rules->naming;
    if (!naming->note_move)
        return NULL;
    return naming->note_move(search->pairing, &was->name, &now->name,
                             only_side_has(search, was) && only_side_has(search, now));
}

/* 0 if a trait is unknown. */
static uint64_t key_of(const struct orphan *orphan, unsigned test)
{
    uint64_t key = 0;
    for (enum trait trait = 0; trait < TRAIT_COUNT; trait++) {
        if (!(test & HAS(trait)))
            continue;
        if (!orphan->traits[trait])
            return 0;
        key = mix_key(key, orphan->traits[trait]);
    }
    return key;
}

static int compare_keyed(const void *a_pointer, const void *b_pointer)
{
    const struct keyed_orphan *a = a_pointer, *b = b_pointer;
    return a->key != b->key ? COMPARE(a->key, b->key) : COMPARE(a->orphan->side, b->orphan->side);
}

static struct error *apply_test(struct search *search, unsigned test)
{
    search->keyed.length = 0;
    FOR_EACH (orphan, search->orphans) {
        uint64_t key = is_paired(orphan) ? 0 : key_of(orphan, test);
        TRY_ALLOCATE(!key || VECTOR_PUSH(&search->keyed, (struct keyed_orphan){key, orphan}));
    }
    SORT(search->keyed, compare_keyed);
    const struct keyed_orphan *keyed = search->keyed.items;
    for (size_t start = 0, end = 0; start < search->keyed.length; start = end) {
        while (end < search->keyed.length && keyed[end].key == keyed[start].key)
            end++;
        struct orphan *was = keyed[start].orphan, *now = keyed[end - 1].orphan;
        if (end - start == 2 && was->side != now->side &&
            (!(test & RUNS_ALIKE) ||
             are_within_factor(calls_per_run(was->info), calls_per_run(now->info), 2)))
            TRY(join(search, was, now));
    }
    return NULL;
}

/* The platform's methods are not the user's to rename: a new one there is another one. */
static struct error *list_orphans(struct search *search, const struct family *family)
{
    const struct pairing_rules *rules = search->pairing->rules;
    FOR_EACH (pair, search->pairing->pairs) {
        bool is_alone = !pair->old_info || !pair->new_info;
        TRY(is_alone ? NULL : note_new_name(search, pair));
        for (enum side side = OLD; side < SIDES; side++) {
            struct orphan orphan = {pair, info_on(pair, side), .side = side};
            if (!orphan.info || (family->is_platform && family->is_platform(orphan.info->name)) ||
                !rules->naming->split(orphan.info->name, &orphan.name))
                continue;
            struct name_entry *owner = name_table_add(
                &search->owners, NULL, orphan.name.owner.start, slice_length(orphan.name.owner));
            TRY_ALLOCATE(owner);
            owner->number |= 1U << side;
            if (!is_alone)
                continue;
            describe_code(rules, &orphan);
            TRY_ALLOCATE(VECTOR_PUSH(&search->orphans, orphan));
        }
    }
    return NULL;
}

static bool both_sides_have_orphans(const struct pairing *pairing)
{
    bool has[SIDES] = {0};
    FOR_EACH (pair, pairing->pairs) {
        has[OLD] |= !pair->new_info;
        has[NEW] |= !pair->old_info;
    }
    return has[OLD] && has[NEW];
}

struct error *pair_renamed_methods(struct pairing *pairing, const struct family *family)
{
    CLEANUP(search_deinit) struct search search = {.pairing = pairing};
    if (!pairing->rules->naming || !both_sides_have_orphans(pairing))
        return NULL;
    TRY(list_orphans(&search, family));
    for (int round = 0; round < MOST_ROUNDS && (!round || search.found); round++) {
        search.found = 0;
        FOR_EACH (orphan, search.orphans)
            describe_surroundings(&search, orphan);
        for (size_t i = 0; i < LENGTH_OF(tests); i++)
            TRY(apply_test(&search, tests[i]));
    }
    size_t kept = 0;
    FOR_EACH (pair, pairing->pairs) {
        if (pair->old_info || pair->new_info)
            pairing->pairs.items[kept++] = *pair;
    }
    pairing->pairs.length = kept;
    return NULL;
}
