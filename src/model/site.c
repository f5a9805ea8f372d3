#include "model/site.h"

#include "model/family.h"

#include <string.h>

enum {
    JVM = 1 << FAMILY_JVM,
    DPL = 1 << FAMILY_CHAKRA_DPL,
    CHAKRA = 1 << FAMILY_CHAKRA | DPL,
    SHARES = SITE_HAS_COUNT | SITE_HAS_SPREAD | SITE_HAS_OUT_OF,
    TYPES = SITE_HAS_MORPHISM | SITE_HAS_OTHER | SITE_HAS_FAILED | SITE_HAS_OTHER_CALLEES,
    VALUE = SITE_HAS_VALUE,
    FLAGS = SITE_HAS_FLAGS,
    ACCESS = SITE_HAS_ARRAY | SITE_HAS_FLAGS,
};

const struct site_kind_info site_kinds[SITE_KIND_COUNT] = {
    {"branch", "Branch info", "Branch", JVM, SHARES | SITE_HAS_TAKEN, VALUE_NONE},
    {"switch", "Switch info", "Switch", JVM, SHARES, VALUE_NONE},
    {"type", "Type info", "Type", JVM, SHARES | TYPES, VALUE_NONE},
    {"call", "Call info", "Call", JVM, SITE_HAS_COUNT, VALUE_NONE},
    {"trap", "Trap info", "Trap", JVM, 0, VALUE_NONE},
    {"return", "Return type info", "Return type", CHAKRA, VALUE, VALUE_TYPE},
    {"elem", "Elem info", "Elem", CHAKRA, VALUE | ACCESS, VALUE_TYPE},
    {"param", "Param info", "Param", CHAKRA, VALUE, VALUE_TYPE},
    {"implicit_calls", "Implicit call flags", "Implicit call flags", CHAKRA, VALUE,
     VALUE_IMPLICIT_CALLS},
    {"loop_implicit_calls", "Loop implicit call flags", "Loop implicit call flags", CHAKRA,
     VALUE | FLAGS, VALUE_IMPLICIT_CALLS},
    {"length", "Length info", "Length", DPL, ACCESS, VALUE_NONE},
    {"store", "Store info", "Store", DPL, ACCESS, VALUE_NONE},
    {"array_creation", "Array creation info", "Array creation", DPL, FLAGS, VALUE_NONE},
    {"field", "Field info", "Field", DPL, VALUE | FLAGS, VALUE_TYPE},
    {"closure", "Closure variable info", "Closure variable", DPL, VALUE, VALUE_TYPE},
    {"call_site", "Call site info", "Call site", DPL, VALUE | FLAGS, VALUE_TYPE},
    {"apply_target", "Apply target info", "Apply target", DPL, VALUE | FLAGS, VALUE_TYPE},
    {"divide", "Divide info", "Divide", DPL, VALUE, VALUE_TYPE},
    {"switch_operand", "Switch operand info", "Switch operand", DPL, VALUE, VALUE_TYPE},
    {"this", "This info", "This", DPL, VALUE | FLAGS, VALUE_TYPE},
    {"function", "Function flags", "Function flags", DPL, FLAGS, VALUE_NONE},
};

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
    enum {
        MOST_ROWS_OF_A_VM = 64
    }; /* beyond it, insertion would be slow and order means nothing */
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
    if (site->kind != SITE_TYPE || site->known & SITE_HAS_OTHER)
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
    plain.known &= (uint16_t)~SITE_HAS_OTHER;
    plain.other = 0;
    if (site_other(&plain) == site_other(site))
        *site = plain;
}

uint32_t site_morphism(const struct site *site)
{
    if (site->kind != SITE_TYPE)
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

static bool op_starts_with(const struct site *site, const char *prefix)
{
    return site->op && !strncmp(site->op, prefix, strlen(prefix));
}

bool site_is_goto(const struct site *site)
{
    return site->kind == SITE_BRANCH &&
           (op_starts_with(site, "goto") || op_starts_with(site, "jsr"));
}

bool site_is_type_check(const struct site *site)
{
    return op_starts_with(site, "checkcast") || op_starts_with(site, "instanceof") ||
           op_starts_with(site, "aastore");
}

static int compare_optional_names(const char *a, const char *b)
{
    if (a == b)
        return 0;
    return a && b ? strcmp(a, b) : COMPARE(a != NULL, b != NULL);
}

int site_compare_fully(const struct site *a, const struct site *b)
{
    /* JVM sites are in code order; ChakraCore's are in sections, each with its own indexes. */
    bool jvm = site_kinds[a->kind].families & site_kinds[b->kind].families & JVM;
    if (a->index != b->index && (jvm || a->kind == b->kind))
        return COMPARE(a->index, b->index);
    if (a->kind != b->kind || !jvm)
        return COMPARE(a->kind, b->kind);
    int order = compare_optional_names(a->op, b->op);
    if (order || a->kind != SITE_SWITCH)
        return order;
    order = COMPARE(a->rows.length, b->rows.length);
    for (size_t i = 0; !order && i < a->rows.length; i++)
        order = compare_optional_names(a->rows.items[i].name, b->rows.items[i].name);
    return order;
}

void site_forget_spread(struct site *site)
{
    site->known &= (uint16_t)~SITE_HAS_SPREAD;
    site->spread = (struct spread){0};
    FOR_EACH (row, site->rows)
        row->spread = (struct spread){0};
}
