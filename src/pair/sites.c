/* Pairs the sites of one pair of methods. */
#include "pair/pair.h"

bool code_was_edited(const struct profiling_info *old_info, const struct profiling_info *new_info)
{
    uint32_t both = old_info->known & new_info->known;
    if (both & INFO_HAS_CODE_HASH)
        return old_info->code_hash != new_info->code_hash ||
               old_info->code_size != new_info->code_size;
    if (both & INFO_HAS_CODE_SIZE && old_info->code_size != new_info->code_size)
        return true;
    return profiling_info_lists_code(old_info) && profiling_info_lists_code(new_info) &&
           profiling_info_compare_listings(old_info, new_info);
}

static uint32_t leading_share(const struct site *site)
{
    return share_of(site->rows.length ? site->rows.items[0].count : site->taken, site_total(site));
}

bool sites_behave_alike(const struct site *a, const struct site *b)
{
    uint32_t a_share = leading_share(a), b_share = leading_share(b);
    return a->value == b->value &&
           MAX_OF(a_share, b_share) - MIN_OF(a_share, b_share) < SHARE_ALL / 20;
}

struct site negated_branch(const struct site *branch)
{
    struct site negated = *branch;
    negated.taken = site_total(branch) - branch->taken;
    if (branch->known & SITE_HAS_SPREAD) {
        struct moments all = moments_of_equal_runs(SHARE_ALL, branch->moment_runs);
        negated.spread =
            (struct spread){SHARE_ALL - branch->spread.high, SHARE_ALL - branch->spread.low};
        negated.moments = (struct moments){all.sum - branch->moments.sum,
                                           all.squares + branch->moments.squares -
                                               branch->moments.sum * 2 * SHARE_ALL};
    }
    return negated;
}

bool sites_saw_same_types(const struct site *a, const struct site *b)
{
    if (a->kind->rows != ROWS_TYPES || !a->rows.length || !b->rows.length)
        return true; /* only some releases list the receivers of a final method */
    FOR_EACH (type, b->rows) {
        if (!rows_find(a->rows, type->name))
            return false;
    }
    return a->rows.length == b->rows.length;
}

static int compare_places(const struct site *a, const struct site *b)
{
    if (a->kind->in_code || a->kind == b->kind)
        return a->kind->is_single ? 0 : COMPARE(a->index, b->index);
    return COMPARE(a->kind, b->kind);
}

static struct error *pair_by_place(const struct method_pair *methods, subject_list *pairs)
{
    site_list olds = methods->old_info->sites, news = methods->new_info->sites;
    struct subject pair = subject_of_methods(methods);
    for (size_t i = 0, j = 0; i < olds.length || j < news.length;) {
        int order = i == olds.length   ? 1
                    : j == news.length ? -1
                                       : compare_places(&olds.items[i], &news.items[j]);
        pair.sites[OLD] = order <= 0 ? &olds.items[i++] : NULL;
        pair.sites[NEW] = order >= 0 ? &news.items[j++] : NULL;
        TRY_ALLOCATE(VECTOR_PUSH(pairs, pair));
    }
    return NULL;
}

static bool is_stray(const struct pairing_rules *rules, const struct subject *pair)
{
    return !subject_has_both_sites(pair) && rules->site_can_move &&
           rules->site_can_move(subject_site(pair));
}

static struct error *list_lone_method(struct pairing *pairing, const struct method_pair *methods,
                                      subject_list *pairs)
{
    enum side side = methods->new_info ? NEW : OLD;
    struct subject pair = subject_of_methods(methods);
    if (!pair.infos[side])
        return NULL;
    FOR_EACH (site, pair.infos[side]->sites) {
        pair.sites[side] = site;
        if (is_stray(pairing->rules, &pair))
            TRY_ALLOCATE(VECTOR_PUSH(&pairing->strays, pair));
        else
            TRY_ALLOCATE(VECTOR_PUSH(pairs, pair));
    }
    return NULL;
}

struct error *pairing_respell_op(struct pairing *pairing, const char **op)
{
    if (!*op || !pairing->operand_renames.length)
        return NULL;
    CLEANUP(buffer_deinit) struct buffer text = {0};
    pairing->rules->naming->put_renamed_op(&text, pairing, *op);
    return buffer_take(&text, &pairing->arena, op);
}

/* Aligns copies whose ops are respelled, so that the call of a renamed method stays one site. */
static struct error *pair_respelled_sites(struct pairing *pairing,
                                          const struct method_pair *methods, subject_list *pairs)
{
    struct profiling_info copies[SIDES] = {*methods->old_info, *methods->new_info};
    for (enum side side = OLD; side < SIDES; side++) {
        TRY_ALLOCATE(
            ARENA_COPY_LIST(&pairing->arena, &copies[side].sites, info_on(methods, side)->sites));
        FOR_EACH (site, copies[side].sites)
            TRY(pairing_respell_op(pairing, &site->op));
    }
    TRY(pair_edited_sites(pairing->rules, &(struct method_pair){&copies[OLD], &copies[NEW]},
                          pairs));
    FOR_EACH (pair, *pairs) {
        for (enum side side = OLD; side < SIDES; side++) {
            pair->infos[side] = info_on(methods, side);
            if (pair->sites[side])
                pair->sites[side] =
                    &pair->infos[side]->sites.items[pair->sites[side] - copies[side].sites.items];
        }
    }
    return NULL;
}

struct error *pair_sites(struct pairing *pairing, const struct method_pair *methods,
                         subject_list *pairs)
{
    const struct pairing_rules *rules = pairing->rules;
    pairs->length = 0;
    if (!methods->old_info || !methods->new_info)
        return list_lone_method(pairing, methods, pairs);
    if (!rules->sites_are_related || !code_was_edited(methods->old_info, methods->new_info))
        return pair_by_place(methods, pairs);
    TRY(pairing->operand_renames.length ? pair_respelled_sites(pairing, methods, pairs)
                                        : pair_edited_sites(rules, methods, pairs));
    size_t kept = 0;
    FOR_EACH (pair, *pairs) {
        if (is_stray(rules, pair))
            TRY_ALLOCATE(VECTOR_PUSH(&pairing->strays, *pair));
        else
            pairs->items[kept++] = *pair;
    }
    pairs->length = kept;
    return NULL;
}
