/* The kinds of site in V8's profiles. A row counts the processes and threads that had it. */
#include "family/v8/family.h"

#include "family/v8/shape.h"
#include "model/combine_parts.h"
#include "model/describe.h"
#include "model/validate.h"

const char *const cache_state_names[] = {"unused", "monomorphic", "polymorphic", "megamorphic",
                                         NULL};

static const char *validate(const struct profile_header *header, const struct profiling_info *info,
                            struct site *site)
{
    (void)header;
    (void)info;
    if (site->callees.length || site->null_seen || site->exception_seen ||
        (site->rows.length && site->kind->rows == ROWS_NONE) ||
        (site->traps.length && site->kind != SITE_DEOPTIMIZATION))
        return "it has data that this family does not record";
    if (site->index < 0 || !site->op)
        return "it needs an op, and an index that is not negative";
    if (site_is_access(site) &&
        (site->value < CACHE_MONOMORPHIC || site->value > CACHE_MEGAMORPHIC ||
         site->flags > ACCESS_SAW_DICTIONARY))
        return "it is in no state that an inline cache has";
    if (site->flags == 0)
        site->known &= ~(uint32_t)SITE_HAS_FLAGS;
    if (validate_reasons(site->rows))
        return "a shape has no name, or is a duplicate";
    return validate_reasons(site->traps);
}

static bool combine(struct combiner *combiner, struct site_sum *sum)
{
    struct site *site = sum->site;
    row_list *names = site->kind == SITE_DEOPTIMIZATION ? &site->traps : &site->rows;
    FOR_EACH_PRESENT (part, sum->parts) {
        site->value = MAX_OF(site->value, part->site->value);
        if (!combiner_add_rows(combiner, part->site->rows, part->weight) ||
            !combiner_add_rows(combiner, part->site->traps, part->weight))
            return false;
    }
    if (!combiner_take_rows(combiner, names))
        return false;
    rows_sort_by_name(*names);
    return true;
}

static void put_times(struct buffer *out, const struct site *site, uint64_t runs)
{
    put_counted(out, site->count, "time");
    if (runs > 1) {
        put_string(out, " in ");
        put_counted(out, runs, "run");
    }
}

static void put_shapes(struct buffer *out, row_list shapes)
{
    for (size_t i = 0; i < MIN_OF(shapes.length, MOST_TESTED_SHAPES + 1); i++) {
        put_string(out, i ? " | " : "");
        put_brief_shape(out, shapes.items[i].name, shapes);
    }
    put_string(out, shapes.length > MOST_TESTED_SHAPES + 1 ? " | more" : "");
}

/* A dictionary is the worst news, and then a shape that is new. */
static const char *shape_to_explain(const struct site *site, const struct site *before)
{
    const char *chosen = NULL;
    FOR_EACH (row, site->rows) {
        if (before && rows_find(before->rows, row->name))
            continue;
        if (strstr(row->name, SHAPE_DICTIONARY))
            return row->name;
        chosen = site->rows.length > 1 ? row->name : NULL;
    }
    return chosen;
}

void put_access(struct buffer *out, const struct site *site, uint64_t runs,
                const struct site *before)
{
    static const char *const states[] = {"Unused", "Monomorphic", "Polymorphic", "Megamorphic"};
    const char *odd = shape_to_explain(site, before);
    put_format(out, "%s%s", states[site->value], site->rows.length ? ": " : "");
    put_shapes(out, site->rows);
    if (site->known & SITE_HAS_COUNT) {
        put_string(out, " (");
        put_times(out, site, runs);
        put_char(out, ')');
    }
    if (odd) {
        put_string(out, "; ");
        put_brief_shape(out, odd, site->rows);
        put_char(out, ' ');
        put_shape_difference(out, odd, site->rows);
    } else if (site->value == CACHE_MEGAMORPHIC && site->rows.length == 1) {
        put_string(out, "; it is the key that varies");
    }
}

static void describe(struct buffer *out, const struct family *family, const struct site *site,
                     uint64_t runs)
{
    (void)family;
    if (site_is_access(site))
        put_access(out, site, runs, NULL);
    else if (site->kind == SITE_CREATION)
        put_shapes(out, site->rows);
    else
        put_times(out, site, runs);
}

enum { ACCESS = SITE_HAS_COUNT | SITE_HAS_VALUE | SITE_HAS_FLAGS };

/* The log has a site only once it has run. */
#define LOGGED                                                                                     \
    .in_code = true, .is_incidental = true, .validate = validate, .combine = combine,              \
    .describe = describe

const struct site_kind v8_kinds[V8_KIND_COUNT] = {
    {"load", "Load info", "Load", ACCESS, ROWS_TYPES, LOGGED},
    {"store", "Store info", "Store", ACCESS, ROWS_TYPES, LOGGED},
    {"statement", "Statement info", "Statement", SITE_HAS_COUNT, .is_plain = true, LOGGED},
    {"creation", "Creation info", "Creation", 0, ROWS_TYPES, .is_plain = true, LOGGED},
    {"deoptimization", "Deoptimization info", "Deoptimization", SITE_HAS_COUNT, LOGGED},
};
