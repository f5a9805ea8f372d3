/*
 * While the table is added up, each counter of `info` holds the number of its column, so that
 * line->values[site->count] is that part's count. Column 0 is all zeros. A number that is not known
 * holds 0, and so reads as 0.
 */
#include "merge/counter_table.h"

/* The squares of the shares of this many runs still fit in 64 bits. */
enum { MOST_RUNS = 10000000 };

struct counter_line {
    uint64_t *values; /* by column */
    uint64_t runs, weight, weighted_runs;
    uint64_t least_samples; /* from which a site without a stored spread has an implied one */
    struct cursor spreads;
    size_t next_spread; /* the site that the stored spread under that cursor is for */
};

bool counter_table_allocate(struct counter_table *table, struct arena *arena)
{
    size_t columns = table->places->length + 1;
    uint64_t *values = arena_reserve(arena, table->count, columns * sizeof *values);
    table->lines = arena_reserve(arena, table->count, sizeof *table->lines);
    table->sums = arena_allocate(arena, columns, sizeof *table->sums);
    if (!values || !table->lines || !table->sums)
        return false;
    for (size_t i = 0; i < table->count; i++) {
        table->lines[i].values = values + i * columns;
        table->lines[i].values[0] = 0;
    }
    return true;
}

/* Reads a line's counters, and adds them to the sums. False if one overflows. */
static bool add_vector(struct cursor *counters, unsigned width, uint64_t weight, size_t count,
                       uint64_t *restrict values, uint64_t *restrict sums)
{
    cursor_vector(counters, width, values, count);
    if (weight == 1) { /* the usual case, with no multiplication and no branch */
        size_t carries = 0;
#pragma GCC unroll 4
        for (size_t i = 0; i < count; i++)
            carries += (sums[i] += values[i]) < values[i];
        return !carries;
    }
    for (size_t i = 0; i < count; i++) {
        uint64_t weighted;
        if (__builtin_mul_overflow(values[i], weight, &weighted) ||
            __builtin_add_overflow(sums[i], weighted, &sums[i]))
            return false;
    }
    return true;
}

static void find_next_spread(struct counter_line *line, size_t first_site, size_t site_count)
{
    line->next_spread = packed_read_spread_site(&line->spreads, first_site, site_count);
}

/* As profiling_info_work_range(), for a part that stores none. */
static struct count_range implied_work(const struct profiling_info *info,
                                       const struct counter_line *line)
{
    uint64_t work = saturating_add(line->values[info->invocations], line->values[info->backedges]);
    if (!(info->known & (INFO_HAS_INVOCATIONS | INFO_HAS_BACKEDGES))) {
        FOR_EACH (site, info->sites)
            work = MAX_OF(work, line->values[site->count]);
    }
    work = line->runs > 1 ? work / line->runs : work;
    return (struct count_range){work, work};
}

static bool read_line(struct counter_table *table, const struct stored_part *part,
                      struct counter_line *line)
{
    struct profiling_info *info = table->info;
    struct cursor *counters = &line->spreads;
    *counters = part->record.counters;
    struct counter_form form = packed_read_counter_form(counters);
    if (!add_vector(counters, form.width, part->weight, table->places->length, line->values + 1,
                    table->sums + 1))
        return false;
    line->runs = line->values[info->runs];
    line->weight = part->weight;
    line->weighted_runs = line->runs * line->weight;
    line->least_samples = saturating_multiply(line->runs, SPREAD_MIN_SAMPLES);
    table->lacks_runs |= !line->runs;
    info->known |= form.has_work_range ? INFO_HAS_WORK_RANGE : 0;
    struct count_range work =
        form.has_work_range ? packed_read_work_range(counters) : implied_work(info, line);
    info->work_range.low = MIN_OF(info->work_range.low, work.low);
    info->work_range.high = MAX_OF(info->work_range.high, work.high);
    find_next_spread(line, 0, info->sites.length);
    return line->runs <= part->reader->header->runs && work.low <= work.high;
}

/* How one share differed between the runs so far. */
struct share_sum {
    struct spread *spread;
    struct moments *moments;
};

static inline void add_share(struct share_sum sum, struct spread spread, struct moments moments,
                             uint64_t weight)
{
    sum.spread->low = MIN_OF(sum.spread->low, spread.low);
    sum.spread->high = MAX_OF(sum.spread->high, spread.high);
    sum.moments->sum += moments.sum * weight;
    sum.moments->squares += moments.squares * weight;
}

static inline void add_equal_runs(struct share_sum sum, uint32_t share, uint64_t runs)
{
    add_share(sum, (struct spread){share, share}, (struct moments){share, (uint64_t)share * share},
              runs);
}

#define SHARE_SUM(owner) ((struct share_sum){&(owner)->spread, &(owner)->moments})

/* For a part that is itself a sum of runs. False if its moments cannot be true. */
static bool add_stored_shares(struct site *site, struct counter_line *line)
{
    uint64_t runs = cursor_varint(&line->spreads);
    struct moments most = moments_of_equal_runs(SHARE_ALL, runs);
    bool valid = runs <= line->runs && site->kind->fields & SITE_HAS_SPREAD;
    for (size_t i = 0; i <= site->rows.length; i++) {
        struct spread spread;
        struct moments moments;
        packed_read_share(&line->spreads, &spread, &moments);
        valid &= moments.sum <= most.sum && moments.squares <= most.squares;
        add_share(i ? SHARE_SUM(&site->rows.items[i - 1]) : SHARE_SUM(site), spread, moments,
                  line->weight);
    }
    site->moment_runs += runs * line->weight;
    return valid;
}

/* What site_other() asks of a site that does not store `other`. */
static bool has_unlisted_types(const struct site *site)
{
    return site->kind->rows == ROWS_TYPES &&
           (site->known & SITE_HAS_MORPHISM ? site->morphism > site->rows.length
                                            : site->rows.length > 0);
}

/* False if a part's counts are more than its total, as rounded or damaged ones may be. */
static bool add_site_shares(const struct counter_table *table, size_t number)
{
    struct site *site = &table->info->sites.items[number];
    const row_list rows = site->rows;
    const size_t count_column = (size_t)site->count, taken_column = (size_t)site->taken;
    const bool has_shares = site->kind->fields & SITE_HAS_SPREAD,
               counts_unlisted = has_unlisted_types(site);
    bool has_spread = false;
    site->spread.low = SHARE_ALL;
    FOR_EACH (row, rows)
        row->spread.low = SHARE_ALL;
    for (struct counter_line *line = table->lines, *end = line + table->count; line < end; line++) {
        const uint64_t *values = line->values;
        uint64_t listed = 0, taken = values[taken_column];
        for (size_t i = 0; i < rows.length; i++)
            listed = saturating_add(listed, values[rows.items[i].count]);
        uint64_t total = count_column ? values[count_column] : listed;
        if (taken > total || listed > total)
            return false;
        if (line->next_spread == number) {
            if (!add_stored_shares(site, line))
                return false;
            find_next_spread(line, number + 1, table->info->sites.length);
            has_spread = true;
        } else if (has_shares && total >= line->least_samples) {
            uint64_t runs = line->weighted_runs;
            add_equal_runs(SHARE_SUM(site),
                           share_of(counts_unlisted ? total - listed : taken, total), runs);
            for (struct row *row = rows.items; row && row < rows.items + rows.length; row++)
                add_equal_runs(SHARE_SUM(row), share_of(values[row->count], total), runs);
            site->moment_runs += runs;
            has_spread = true;
        }
    }
    if (has_spread)
        site->known |= SITE_HAS_SPREAD;
    else
        site_forget_spread(site);
    return true;
}

/* add_site_shares() for what most sites are: two counts, with no stored spread in any part. */
static bool add_branch_shares(const struct counter_table *table, struct site *site)
{
    const size_t count_column = (size_t)site->count, taken_column = (size_t)site->taken;
    struct spread spread = {.low = SHARE_ALL};
    struct moments moments = {0};
    uint64_t runs = 0;
    for (const struct counter_line *line = table->lines, *end = line + table->count; line < end;
         line++) {
        uint64_t count = line->values[count_column], taken = line->values[taken_column];
        if (taken > count)
            return false;
        if (count < line->least_samples)
            continue;
        add_equal_runs((struct share_sum){&spread, &moments}, share_of(taken, count),
                       line->weighted_runs);
        runs += line->weighted_runs;
    }
    if (runs) {
        site->known |= SITE_HAS_SPREAD;
        site->spread = spread;
        site->moments = moments;
        site->moment_runs = runs;
    }
    return true;
}

static bool add_shares(const struct counter_table *table)
{
    site_list sites = table->info->sites;
    bool sound = true, has_stored = false;
    for (size_t i = 0; i < table->count; i++)
        has_stored |= table->lines[i].next_spread < sites.length;
    for (size_t i = 0; sound && i < sites.length; i++) {
        struct site *site = &sites.items[i];
        bool is_branch = site->known & SITE_HAS_TAKEN && site->kind->fields & SITE_HAS_SPREAD &&
                         site->kind->rows == ROWS_NONE;
        sound =
            is_branch && !has_stored ? add_branch_shares(table, site) : add_site_shares(table, i);
    }
    return sound;
}

bool counter_table_add_up(struct counter_table *table)
{
    struct profiling_info *info = table->info;
    uint64_t *const *places = table->places->items;
    for (size_t i = 0, count = table->places->before_contexts; i < count; i++)
        *places[i] = i + 1;
    info->work_range.low = UINT64_MAX;
    for (size_t i = 0; i < table->count; i++) {
        if (!read_line(table, &table->parts[i], &table->lines[i]))
            return false;
    }
    bool sound = table->sums[info->runs] <= MOST_RUNS && add_shares(table);
    for (size_t i = 0; i < table->count; i++)
        sound &= !table->lines[i].spreads.failed;
    for (size_t i = 0, count = table->places->length; i < count; i++)
        *places[i] = table->sums[i + 1];
    FOR_EACH (site, info->sites)
        sound &= site_total(site) < UINT64_MAX;
    return sound;
}
