/* Adding up a site that has counts, and keeping how its shares differed between runs. */
#include "model/combine_parts.h"

/* One part's share of a site: that of `row`, or with NULL the site's own. */
struct share {
    const struct site_part *part;
    const struct row *row;
    uint64_t total; /* the site's, which is worked out once for all its rows */
};

static bool has_spread(const struct site_part *part)
{
    return part->site->known & SITE_HAS_SPREAD ||
           site_spread_is_implied(part->site, part->info->runs);
}

/* For a part that has_spread(). */
static void add_share(struct share share, bool is_first, struct spread *spread,
                      struct moments *moments)
{
    const struct site *site = share.part->site;
    struct spread range = share.row ? share.row->spread : site->spread;
    struct moments sums = share.row ? share.row->moments : site->moments;
    if (!(site->known & SITE_HAS_SPREAD)) {
        range.low = range.high =
            share.row ? share_of(share.row->count, share.total) : site_share(site, NULL);
        sums = moments_of_equal_runs(range.low, share.part->info->runs);
    }
    spread->low = is_first ? range.low : MIN_OF(spread->low, range.low);
    spread->high = is_first ? range.high : MAX_OF(spread->high, range.high);
    moments->sum = saturating_add(moments->sum, saturating_multiply(sums.sum, share.part->weight));
    moments->squares =
        saturating_add(moments->squares, saturating_multiply(sums.squares, share.part->weight));
}

/* Returns how many parts had a spread. */
static size_t add_counts(struct combiner *combiner, const struct site_sum *sum)
{
    struct site *total = sum->site;
    size_t spreads = 0;
    FOR_EACH_PRESENT (part, sum->parts) {
        const struct site *site = part->site;
        total->null_seen |= site->null_seen;
        add_weighted(&total->out_of, site_total(site), part->weight, combiner->notes);
        total->morphism = MAX_OF(total->morphism, site_morphism(site));
        add_weighted(&total->other, site_other(site), part->weight, combiner->notes);
        if (!has_spread(part))
            continue;
        uint64_t runs = site->known & SITE_HAS_SPREAD ? site->moment_runs : part->info->runs;
        total->moment_runs =
            saturating_add(total->moment_runs, saturating_multiply(runs, part->weight));
        add_share((struct share){.part = part}, !spreads++, &total->spread, &total->moments);
    }
    FOR_EACH (part, sum->parts)
        total->exception_seen |= (uint8_t)profiling_info_exception_at(part->info, part->site);
    if (total->exception_seen == sum->info->exception_seen)
        total->exception_seen = TRI_UNKNOWN;
    return spreads;
}

static bool add_arms(struct combiner *combiner, const struct site_sum *sum)
{
    size_t count = sum->first->rows.length, spreads = 0;
    struct row *arms = arena_allocate(combiner->arena, count, sizeof *arms);
    if (!arms)
        return false;
    sum->site->rows = (row_list){arms, count};
    FOR_EACH_PRESENT (part, sum->parts) {
        struct share share = {part, part->site->rows.items, site_total(part->site)};
        bool spreads_too = has_spread(part);
        for (struct row *arm = arms; arm < arms + count; arm++, share.row++) {
            if (!arm->name || arm_is_number(arm->name))
                arm->name = share.row->name;
            add_weighted(&arm->count, share.row->count, part->weight, combiner->notes);
            if (spreads_too)
                add_share(share, !spreads, &arm->spread, &arm->moments);
        }
        spreads += spreads_too;
    }
    return true;
}

static bool add_types(struct combiner *combiner, const struct site_sum *sum, size_t spreads)
{
    FOR_EACH_PRESENT (part, sum->parts) {
        bool spreads_too = has_spread(part);
        uint64_t total = site_total(part->site);
        FOR_EACH (row, part->site->rows) {
            struct summed_row *type = combiner_add_row(combiner, row, part->weight);
            if (!type)
                return false;
            if (spreads_too)
                add_share((struct share){part, row, total}, !type->spreads++, &type->row.spread,
                          &type->row.moments);
        }
    }
    FOR_EACH (type, combiner->rows) {
        if (type->spreads < spreads) /* some run did not see it */
            type->row.spread.low = 0;
    }
    if (!combiner_take_rows(combiner, &sum->site->rows))
        return false;
    rows_rank(sum->site->rows);
    return true;
}

static bool add_callees_and_traps(struct combiner *combiner, const struct site_sum *sum)
{
    bool added = true, has_any = false;
    FOR_EACH_PRESENT (part, sum->parts)
        has_any |= part->site->callees.length || part->site->traps.length;
    if (!has_any)
        return true;
    FOR_EACH_PRESENT (part, sum->parts)
        added = added && combiner_add_rows(combiner, part->site->callees, part->weight);
    added = added && combiner_take_rows(combiner, &sum->site->callees);
    FOR_EACH_PRESENT (part, sum->parts)
        added = added && combiner_add_rows(combiner, part->site->traps, part->weight);
    if (!added || !combiner_take_rows(combiner, &sum->site->traps))
        return false;
    rows_rank(sum->site->callees);
    rows_sort_by_name(sum->site->traps);
    return true;
}

/* Stores a number only if it cannot be derived, so that equal data has one form. */
static void drop_derivable_counts(struct site *sum)
{
    uint64_t total = sum->out_of, other = sum->other;
    sum->known &= ~(uint32_t)(SITE_HAS_OUT_OF | SITE_HAS_OTHER);
    sum->out_of = sum->other = 0;
    if (sum->kind->rows == ROWS_TYPES && (sum->rows.length || sum->morphism)) {
        sum->known |= SITE_HAS_MORPHISM;
        sum->morphism = MAX_OF(sum->morphism, (uint32_t)sum->rows.length);
    }
    if (site_total(sum) != total ||
        (sum->known & SITE_HAS_TAKEN && !(sum->known & SITE_HAS_COUNT))) {
        sum->known |= SITE_HAS_OUT_OF;
        sum->out_of = total;
    }
    if (site_other(sum) != other) {
        sum->known |= SITE_HAS_OTHER;
        sum->other = other;
    }
}

static bool is_only(struct spread spread, uint32_t share)
{
    return spread.low == share && spread.high == share;
}

/* Whether each of the `runs` had exactly the shares of the sum. */
static bool spread_is_derivable(const struct site *sum, uint64_t runs)
{
    if (sum->moment_runs != runs || !site_spread_is_implied(sum, runs) ||
        !is_only(sum->spread, site_share(sum, NULL)))
        return false;
    uint64_t total = site_total(sum);
    FOR_EACH (row, sum->rows) {
        if (!is_only(row->spread, share_of(row->count, total)))
            return false;
    }
    return true;
}

FLATTEN bool combine_counted_site(struct combiner *combiner, struct site_sum *sum)
{
    struct site *site = sum->site;
    size_t spreads = add_counts(combiner, sum);
    if ((site->kind->rows == ROWS_ARMS && !add_arms(combiner, sum)) ||
        (site->kind->rows == ROWS_TYPES && !add_types(combiner, sum, spreads)) ||
        !add_callees_and_traps(combiner, sum))
        return false;
    drop_derivable_counts(site);
    if (spreads && !spread_is_derivable(site, sum->info->runs))
        site->known |= SITE_HAS_SPREAD;
    else
        site_forget_spread(site);
    return true;
}

FLATTEN void settle_counted_site(const struct profiling_info *info, struct site *site)
{
    uint64_t total = site_total(site), other = site_other(site);
    site->morphism = site_morphism(site);
    site->out_of = total;
    site->other = other;
    drop_derivable_counts(site);
    if (site->exception_seen == info->exception_seen)
        site->exception_seen = TRI_UNKNOWN;
    if (site->kind->rows == ROWS_TYPES) {
        rows_rank(site->rows);
        rows_rank(site->callees);
    }
    if (site->known & SITE_HAS_SPREAD && spread_is_derivable(site, info->runs))
        site_forget_spread(site);
}
