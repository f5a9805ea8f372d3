/* A site's outcomes (its types, its arms, taken or not) on both sides, with their shares. */
#include "findings/measure.h"

#include "findings/judge.h"

#include <math.h>

/* The lowest and highest share of single runs; `row` is NULL for `taken` or the unlisted types. */
static struct spread bounds_of(const struct site *site, const struct row *row, uint32_t share)
{
    if (!(site->known & SITE_HAS_SPREAD))
        return (struct spread){share, share};
    struct spread spread = row ? row->spread : site->spread;
    return (struct spread){MIN_OF(spread.low, share), MAX_OF(spread.high, share)};
}

static void set_side(struct paired_outcome *outcome, enum side side, uint32_t share,
                     struct spread bounds)
{
    outcome->shares[side] = share;
    outcome->bounds[side] = bounds;
}

struct error *negate_old_branch(struct comparison *comparison)
{
    struct site negated = negated_branch(comparison->sites[OLD]);
    TRY_ALLOCATE(comparison->sites[OLD] =
                     arena_copy(&comparison->findings->arena, &negated, 1, sizeof negated));
    return NULL;
}

struct error *measure_taken(struct comparison *comparison)
{
    struct paired_outcome taken = {.label = "taken"}, not_taken = {.label = "not taken"};
    for (enum side side = OLD; side < SIDES; side++) {
        const struct site *site = comparison->sites[side];
        uint32_t share = share_of(site->taken, site_total(site));
        struct spread bounds = bounds_of(site, NULL, share);
        set_side(&taken, side, share, bounds);
        set_side(&not_taken, side, SHARE_ALL - share,
                 (struct spread){SHARE_ALL - bounds.high, SHARE_ALL - bounds.low});
        taken.runs[side] = not_taken.runs[side] =
            run_shares_of(site, comparison->infos[side]->runs, NULL, share);
        not_taken.runs[side].mean = SHARE_ALL - taken.runs[side].mean;
    }
    TRY_ALLOCATE(VECTOR_PUSH(&comparison->outcomes, taken) &&
                 VECTOR_PUSH(&comparison->outcomes, not_taken));
    return NULL;
}

/* A scan beats hashing for the few rows that a VM keeps, but not for a large switch. */
enum { MOST_SCANNED = 32 };

/* Finds one of NEW's rows, which come first in the outcomes. `index` has those not scanned. */
static struct paired_outcome *find_outcome(const struct comparison *comparison,
                                           const struct name_table *index, const char *label,
                                           size_t position)
{
    /* The same position is tried first, so that two arms with one label keep their order. */
    if (position < comparison->sites[NEW]->rows.length &&
        !strcmp(comparison->outcomes.items[position].label, label))
        return &comparison->outcomes.items[position];
    for (size_t i = 0; i < MIN_OF(comparison->sites[NEW]->rows.length, MOST_SCANNED); i++) {
        if (!strcmp(comparison->outcomes.items[i].label, label))
            return &comparison->outcomes.items[i];
    }
    const struct name_entry *entry =
        index->length ? name_table_find(index, label, strlen(label)) : NULL;
    return entry ? &comparison->outcomes.items[entry->number] : NULL;
}

/*
 * A compiler may renumber a type when another is added above it. If no paired method showed the new
 * name, an old type is matched with an unmatched new one whose name the family finds close enough.
 */
static void pair_namesakes(struct comparison *comparison, size_t new_count)
{
    struct paired_outcome *outcomes = comparison->outcomes.items;
    const struct naming *naming = comparison->pairing->rules->naming;
    size_t kept = new_count;
    for (size_t i = new_count; i < comparison->outcomes.length; i++) {
        const char *name = outcomes[i].label;
        size_t mate = 0;
        while (mate < MIN_OF(new_count, MOST_SCANNED) &&
               (outcomes[mate].rows[OLD] ||
                !naming->may_be_one_type(comparison->pairing, name, outcomes[mate].label)))
            mate++;
        if (mate < MIN_OF(new_count, MOST_SCANNED))
            outcomes[mate].rows[OLD] = outcomes[i].rows[OLD];
        else
            outcomes[kept++] = outcomes[i];
    }
    comparison->outcomes.length = kept;
}

static struct error *pair_by_name(struct comparison *comparison)
{
    CLEANUP(name_table_deinit) struct name_table index = {0};
    bool typed = comparison->outcomes_are_types && comparison->pairing->rules->naming &&
                 comparison->pairing->rules->naming->may_be_one_type;
    FOR_EACH (row, comparison->sites[NEW]->rows) {
        if (comparison->outcomes.length >= MOST_SCANNED) {
            struct name_entry *entry = name_table_add(&index, NULL, row->name, strlen(row->name));
            TRY_ALLOCATE(entry);
            entry->number = comparison->outcomes.length;
        }
        TRY_ALLOCATE(VECTOR_PUSH(&comparison->outcomes,
                                 (struct paired_outcome){.label = row->name, .rows[NEW] = row}));
    }
    FOR_EACH (row, comparison->sites[OLD]->rows) {
        const char *renamed = typed && comparison->pairing->renames.length
                                  ? pairing_new_name(comparison->pairing, slice_of(row->name))
                                  : NULL;
        struct paired_outcome *outcome =
            find_outcome(comparison, &index, renamed ? renamed : row->name,
                         (size_t)(row - comparison->sites[OLD]->rows.items));
        if (outcome && !outcome->rows[OLD])
            outcome->rows[OLD] = row;
        else
            TRY_ALLOCATE(
                VECTOR_PUSH(&comparison->outcomes,
                            (struct paired_outcome){.label = row->name, .rows[OLD] = row}));
    }
    if (typed)
        pair_namesakes(comparison, comparison->sites[NEW]->rows.length);
    return NULL;
}

/* The default arm is last, whatever the number of cases. */
static struct error *pair_by_position(struct comparison *comparison)
{
    row_list arms[SIDES] = {comparison->sites[OLD]->rows, comparison->sites[NEW]->rows};
    size_t count = MAX_OF(arms[OLD].length, arms[NEW].length);
    for (size_t i = 0; i < count; i++) {
        struct paired_outcome outcome = {.label = "default"};
        const char *label = NULL;
        for (enum side side = OLD; side < SIDES; side++) {
            if (i + 1 == count || i + 1 < arms[side].length)
                outcome.rows[side] = &arms[side].items[MIN_OF(i, arms[side].length - 1)];
        }
        for (enum side side = OLD; side < SIDES; side++) {
            const char *name = outcome.rows[side] ? outcome.rows[side]->name : NULL;
            if (name && i + 1 < count && !arm_is_number(name))
                label = name;
        }
        if (label)
            outcome.label = label;
        else if (i + 1 < count)
            TRY_ALLOCATE(outcome.label = arena_format(&comparison->findings->arena, "arm %zu", i));
        TRY_ALLOCATE(VECTOR_PUSH(&comparison->outcomes, outcome));
    }
    return NULL;
}

/* Whether they are one switch, of which only one recording knew the labels. */
static bool differ_only_in_labels(const struct site *a, const struct site *b)
{
    bool differ = false;
    if (a->kind->rows != ROWS_ARMS || site_compare(a, b))
        return false;
    for (size_t i = 0; i < a->rows.length; i++)
        differ |= compare_optional_names(a->rows.items[i].name, b->rows.items[i].name) != 0;
    return differ;
}

/* How two arms varied together is not stored, so their sum gets the widest spread that fits. */
static void add_arm(struct row *sum, const struct row *arm)
{
    double root = sqrt((double)sum->moments.squares) + sqrt((double)arm->moments.squares);
    sum->count = saturating_add(sum->count, arm->count);
    sum->spread = (struct spread){MIN_OF(sum->spread.low + arm->spread.low, SHARE_ALL),
                                  MIN_OF(sum->spread.high + arm->spread.high, SHARE_ALL)};
    sum->moments = (struct moments){saturating_add(sum->moments.sum, arm->moments.sum),
                                    root < UINT32_MAX ? (uint64_t)(root * root) : UINT64_MAX};
}

/* A case that only `side` lists is part of the other side's default, if that ran at all. */
static struct error *fold_lone_cases(struct comparison *comparison, enum side side)
{
    struct paired_outcome *fallback = NULL;
    FOR_EACH (outcome, comparison->outcomes) {
        if (outcome->rows[OLD] && outcome->rows[NEW] && !strcmp(outcome->label, "default"))
            fallback = outcome;
    }
    if (!fallback || !fallback->rows[!side]->count)
        return NULL;
    struct row sum = *fallback->rows[side];
    size_t kept = 0;
    FOR_EACH (outcome, comparison->outcomes) {
        if (outcome->rows[side] && !outcome->rows[!side])
            add_arm(&sum, outcome->rows[side]);
    }
    if (sum.count == fallback->rows[side]->count)
        return NULL;
    TRY_ALLOCATE(fallback->rows[side] =
                     arena_copy(&comparison->findings->arena, &sum, 1, sizeof sum));
    FOR_EACH (outcome, comparison->outcomes) {
        if (outcome->rows[!side])
            comparison->outcomes.items[kept++] = *outcome;
    }
    comparison->outcomes.length = kept;
    return NULL;
}

static struct error *measure_rows(struct comparison *comparison)
{
    bool named = rows_all_named(comparison->sites[OLD]->rows) &&
                 rows_all_named(comparison->sites[NEW]->rows) &&
                 !differ_only_in_labels(comparison->sites[OLD], comparison->sites[NEW]);
    TRY(named ? pair_by_name(comparison) : pair_by_position(comparison));
    for (enum side side = OLD; side < SIDES && named && !comparison->outcomes_are_types; side++)
        TRY(fold_lone_cases(comparison, side));
    for (enum side side = OLD; side < SIDES; side++) {
        const struct site *site = comparison->sites[side];
        uint64_t total = site_total(site), runs = MAX_OF(comparison->infos[side]->runs, 1);
        FOR_EACH (outcome, comparison->outcomes) {
            const struct row *row = outcome->rows[side];
            uint32_t share = row ? share_of(row->count, total) : 0;
            set_side(outcome, side, share, row ? bounds_of(site, row, share) : (struct spread){0});
            outcome->runs[side] = row ? run_shares_of(site, runs, row, share)
                                      : (struct run_shares){.runs = (double)runs};
        }
    }
    return NULL;
}

struct error *measure_arms(struct comparison *comparison)
{
    return measure_rows(comparison);
}

struct error *measure_types(struct comparison *comparison)
{
    comparison->outcomes_are_types = true;
    for (enum side side = OLD; side < SIDES; side++) {
        const struct site *site = comparison->sites[side];
        comparison->unlisted[side] =
            bounds_of(site, NULL, share_of(site_other(site), site_total(site)));
    }
    return measure_rows(comparison);
}

static uint32_t beyond(uint32_t a, uint32_t b)
{
    return a > b ? a - b : 0;
}

struct shift measure_shift(const struct comparison *comparison)
{
    uint64_t seen[SIDES] = {0}, sure[SIDES] = {0}; /* what each side has more of, in all */
    bool varied = false;
    FOR_EACH (outcome, comparison->outcomes) {
        const struct run_shares *runs = outcome->runs;
        double margin = chance_margin(runs[OLD], runs[NEW]);
        varied |= margin > 0;
        for (enum side side = OLD; side < SIDES; side++) {
            double gap = runs[side].mean - runs[!side].mean - outcome->unseen[!side];
            seen[side] += beyond(outcome->shares[side], outcome->shares[!side]);
            sure[side] += round_count(MAX_OF(gap - margin, 0));
        }
    }
    return (struct shift){MAX_OF(seen[OLD], seen[NEW]), MAX_OF(sure[OLD], sure[NEW]), varied};
}
