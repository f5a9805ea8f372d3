/* Adding up the sites of one method's records. */
#include "model/combine_parts.h"
#include "model/value_type.h"

#include <string.h>

/* One record's way through its sites. */
struct part {
    const struct profiling_info *info;
    uint64_t weight;
    size_t passed;
    const struct site *site; /* its form of the site being added up, or NULL */
};

typedef SPAN(struct part) part_list;

#define FOR_EACH_PRESENT(part, parts)                                                              \
    FOR_EACH (part, parts)                                                                         \
        if ((part)->site)

static void widen(struct spread *spread, struct spread by, bool first)
{
    spread->low = first ? by.low : MIN_OF(spread->low, by.low);
    spread->high = first ? by.high : MAX_OF(spread->high, by.high);
}

/* site_spread() for a site that is known to have one, without adding up its total for each row. */
static struct spread row_spread(const struct site *site, uint64_t total, const struct row *row)
{
    uint32_t share = share_of(row->count, total);
    return site->known & SITE_HAS_SPREAD ? row->spread : (struct spread){share, share};
}

static void join_values(enum family family, part_list parts, struct site *sum)
{
    enum site_value_kind value_kind = site_kinds[sum->kind].value_kind;
    FOR_EACH_PRESENT (part, parts) {
        const struct site *site = part->site;
        if (value_kind == VALUE_TYPE && sum->known & SITE_HAS_VALUE)
            sum->value = value_type_join(family, sum->value, site->value);
        else
            sum->value |= site->value;
        if (sum->known & site->known & SITE_HAS_ARRAY)
            sum->array = value_type_join(family, sum->array, site->array);
        else
            sum->array |= site->array;
        if (site->op)
            sum->op = !sum->op || !strcmp(sum->op, site->op) ? site->op : TARGET_MANY;
        sum->flags |= site->flags;
        sum->known |= site->known;
    }
}

/* Returns how many parts had a spread. */
static size_t add_counts(struct combiner *combiner, part_list parts, struct site *restrict sum)
{
    size_t spreads = 0;
    FOR_EACH_PRESENT (part, parts) {
        const struct site *site = part->site;
        struct spread spread;
        sum->known |= site->known;
        sum->null_seen |= site->null_seen;
        add_weighted(&sum->count, site->count, part->weight, combiner->notes);
        add_weighted(&sum->taken, site->taken, part->weight, combiner->notes);
        add_weighted(&sum->out_of, site_total(site), part->weight, combiner->notes);
        if (site->kind == SITE_TYPE) {
            sum->morphism = MAX_OF(sum->morphism, site_morphism(site));
            add_weighted(&sum->other, site_other(site), part->weight, combiner->notes);
            add_weighted(&sum->failed, site->failed, part->weight, combiner->notes);
            add_weighted(&sum->other_callees, site->other_callees, part->weight, combiner->notes);
        }
        if (site_spread(site, part->info->runs, NULL, &spread))
            widen(&sum->spread, spread, !spreads++);
    }
    return spreads;
}

static bool add_arms(struct combiner *combiner, part_list parts, row_list arms, struct site *sum)
{
    sum->rows.length = arms.length;
    sum->rows.items = arena_allocate(combiner->arena, arms.length, sizeof *arms.items);
    if (!sum->rows.items)
        return false;
    size_t spreads = 0;
    FOR_EACH_PRESENT (part, parts) {
        const struct site *site = part->site;
        struct spread spread;
        bool has_spread = site_spread(site, part->info->runs, NULL, &spread);
        uint64_t total = site_total(site);
        for (size_t i = 0; i < arms.length; i++) {
            struct row *arm = &sum->rows.items[i];
            arm->name = arms.items[i].name;
            add_weighted(&arm->count, site->rows.items[i].count, part->weight, combiner->notes);
            if (has_spread)
                widen(&arm->spread, row_spread(site, total, &site->rows.items[i]), !spreads);
        }
        spreads += has_spread;
    }
    return true;
}

static bool add_types(struct combiner *combiner, part_list parts, size_t spreads, struct site *sum)
{
    FOR_EACH_PRESENT (part, parts) {
        const struct site *site = part->site;
        struct spread spread;
        bool has_spread = site_spread(site, part->info->runs, NULL, &spread);
        uint64_t total = site_total(site);
        FOR_EACH (row, site->rows) {
            struct summed_row *type = combiner_add_row(combiner, row, part->weight);
            if (!type)
                return false;
            if (has_spread)
                widen(&type->row.spread, row_spread(site, total, row), !type->spreads++);
        }
    }
    FOR_EACH (type, combiner->rows) {
        if (type->spreads < spreads) /* some run did not see it */
            type->row.spread.low = 0;
    }
    if (!combiner_take_rows(combiner, &sum->rows))
        return false;
    rows_rank(sum->rows);
    FOR_EACH_PRESENT (part, parts) {
        if (part->site->callees.length &&
            !combiner_add_rows(combiner, part->site->callees, part->weight))
            return false;
    }
    if (!combiner_take_rows(combiner, &sum->callees))
        return false;
    rows_rank(sum->callees);
    return true;
}

static bool add_traps(struct combiner *combiner, part_list parts, struct site *sum)
{
    FOR_EACH_PRESENT (part, parts) {
        if (part->site->traps.length &&
            !combiner_add_rows(combiner, part->site->traps, part->weight))
            return false;
    }
    if (!combiner->rows.length)
        return true;
    if (!combiner_take_rows(combiner, &sum->traps))
        return false;
    rows_sort_by_name(sum->traps);
    return true;
}

/* Stores a number only if it cannot be derived, so that equal data has one form. */
static void drop_derivable_counts(struct site *sum)
{
    uint64_t total = sum->out_of, other = sum->other;
    sum->known &= (uint16_t) ~(SITE_HAS_OUT_OF | SITE_HAS_OTHER);
    sum->out_of = sum->other = 0;
    if (sum->kind == SITE_TYPE && (sum->rows.length || sum->morphism)) {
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

static bool same_spread(struct spread a, struct spread b)
{
    return a.low == b.low && a.high == b.high;
}

static bool spread_is_derivable(const struct site *sum, uint64_t runs)
{
    struct site plain = *sum;
    struct spread derived;
    plain.known &= (uint16_t)~SITE_HAS_SPREAD;
    if (!site_spread(&plain, runs, NULL, &derived) || !same_spread(derived, sum->spread))
        return false;
    uint64_t total = site_total(&plain);
    FOR_EACH (row, sum->rows) {
        if (!same_spread(row_spread(&plain, total, row), row->spread))
            return false;
    }
    return true;
}

static void settle_spread(struct site *sum, bool has_spread, uint64_t runs)
{
    if (has_spread && !spread_is_derivable(sum, runs))
        sum->known |= SITE_HAS_SPREAD;
    else
        site_forget_spread(sum);
}

static bool add_jvm_site(struct combiner *combiner, part_list parts, const struct site *first,
                         const struct profiling_info *result, struct site *sum)
{
    sum->op = first->op;
    size_t spreads = add_counts(combiner, parts, sum);
    FOR_EACH (part, parts)
        sum->exception_seen |= (uint8_t)profiling_info_exception_at(part->info, part->site);
    if (sum->exception_seen == result->exception_seen)
        sum->exception_seen = TRI_UNKNOWN;
    if ((sum->kind == SITE_SWITCH && !add_arms(combiner, parts, first->rows, sum)) ||
        (sum->kind == SITE_TYPE && !add_types(combiner, parts, spreads, sum)) ||
        !add_traps(combiner, parts, sum))
        return false;
    drop_derivable_counts(sum);
    settle_spread(sum, spreads, result->runs);
    return true;
}

/* Moves the parts on to the least site that any has left, and returns it. */
static const struct site *next_site(part_list parts)
{
    const struct site *least = NULL;
    struct part *first_with_least = parts.items;
    FOR_EACH (part, parts) {
        part->passed += part->site != NULL;
        part->site = NULL;
        if (part->passed == part->info->sites.length)
            continue;
        const struct site *site = &part->info->sites.items[part->passed];
        int order = least ? site_compare(site, least) : -1;
        if (order <= 0)
            part->site = site;
        if (order < 0) {
            least = site;
            for (; first_with_least < part; first_with_least++)
                first_with_least->site = NULL;
        }
    }
    return least;
}

/* JVMCI text does not show what kind of site it is until the site has run. */
static bool is_blank(const struct site *site)
{
    return !site->op && site->kind >= SITE_CALL && !site->count && !site->traps.length;
}

/* Lets the last site go if it is a blank beside the same site from a run that reached it. */
static void absorb_blank(site_list *sites)
{
    struct site *last = &sites->items[sites->length - 1];
    if (sites->length < 2 || last[-1].index != last->index || !is_blank(last))
        return;
    last[-1].null_seen |= last->null_seen;
    last[-1].exception_seen |= last->exception_seen;
    *last = (struct site){0};
    sites->length--;
}

/* Whether a part has something else at this bci. Contexts may differ there in the same code. */
static bool parts_disagree(part_list parts, const struct site *site)
{
    FOR_EACH (part, parts) {
        const struct site *own =
            part->site ? NULL : profiling_info_site_at(part->info, site->index);
        if (own && !part->info->contexts.length && !is_blank(own) && !is_blank(site))
            return true;
    }
    return false;
}

struct error *combine_sites(struct combiner *combiner, const struct weighted_info *infos,
                            size_t count, struct profiling_info *result)
{
    part_list parts = {arena_allocate(combiner->arena, count, sizeof *parts.items), count};
    TRY_ALLOCATE(parts.items);
    size_t capacity = 0;
    for (size_t i = 0; i < count; i++) {
        parts.items[i] = (struct part){.info = infos[i].info, .weight = infos[i].weight};
        capacity = MAX_OF(capacity, infos[i].info->sites.length);
    }
    site_list *sites = &result->sites;
    TRY_ALLOCATE(sites->items = arena_allocate(combiner->arena, capacity, sizeof *sites->items));
    for (const struct site *site; (site = next_site(parts));) {
        if (sites->length == capacity) {
            struct site *grown = arena_allocate(combiner->arena, capacity *= 2, sizeof *grown);
            TRY_ALLOCATE(grown);
            sites->items = memcpy(grown, sites->items, sites->length * sizeof *grown);
        }
        struct site *sum = &sites->items[sites->length++];
        sum->kind = site->kind;
        sum->index = site->index;
        if (combiner->family != FAMILY_JVM) {
            join_values(combiner->family, parts, sum);
            FOR_EACH (part, parts) {
                if (!part->site && part->info->sites.length)
                    *combiner->notes |= COMBINE_CODE_DIFFERS;
            }
            continue;
        }
        TRY_ALLOCATE(add_jvm_site(combiner, parts, site, result, sum));
        if (parts_disagree(parts, site))
            *combiner->notes |= COMBINE_CODE_DIFFERS;
        absorb_blank(sites);
    }
    return NULL;
}
