/* Reading the counts and flags whose meaning depends on which VM they come from. */
#include "family/jvm/code/stages.h"

#include "family/jvm/cost/estimate.h"
#include "family/jvm/family.h"
#include "family/jvm/name.h"
#include "family/jvm/thrown.h"
#include "model/combine.h"
#include "model/validate.h"

enum { NULL_SEEN = 1, OLD_EXCEPTION_SEEN = 2, EXCEPTION_SEEN = 8 };
enum { DEFAULT_WIDTH = 2 };

static void settle_types(const struct jvm_facts *facts, const struct profiling_info *info,
                         size_t width, const struct raw_counts *raw, struct site *site)
{
    uint64_t count = raw->count, nonprofiled = raw->nonprofiled;
    if (site_is_type_check(site)) {
        /* Up to JDK 21, the count goes down from 0 for each check that fails. */
        if (count > INT32_MAX && (facts->old_layout || !info->wrapped)) {
            site->failed = (UINT64_C(1) << 32) - count;
            site->known |= SITE_HAS_FAILED;
        }
        if (facts->old_layout || site->failed)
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

static bool any_exception_flag(const struct assembler *assembler, unsigned flag)
{
    FOR_EACH (raw, assembler->raw) {
        if (raw->flags & flag)
            return true;
    }
    return false;
}

/* Sorts the rows by count. Call it after the estimate, which needs them in the order of arrival. */
static struct error *put_in_order(struct assembler *assembler)
{
    struct profile *profile = assembler->builder.profile;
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
            return input_locate(assembler->builder.input, assembler->place, fault);
    }
    return NULL;
}

struct error *assembler_finish(struct assembler *assembler, const struct jvm_facts *facts)
{
    struct profile *profile = assembler->builder.profile;
    struct profile_header *header = &profile->header;
    TRY(lambda_rename_all(assembler));
    if (!header->producer.mode && facts->has_recompiled) /* only speculating code is recompiled */
        header->producer.mode = MODE_TIERED;
    size_t width = MAX_OF(header->producer.type_width ? header->producer.type_width : DEFAULT_WIDTH,
                          assembler->most_rows);
    unsigned exception_flag = facts->old_layout ? OLD_EXCEPTION_SEEN : EXCEPTION_SEEN;
    bool records_exceptions = facts->records_exceptions || assembler->ran_jvmci ||
                              any_exception_flag(assembler, exception_flag);
    TRY(jvm_state_source(&profile->arena, &header->producer, SOURCE_HOTSPOT, !facts->old_layout));
    size_t settled = 0;
    FOR_EACH (info, profile->methods) {
        info->exception_seen = records_exceptions ? TRI_FALSE : TRI_UNKNOWN;
        FOR_EACH (site, info->sites) {
            const struct raw_counts *raw = &assembler->raw.items[settled++];
            if (site->kind == SITE_TYPE || site->kind == SITE_CALL)
                site->null_seen = (uint8_t)tristate_of(raw->flags & NULL_SEEN);
            if (raw->flags & exception_flag)
                site->exception_seen = TRI_TRUE;
            if (site->kind == SITE_TYPE)
                settle_types(facts, info, width, raw, site);
        }
    }
    TRY(label_switches(assembler, facts->hierarchy));
    if (facts->is_partial) /* cost is a share of a whole run */
        TRY(producer_add(&profile->arena, &header->producer.sources, SOURCE_PARTIAL));
    else
        TRY(estimate_cost(profile, (step_list){assembler->steps.items, assembler->steps.length},
                          assembler->step_counts.items, facts->hierarchy, facts->skips_estimate));
    TRY(put_in_order(assembler));
    unsigned notes = 0;
    TRY(combine_equal_records(profile, &notes)); /* one class in two loaders */
    combine_as_one_run(profile);
    return count_thrown(profile);
}
