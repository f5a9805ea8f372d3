/* A site's outcomes on both sides, and whether their shares moved beyond doubt. */
#include "diff/comparison.h"

#include "diff/likeness.h"
#include "family/jvm/family.h"
#include "family/jvm/name.h"

#include <math.h>

/* A shift must also be this many standard errors, which matters under a policy's low thresholds. */
enum { STANDARD_ERRORS = 4 };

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
    outcome->noise = MAX_OF(outcome->noise, bounds.high - bounds.low);
}

struct spread other_bounds(const struct comparison *comparison, enum side side)
{
    const struct site *site = comparison->sites[side];
    if (site->kind != SITE_TYPE)
        return (struct spread){0};
    return bounds_of(site, NULL, share_of(site_other(site), site_total(site)));
}

struct error *pair_branch_outcomes(struct comparison *comparison)
{
    struct paired_outcome taken = {.label = "taken"}, not_taken = {.label = "not taken"};
    for (enum side side = OLD; side < SIDES; side++) {
        const struct site *site = comparison->sites[side];
        uint32_t share = share_of(site->taken, site_total(site));
        struct spread bounds = bounds_of(site, NULL, share);
        set_side(&taken, side, share, bounds);
        set_side(&not_taken, side, SHARE_ALL - share,
                 (struct spread){SHARE_ALL - bounds.high, SHARE_ALL - bounds.low});
    }
    TRY_ALLOCATE(VECTOR_PUSH(&comparison->outcomes, taken) &&
                 VECTOR_PUSH(&comparison->outcomes, not_taken));
    return NULL;
}

/* A scan beats hashing for the few rows that a VM keeps, but not for a large switch. */
enum { MOST_SCANNED = 32 };

/* The outcomes start with NEW's rows, and `index` has those beyond the first few. */
static struct paired_outcome *find_outcome(const struct comparison *comparison,
                                           const struct name_table *index, const char *label,
                                           size_t position)
{
    /* Its own place comes first, which also pairs arms that share a label. */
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
 * Whether `unnamed` is "Host$$Lambda", whose target is unknown, and `name` is a lambda of that
 * host.
 */
static bool is_unnamed_form(const char *unnamed, const char *name)
{
    struct slice whole = row_name_unnumbered(unnamed), host = whole;
    return take_suffix(&host, "$$Lambda") && !strncmp(unnamed, name, slice_length(whole));
}

static bool may_be_one_class(const struct comparison *comparison, const char *old_name,
                             const char *new_name)
{
    if (is_unnamed_form(old_name, new_name) || is_unnamed_form(new_name, old_name))
        return true;
    return name_has_serial(old_name) &&
           !pairing_new_class_name(&comparison->pairing, slice_of(old_name)) &&
           hash_without_serials(old_name) == hash_without_serials(new_name);
}

/* A class whose methods say nothing of its new name goes with a namesake that is left. */
static void pair_namesakes(struct comparison *comparison, size_t new_count)
{
    struct paired_outcome *outcomes = comparison->outcomes.items;
    size_t kept = new_count;
    for (size_t i = new_count; i < comparison->outcomes.length; i++) {
        const char *name = outcomes[i].label;
        size_t mate = 0;
        while (
            mate < MIN_OF(new_count, MOST_SCANNED) &&
            (outcomes[mate].rows[OLD] || !may_be_one_class(comparison, name, outcomes[mate].label)))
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
    bool typed = comparison->sites[OLD]->kind == SITE_TYPE;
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
        const char *renamed =
            typed && comparison->pairing.renames.length
                ? pairing_new_class_name(&comparison->pairing, slice_of(row->name))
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
        for (enum side side = OLD; side < SIDES; side++) {
            if (i + 1 == count || i + 1 < arms[side].length)
                outcome.rows[side] = &arms[side].items[MIN_OF(i, arms[side].length - 1)];
        }
        if (i + 1 < count)
            TRY_ALLOCATE(outcome.label = arena_format(&comparison->diff->arena, "arm %zu", i));
        TRY_ALLOCATE(VECTOR_PUSH(&comparison->outcomes, outcome));
    }
    return NULL;
}

struct error *pair_outcomes(struct comparison *comparison)
{
    bool named = rows_all_named(comparison->sites[OLD]->rows) &&
                 rows_all_named(comparison->sites[NEW]->rows);
    TRY(named ? pair_by_name(comparison) : pair_by_position(comparison));
    for (enum side side = OLD; side < SIDES; side++) {
        const struct site *site = comparison->sites[side];
        uint64_t total = site_total(site);
        FOR_EACH (outcome, comparison->outcomes) {
            const struct row *row = outcome->rows[side];
            uint32_t share = row ? share_of(row->count, total) : 0;
            set_side(outcome, side, share, row ? bounds_of(site, row, share) : (struct spread){0});
        }
    }
    return NULL;
}

static uint32_t beyond(uint32_t a, uint32_t b)
{
    return a > b ? a - b : 0;
}

static bool is_significant(const struct comparison *comparison, uint64_t shift)
{
    double variance =
        0.25 / (double)samples_on(comparison, OLD) + 0.25 / (double)samples_on(comparison, NEW);
    return (double)shift / SHARE_ALL >= STANDARD_ERRORS * sqrt(variance);
}

struct error *judge_shift(struct comparison *comparison, struct finding finding, bool *found)
{
    enum { WORTH_A_NOTE = SHARE_ALL / 100 };
    uint64_t seen[SIDES] = {0}, sure[SIDES] = {0}; /* what each side has more of, in all */
    uint32_t noise = 0, threshold = threshold_share(comparison, SHIFT);
    FOR_EACH (outcome, comparison->outcomes) {
        noise = MAX_OF(noise, outcome->noise);
        for (enum side side = OLD; side < SIDES; side++) {
            uint32_t gap = beyond(outcome->bounds[side].low, outcome->bounds[!side].high);
            seen[side] += beyond(outcome->shares[side], outcome->shares[!side]);
            sure[side] += beyond(gap, outcome->noise); /* a few runs do not show the whole range */
        }
    }
    uint64_t shift = MAX_OF(seen[OLD], seen[NEW]), sure_shift = MAX_OF(sure[OLD], sure[NEW]);
    *found = false;
    if (shift < MIN_OF(threshold, WORTH_A_NOTE))
        return NULL;
    const char *doubts[] = {
        doubt_if_cold(comparison),
        shift < threshold ? "The shift is below the threshold." : NULL,
        doubt_if_wrapped(comparison),
        finding.doubt,
        sure_shift >= threshold ? NULL
        : noise                 ? DOUBT_VARIED
                : "The rows are full, and what they show of the mix has not shifted.",
    };
    finding.doubt = NULL;
    for (size_t i = 0; i < LENGTH_OF(doubts) && !finding.doubt; i++)
        finding.doubt = doubts[i];
    if (!finding.doubt && !is_significant(comparison, sure_shift))
        finding.doubt = "With so few samples, chance could explain the shift.";
    *found = !finding.doubt;
    return report(comparison, finding);
}

bool barely_moved(const struct comparison *comparison)
{
    const struct site *a = comparison->sites[OLD], *b = comparison->sites[NEW];
    double a_total = (double)site_total(a), b_total = (double)site_total(b), moved = 0;
    if (a->kind == SITE_BRANCH)
        return !a->taken == !b->taken &&
               (a->taken == site_total(a)) == (b->taken == site_total(b)) &&
               fabs((double)a->taken * b_total - (double)b->taken * a_total) <
                   comparison->thresholds[SHIFT] / 2 * a_total * b_total;
    if (a->kind != SITE_TYPE || a->rows.length != b->rows.length || site_other(a) ||
        site_other(b) || a_total * b_total <= 0)
        return false;
    for (size_t i = 0; i < a->rows.length; i++) {
        const struct row *a_row = &a->rows.items[i], *b_row = &b->rows.items[i];
        double a_share = (double)a_row->count / a_total, b_share = (double)b_row->count / b_total;
        if (MIN_OF(a_share, b_share) < 2 * comparison->thresholds[TYPE_SHARE] ||
            strcmp(a_row->name, b_row->name) != 0 ||
            (comparison->pairing.renames.length && name_has_serial(a_row->name)))
            return false;
        moved += fabs(a_share - b_share);
    }
    return moved < comparison->thresholds[SHIFT] / 2;
}
