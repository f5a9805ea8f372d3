/* Reading the counts and flags whose meaning depends on which VM wrote the dump. */
#include "family/jvm/hotspot/dump.h"

#include "family/jvm/cost/estimate.h"
#include "family/jvm/name.h"
#include "family/jvm/thrown.h"
#include "model/combine.h"
#include "model/validate.h"

enum { NULL_SEEN = 1, OLD_EXCEPTION_SEEN = 2, EXCEPTION_SEEN = 8 };
enum { DEFAULT_WIDTH = 2, MOST_WIDTH = 8 };

/*
 * TypeProfileWidth, from the size of a type record: a header, one or two counts, and two cells a
 * row. A branch record is a header and three cells. 0 if the dump does not show it.
 */
static uint32_t measured_width(const struct dump *dump)
{
    uint64_t cell = dump->branch_record_size == 32 ? 8 : 4;
    uint64_t fixed = dump->branch_record_size - (dump->has_nonprofiled_count ? 1 : 2) * cell;
    if (dump->branch_record_size < 4 * cell || dump->type_record_size <= fixed)
        return 0;
    uint64_t rows = dump->type_record_size - fixed, width = rows / (2 * cell);
    bool fits = rows % (2 * cell) == 0 && width >= dump->most_rows && width <= MOST_WIDTH;
    return fits ? (uint32_t)width : 0;
}

static void settle_types(const struct dump *dump, const struct profiling_info *info, size_t width,
                         const struct raw_counts *raw, struct site *site)
{
    uint64_t count = raw->count, nonprofiled = raw->nonprofiled;
    if (site_is_type_check(site)) {
        /* Up to JDK 21, the count goes down from 0 for each check that fails. */
        if (count > INT32_MAX && (dump->old_layout || !info->wrapped)) {
            site->failed = (UINT64_C(1) << 32) - count;
            site->known |= SITE_HAS_FAILED;
        }
        if (dump->old_layout || site->failed)
            count = nonprofiled;
    } else if (site->callees.length > 1 && nonprofiled) {
        site->other_callees = nonprofiled;
        site->known |= SITE_HAS_OTHER_CALLEES;
    }
    site->count = rows_total(site->rows) + count;
    /* While rows are free, the count is of calls that bound statically, and not of other types. */
    site->morphism = (uint32_t)site->rows.length + (count && site->rows.length >= width);
    if (site->morphism)
        site->known |= SITE_HAS_MORPHISM;
}

static bool any_exception_flag(const struct dump *dump, unsigned flag)
{
    FOR_EACH (raw, dump->raw) {
        if (raw->flags & flag)
            return true;
    }
    return false;
}

/* The estimate needs the rows in the order of their arrival, which this loses. */
static struct error *put_in_order(struct dump *dump)
{
    struct profile *profile = dump->builder.profile;
    FOR_EACH (info, profile->methods) {
        FOR_EACH (site, info->sites) {
            if (site->kind != SITE_TYPE)
                continue;
            rows_sort_by_count(site->rows);
            TRY_ALLOCATE(rows_number_repeats(&profile->arena, site->rows) &&
                         rows_number_repeats(&profile->arena, site->callees));
        }
        struct error *fault = validate_info(&profile->header, info);
        if (fault)
            return input_locate(dump->builder.input, dump->rest.start, fault);
    }
    return NULL;
}

struct error *dump_settle(struct dump *dump, bool records_exceptions)
{
    struct profile *profile = dump->builder.profile;
    struct profile_header *header = &profile->header;
    TRY(lambda_rename_all(dump));
    uint32_t measured = measured_width(dump);
    if (measured)
        header->producer.type_width = measured;
    if (!header->producer.mode && dump->has_recompiled) /* only speculating code is recompiled */
        header->producer.mode = MODE_TIERED;
    size_t width = MAX_OF(header->producer.type_width ? header->producer.type_width : DEFAULT_WIDTH,
                          dump->most_rows);
    unsigned exception_flag = dump->old_layout ? OLD_EXCEPTION_SEEN : EXCEPTION_SEEN;
    records_exceptions |= dump->ran_jvmci || any_exception_flag(dump, exception_flag);
    TRY(jvm_state_source(&profile->arena, &header->producer, SOURCE_HOTSPOT, !dump->old_layout));
    size_t settled = 0;
    FOR_EACH (info, profile->methods) {
        info->exception_seen = records_exceptions ? TRI_FALSE : TRI_UNKNOWN;
        FOR_EACH (site, info->sites) {
            const struct raw_counts *raw = &dump->raw.items[settled++];
            if (site->kind == SITE_TYPE || site->kind == SITE_CALL)
                site->null_seen = (uint8_t)tristate_of(raw->flags & NULL_SEEN);
            if (raw->flags & exception_flag)
                site->exception_seen = TRI_TRUE;
            if (site->kind == SITE_TYPE)
                settle_types(dump, info, width, raw, site);
        }
    }
    TRY(dump_label_switches(dump));
    if (dump->builder.input->may_be_partial) /* cost is a share of a whole run */
        TRY(producer_add(&profile->arena, &header->producer.sources, SOURCE_PARTIAL));
    else
        TRY(estimate_cost(profile, (step_list){dump->steps.items, dump->steps.length},
                          dump->step_counts.items, dump->hierarchy));
    TRY(put_in_order(dump));
    unsigned notes = 0;
    TRY(combine_equal_records(profile, &notes)); /* one class in two loaders */
    combine_as_one_run(profile);
    return count_thrown(profile);
}
