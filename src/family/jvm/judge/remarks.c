/* Remarks on how the two JVMs were recorded. */
#include "family/jvm/judge/stages.h"

#include "findings/remarks.h"
#include "model/describe.h"

bool modes_differ(const struct comparison *comparison)
{
    enum recording_mode old_mode = comparison->headers[OLD]->producer.mode,
                        new_mode = comparison->headers[NEW]->producer.mode;
    return old_mode && new_mode && old_mode != new_mode;
}

struct error *jvm_remark(struct comparison *comparison)
{
    const struct profile_header *old_header = comparison->headers[OLD],
                                *new_header = comparison->headers[NEW];
    struct buffer *out = &comparison->text;
    if (modes_differ(comparison)) {
        put_format(out,
                   "The sides were recorded in different modes (%s and %s), so hotness and "
                   "deoptimizations are not judged, and other findings are less certain.",
                   recording_mode_names[old_header->producer.mode],
                   recording_mode_names[new_header->producer.mode]);
        TRY(take_remark(comparison));
    }
    if (old_header->producer.mode == MODE_TIERED && new_header->producer.mode == MODE_TIERED) {
        put_string(
            out,
            "Both sides were recorded with the default tiers, whose counts cover only the warm-up, "
            "so findings are less certain.");
        TRY(take_remark(comparison));
    }
    if (old_header->producer.type_width && new_header->producer.type_width &&
        old_header->producer.type_width != new_header->producer.type_width) {
        put_format(out,
                   "The sides were recorded with different widths (%u and %u types a site), so "
                   "only what both could see is compared.",
                   old_header->producer.type_width, new_header->producer.type_width);
        TRY(take_remark(comparison));
    }
    if (comparison->ledger->has_cost &&
        !(producer_records(&old_header->producer, RECORDS_CLASSES) &&
          producer_records(&new_header->producer, RECORDS_CLASSES))) {
        put_string(
            out, "A side has no class hierarchy, so its estimate guesses which calls are bound, "
                 "and lacks slow type checks, native calls and some locks; profrecord records it.");
        TRY(take_remark(comparison));
    }
    size_t stuck = 0;
    FOR_EACH (pair, comparison->pairing->pairs)
        stuck += (pair->old_info && pair->old_info->wrapped) || latest_info(pair)->wrapped;
    if (stuck) {
        put_string(out, "Counters overflowed and may have wrapped in ");
        put_counted(out, stuck, "method");
        put_string(out, "; record a shorter run.");
        TRY(take_remark(comparison));
    }
    /* The cost of a run that is long enough is judged even if an edit left no site as it was. */
    bool has_judged_cost = comparison->ledger->has_cost &&
                           comparison->work_per_run[NEW] >= comparison->work_per_run[OLD] / 10 &&
                           comparison->work_per_run[NEW] >= comparison->thresholds[MIN_SAMPLES];
    if (!has_judged_cost &&
        (comparison->cooled_sites > comparison->warm_sites || !comparison->warm_sites)) {
        put_string(
            out,
            comparison->warm_sites
                ? "Most sites that were warm are now too cold to judge; did the run end early?"
                : "No site has enough samples on both sides to be judged; record a longer run.");
        TRY(take_remark(comparison));
    }
    return NULL;
}
