#include "merge/vector_sum.h"

#include "model/combine.h"
#include "model/validate.h"

/* The squares of the shares of this many runs still fit in 64 bits. */
enum { MOST_RUNS = 10000000 };

/* How one share differed between the runs so far. */
struct share_sum {
    struct spread spread;
    struct moments moments;
};

struct site_shares {
    uint64_t moment_runs;
    bool has_spread;
    struct share_sum own, *rows;
};

struct addition {
    struct profiling_info *info; /* has the counters of each part in turn, and then their sums */
    const struct counter_places *places;
    uint64_t *values, *sums; /* by place */
    struct site_shares *sites;
    struct count_range work;
    bool lacks_runs;
};

void vector_adder_deinit(struct vector_adder *adder)
{
    vector_release(&adder->places);
}

static bool same_bytes(struct cursor a, struct cursor b)
{
    size_t length = cursor_left(&a);
    if (length != cursor_left(&b))
        return false;
    const char *ours = cursor_bytes(&a, length).start, *theirs = cursor_bytes(&b, length).start;
    return ours == theirs || !memcmp(ours, theirs, length);
}

static bool same_names(const struct stored_part *a, const struct stored_part *b)
{
    name_list a_strings = a->reader->strings, b_strings = b->reader->strings;
    struct cursor a_names = a->record.names, b_names = b->record.names;
    if (a_strings.items == b_strings.items)
        return same_bytes(a_names, b_names);
    bool same = cursor_left(&a_names) == cursor_left(&b_names);
    while (same && cursor_left(&a_names)) {
        uint64_t a_number = cursor_little_endian(&a_names, PACKED_NAME_BYTES),
                 b_number = cursor_little_endian(&b_names, PACKED_NAME_BYTES);
        same = a_number < a_strings.length && b_number < b_strings.length &&
               a_strings.items[a_number] == b_strings.items[b_number];
    }
    return same;
}

/*
 * The numbers that are stored in the shape and yet may change when equal values are merged. A site
 * kind adds up `other` and `out_of`, and may do the same with any number but the three named here.
 */
static uint32_t unsteady_fields(const struct field *table, uint32_t steady)
{
    uint32_t fields = 0;
    FOR_EACH_FIELD (field, table) {
        if (!field_is_counter(field) &&
            (field->merge == MERGE_ADD || field->merge == MERGE_BY_KIND))
            fields |= field->known;
    }
    return fields & ~steady;
}

static bool shape_is_steady(const struct profiling_info *info)
{
    uint32_t known = 0;
    FOR_EACH (site, info->sites)
        known |= site->known;
    uint32_t steady = SITE_HAS_MORPHISM | SITE_HAS_VALUE | SITE_HAS_ARRAY;
    if (known & unsteady_fields(site_fields, steady) ||
        info->known & unsteady_fields(info_fields, 0))
        return false;
    /* A merge joins two entries of one type, so they must be in strictly rising order already. */
    FOR_EACH (context, info->contexts) {
        for (size_t i = 1; i < context->entries.length && context->entries.items[0].type; i++) {
            if (context->entries.items[i - 1].type >= context->entries.items[i].type)
                return false;
        }
    }
    return true;
}

static inline void add_share(struct share_sum *sum, struct spread spread, struct moments moments,
                             uint64_t weight)
{
    sum->spread.low = MIN_OF(sum->spread.low, spread.low);
    sum->spread.high = MAX_OF(sum->spread.high, spread.high);
    sum->moments.sum += moments.sum * weight;
    sum->moments.squares += moments.squares * weight;
}

static inline void add_equal_runs(struct share_sum *sum, uint32_t share, uint64_t runs)
{
    add_share(sum, (struct spread){share, share}, (struct moments){share, (uint64_t)share * share},
              runs);
}

/* Takes the spreads out of a site whose part had merged runs. False if they cannot be true. */
static bool add_stored_shares(struct site_shares *shares, struct site *site, uint64_t runs,
                              uint64_t weight)
{
    struct moments most = moments_of_equal_runs(SHARE_ALL, site->moment_runs);
    bool valid = site->moment_runs <= runs && site->moments.sum <= most.sum &&
                 site->moments.squares <= most.squares;
    add_share(&shares->own, site->spread, site->moments, weight);
    for (size_t i = 0; i < site->rows.length; i++) {
        const struct row *row = &site->rows.items[i];
        valid &= row->moments.sum <= most.sum && row->moments.squares <= most.squares;
        add_share(&shares->rows[i], row->spread, row->moments, weight);
    }
    shares->moment_runs += site->moment_runs * weight;
    shares->has_spread = true;
    site_forget_spread(site);
    return valid;
}

/* False if the site's counts are more than its total, as rounded or damaged ones may be. */
static inline bool add_shares(struct site_shares *shares, struct site *site, uint64_t runs,
                              uint64_t weight)
{
    uint64_t total = site_total(site);
    if (site->taken > total || (site->rows.length && rows_total(site->rows) > total))
        return false;
    if (site->known & SITE_HAS_SPREAD)
        return add_stored_shares(shares, site, runs, weight);
    if (!site_spread_is_implied(site, runs))
        return true;
    add_equal_runs(&shares->own, site_share(site, NULL), runs * weight);
    for (size_t i = 0; i < site->rows.length; i++)
        add_equal_runs(&shares->rows[i], share_of(site->rows.items[i].count, total), runs * weight);
    shares->moment_runs += runs * weight;
    shares->has_spread = true;
    return true;
}

/* False if a sum overflows. */
static bool add_vector(uint64_t *restrict sums, const uint64_t *restrict values, size_t count,
                       uint64_t weight)
{
    bool overflows = false;
    for (size_t i = 0; i < count; i++) {
        uint64_t weighted;
        overflows |= __builtin_mul_overflow(values[i], weight, &weighted);
        overflows |= __builtin_add_overflow(sums[i], weighted, &sums[i]);
    }
    return !overflows;
}

static void put_in_place(const struct counter_places *places, const uint64_t *values, size_t count)
{
    uint64_t *const *items = places->items;
    for (size_t i = 0; i < count; i++)
        *items[i] = values[i];
}

static bool add_part(struct addition *addition, const struct stored_part *part)
{
    struct profiling_info *info = addition->info;
    const struct counter_places *places = addition->places;
    struct cursor counters = part->record.counters;
    struct counter_form form = packed_read_counter_form(&counters);
    cursor_vector(&counters, form.width, addition->values, places->length);
    if (!add_vector(addition->sums, addition->values, places->length, part->weight))
        return false;
    put_in_place(places, addition->values, places->before_contexts);
    info->known &= ~(uint32_t)INFO_HAS_WORK_RANGE;
    packed_read_spreads(&counters, form, info);
    struct count_range work = profiling_info_work_range(info);
    uint64_t runs = info->runs, weight = part->weight;
    if (counters.failed || runs > part->reader->header->runs || work.low > work.high)
        return false;
    addition->lacks_runs |= !runs;
    addition->work.low = MIN_OF(addition->work.low, work.low);
    addition->work.high = MAX_OF(addition->work.high, work.high);
    struct site_shares *shares = addition->sites;
    FOR_EACH (site, info->sites) {
        if (!add_shares(shares++, site, runs, weight))
            return false;
    }
    return true;
}

static bool start_addition(struct addition *addition, struct arena *arena)
{
    const struct share_sum none = {.spread.low = SHARE_ALL};
    site_list sites = addition->info->sites;
    addition->values = arena_reserve(arena, addition->places->length, sizeof(uint64_t));
    addition->sums = arena_allocate(arena, addition->places->length, sizeof(uint64_t));
    addition->sites = arena_reserve(arena, sites.length, sizeof *addition->sites);
    /* Each row is a counter. */
    struct share_sum *rows = arena_reserve(arena, addition->places->before_contexts, sizeof *rows);
    if (!addition->values || !addition->sums || !addition->sites || !rows)
        return false;
    for (size_t i = 0; i < sites.length; i++) {
        addition->sites[i] = (struct site_shares){.own = none, .rows = rows};
        for (size_t row = 0; row < sites.items[i].rows.length; row++)
            *rows++ = none;
    }
    return true;
}

/* Puts the sums into the record. False if they are too large to be sure of. */
static bool finish_addition(const struct addition *addition)
{
    struct profiling_info *info = addition->info;
    put_in_place(addition->places, addition->sums, addition->places->length);
    const struct site_shares *shares = addition->sites;
    for (size_t i = 0; i < info->sites.length; i++, shares++) {
        struct site *site = &info->sites.items[i];
        if (site_total(site) == UINT64_MAX)
            return false;
        if (!shares->has_spread)
            continue;
        site->known |= SITE_HAS_SPREAD;
        site->moment_runs = shares->moment_runs;
        site->spread = shares->own.spread;
        site->moments = shares->own.moments;
        for (size_t row = 0; row < site->rows.length; row++) {
            site->rows.items[row].spread = shares->rows[row].spread;
            site->rows.items[row].moments = shares->rows[row].moments;
        }
    }
    info->known &= ~(uint32_t)INFO_HAS_WORK_RANGE;
    info->work_range = addition->work;
    if (addition->work.high)
        info->known |= INFO_HAS_WORK_RANGE;
    return info->runs <= MOST_RUNS;
}

/*
 * The sum is now a true record, but may hold numbers that can be derived. The general path knows
 * which, so it gets the sum as its only part. Contexts and sections need nothing more.
 */
static struct error *settle(const struct profile_header *header, struct arena *arena,
                            struct profiling_info *sum)
{
    unsigned notes = 0;
    struct profiling_info whole = *sum, part = *sum;
    part.contexts.length = part.sections.length = 0;
    TRY(combine_infos(arena, header, &(struct weighted_info){&part, 1}, 1, sum, &notes));
    sum->contexts = whole.contexts;
    sum->sections = whole.sections;
    return NULL;
}

struct error *vector_sum(struct vector_adder *adder, const struct stored_part *parts, size_t count,
                         struct arena *arena, struct profiling_info *sum, bool *added)
{
    *added = false;
    for (size_t i = 1; i < count; i++) {
        if (!same_bytes(parts->record.shape, parts[i].record.shape) ||
            !same_names(parts, &parts[i]))
            return NULL;
    }
    struct packed_record first = parts->record;
    TRY_ALLOCATE(packed_read_shape(&first, adder->header->family, parts->reader->strings, arena,
                                   sum, &adder->places));
    if (first.shape.failed || first.names.failed || !shape_is_steady(sum))
        return NULL;
    struct addition addition = {sum, &adder->places, .work.low = UINT64_MAX};
    TRY_ALLOCATE(start_addition(&addition, arena));
    for (size_t i = 0; i < count; i++) {
        if (!add_part(&addition, &parts[i]))
            return NULL;
    }
    if (!finish_addition(&addition))
        return NULL;
    struct error *fault = validate_info(adder->header, sum);
    if (error_is_no_memory(fault))
        return fault;
    /* In a family that counts runs, 0 stands for all the runs of that part. */
    *added = !fault && !(addition.lacks_runs && sum->runs);
    error_destroy(fault);
    return *added ? settle(adder->header, arena, sum) : NULL;
}
