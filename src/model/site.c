#include "model/site.h"

#include <string.h>

uint64_t rows_total(row_list rows)
{
    uint64_t total = 0;
    FOR_EACH (row, rows)
        total = saturating_add(total, row->count);
    return total;
}

const struct row *rows_find(row_list rows, const char *name)
{
    FOR_EACH (row, rows) {
        if (row->name && !strcmp(row->name, name))
            return row;
    }
    return NULL;
}

bool rows_all_named(row_list rows)
{
    FOR_EACH (row, rows) {
        if (!row->name || !*row->name)
            return false;
    }
    return true;
}

static int compare_row_names(const void *a, const void *b)
{
    return strcmp(((const struct row *)a)->name, ((const struct row *)b)->name);
}

static int compare_row_ranks(const void *a, const void *b)
{
    uint64_t a_count = ((const struct row *)a)->count, b_count = ((const struct row *)b)->count;
    return a_count != b_count ? COMPARE(b_count, a_count) : compare_row_names(a, b);
}

void rows_sort_by_name(row_list rows)
{
    SORT(rows, compare_row_names);
}

void rows_rank(row_list rows)
{
    SORT(rows, compare_row_ranks);
}

void rows_sort_by_count(row_list rows)
{
    /* Insertion keeps ties in the VM's order, but is quadratic. No VM keeps more rows than this, so
     * a longer list has no such order and is sorted the quick way.
     */
    enum { MOST_ROWS_OF_A_VM = 64 };
    for (size_t sorted = 1; sorted < rows.length; sorted++) {
        struct row row = rows.items[sorted];
        size_t place = sorted;
        if (sorted > MOST_ROWS_OF_A_VM && rows.items[place - 1].count < row.count) {
            rows_rank(rows);
            return;
        }
        for (; place && rows.items[place - 1].count < row.count; place--)
            rows.items[place] = rows.items[place - 1];
        rows.items[place] = row;
    }
}

uint64_t site_other(const struct site *site)
{
    if (!(site->kind->fields & SITE_HAS_OTHER) || site->known & SITE_HAS_OTHER)
        return site->other;
    bool more_types = site->known & SITE_HAS_MORPHISM ? site->morphism > site->rows.length
                                                      : site->rows.length > 0;
    if (!more_types)
        return 0;
    uint64_t total = site_total(site), listed = rows_total(site->rows);
    return total > listed ? total - listed : 0;
}

void site_drop_derivable_other(struct site *site)
{
    struct site plain = *site;
    plain.known &= ~(uint32_t)SITE_HAS_OTHER;
    plain.other = 0;
    if (site_other(&plain) == site_other(site))
        *site = plain;
}

uint32_t site_morphism(const struct site *site)
{
    if (site->kind->rows != ROWS_TYPES)
        return 0;
    if (site->known & SITE_HAS_MORPHISM)
        return site->morphism;
    return (uint32_t)site->rows.length + (site_other(site) > 0);
}

const char *morphism_name(uint32_t morphism)
{
    static const char *const names[] = {"No types", "Monomorphic", "Bimorphic", "Megamorphic"};
    return names[MIN_OF(morphism, LENGTH_OF(names) - 1)];
}

int compare_optional_names(const char *a, const char *b)
{
    if (a == b)
        return 0;
    return a && b ? strcmp(a, b) : COMPARE(a != NULL, b != NULL);
}

bool arm_is_number(const char *name)
{
    name += *name == '-';
    return *name && !name[strspn(name, "0123456789")];
}

static int compare_arms(const char *a, const char *b)
{
    return a && b && arm_is_number(a) != arm_is_number(b) ? 0 : compare_optional_names(a, b);
}

int site_compare_fully(const struct site *a, const struct site *b)
{
    bool in_code = a->kind->in_code && b->kind->in_code;
    if (a->index != b->index && (in_code || a->kind == b->kind))
        return COMPARE(a->index, b->index);
    if (a->kind != b->kind || !in_code)
        return COMPARE((uintptr_t)a->kind, (uintptr_t)b->kind);
    int order = compare_optional_names(a->op, b->op);
    if (order || a->kind->rows != ROWS_ARMS)
        return order;
    order = COMPARE(a->rows.length, b->rows.length);
    for (size_t i = 0; !order && i < a->rows.length; i++)
        order = compare_arms(a->rows.items[i].name, b->rows.items[i].name);
    return order;
}

uint64_t site_moments(const struct site *site, uint64_t runs, const struct row *row,
                      struct moments *moments)
{
    if (site->known & SITE_HAS_SPREAD) {
        *moments = row ? row->moments : site->moments;
        return site->moment_runs;
    }
    runs = site_spread_is_implied(site, runs) ? runs : 0;
    *moments = moments_of_equal_runs(site_share(site, row), runs);
    return runs;
}

void site_forget_spread(struct site *site)
{
    site->known &= ~(uint32_t)SITE_HAS_SPREAD;
    site->spread = (struct spread){0};
    site->moments = (struct moments){0};
    site->moment_runs = 0;
    FOR_EACH (row, site->rows)
        *row = (struct row){.name = row->name, .count = row->count};
}
