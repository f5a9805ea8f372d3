/* The evidence for nulls, exceptions, traps and sizes. */
#include "family/jvm/judge/stages.h"

#include "family/jvm/c2/options.h"
#include "family/jvm/cost/keys.h"
#include "findings/decide_cost.h"
#include "model/baseline_words.h"
#include "model/describe.h"

void put_null_state(struct buffer *out, const struct comparison *comparison, enum side side)
{
    put_string(out, baseline_seen_words[comparison->sites[side]->null_seen]);
}

void put_exception_state(struct buffer *out, const struct comparison *comparison, enum side side)
{
    put_string(out, baseline_seen_words[profiling_info_exception_at(comparison->infos[side],
                                                                    comparison->sites[side])]);
}

void put_traps(struct buffer *out, const struct comparison *comparison, enum side side)
{
    put_reason_names(out, traps_on(comparison, side));
}

void put_size_evidence(struct buffer *out, const struct comparison *comparison, enum side side)
{
    const struct cost_subject *cost = &comparison->cost;
    const struct profiling_info *info = comparison->infos[side];
    struct c2_options options = c2_options_of(&comparison->headers[side]->producer);
    if (!info) {
        put_string(out, absence_on(comparison, side));
        return;
    }
    double at_calls =
        inlining_lost_at_calls(comparison, NEW) - inlining_lost_at_calls(comparison, OLD);
    if (cost->part == COST_INLINING && at_calls / (cost->sides[NEW] - cost->sides[OLD]) > 0.5) {
        put_cost_evidence(out, comparison, side); /* its own size has nothing to do with it */
        put_uninlined_callee(out, comparison, side);
        return;
    }
    put_counted(out, info->code_size, "byte");
    if (cost->part == COST_WORK) {
        put_format(out, " (the limit is %d); ", HUGE_METHOD_LIMIT);
        put_cost_evidence(out, comparison, side);
        return;
    }
    double each = cost_weight_of(FAMILY_JVM, KEY_TOO_BIG)->nanoseconds;
    put_format(out, " (the limit is %u at a hot call, and else %u); ", options.hot_inline_size,
               options.cold_inline_size);
    put_counted(
        out,
        round_count(MAX_OF(cost->sides[side] - inlining_lost_at_calls(comparison, side), 0) *
                    comparison->ledger->base / each),
        "call");
    put_string(out, " not inlined");
}
