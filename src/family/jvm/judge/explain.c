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

static double cost_of_recursion(const struct comparison *comparison, enum side side)
{
    const struct profiling_info *info = comparison->infos[side];
    section_list own = info ? sections_tagged(info->sections, SECTION_COST) : (section_list){0};
    struct section_entry all = {SECTION_COST, KEY_RECURSIVE,
                                .count = sections_total(own, KEY_RECURSIVE)};
    return ledger_price(comparison->ledger, side, (section_list){&all, 1}).parts[COST_INLINING];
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
    double outside = cost_left_out(comparison, NEW) - cost_left_out(comparison, OLD);
    double recursive = cost_of_recursion(comparison, NEW) - cost_of_recursion(comparison, OLD);
    if (cost->part == COST_INLINING &&
        (outside + recursive) / (cost->sides[NEW] - cost->sides[OLD]) > 0.5) {
        put_cost_evidence(out, comparison, side); /* its own size has nothing to do with it */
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
    put_counted(out,
                round_count(MAX_OF(cost->sides[side] - cost_left_out(comparison, side) -
                                       cost_of_recursion(comparison, side),
                                   0) *
                            comparison->ledger->base / each),
                "call");
    put_string(out, " not inlined");
}
