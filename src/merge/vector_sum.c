#include "merge/vector_sum.h"

#include "merge/counter_table.h"
#include "merge/walk.h"
#include "model/combine.h"
#include "model/validate.h"

void vector_adder_deinit(struct vector_adder *adder)
{
    vector_release(&adder->places);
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
    if (info->deoptimizations.length) /* the sum gains entries for their runs */
        return false;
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

struct error *vector_sum(struct vector_adder *adder, const struct stored_part *parts, size_t count,
                         struct arena *arena, struct profiling_info *sum, bool *added)
{
    *added = false;
    if (!parts_are_twins(parts, count))
        return NULL;
    struct packed_record first = parts->record;
    TRY_ALLOCATE(packed_read_shape(&first, adder->header->family, parts->reader->strings, arena,
                                   true, sum, &adder->places));
    if (first.shape.failed || first.names.failed || !shape_is_steady(sum))
        return NULL;
    struct counter_table table = {sum, &adder->places, .parts = parts, .count = count};
    TRY_ALLOCATE(counter_table_allocate(&table, arena));
    if (!counter_table_add_up(&table))
        return NULL;
    struct error *fault = validate_info(adder->header, sum);
    if (error_is_no_memory(fault))
        return fault;
    /* In a family that counts runs, 0 stands for all the runs of that part. */
    *added = !fault && !(table.lacks_runs && sum->runs);
    error_destroy(fault);
    sum->known |= INFO_HAS_WORK_RANGE;
    return *added ? combine_settle(arena, adder->header, sum) : NULL;
}
