#include "gate/timing.h"

#include <math.h>

static const struct {
    /*
     * Pocock's design: every look has the same tail, so small that all the looks together miss the
     * truth about 1% of the time on each side.
     */
    double tail;
    double likely_tail; /* the same for 10% */

    /* A few pairs may agree by luck, so their variance is pooled with that of typical pairs. */
    unsigned prior_freedom;
    double together_deviation, turns_deviation;

    /*
     * A JIT compiler now and then makes one run far slower, which a few pairs cannot reveal. So one
     * pair proves no less than a factor of 3, two of 1.55, three of 1.19 and four of 1.07.
     */
    double first_width, narrowing;
} design = {.tail = 0.001,
            .likely_tail = 0.02,
            .prior_freedom = 2,
            .together_deviation = 0.015,
            .turns_deviation = 0.05,
            .first_width = 1.1,
            .narrowing = 0.4};

struct measurement timing_measure(const struct timing *timing)
{
    const struct samples *ratios = &timing->ratios;
    if (ratios->count < 1)
        return (struct measurement){0};
    double prior = timing->is_in_turns ? design.turns_deviation : design.together_deviation;
    unsigned runs = (unsigned)ratios->count, freedom = design.prior_freedom + runs - 1;
    double variance = (design.prior_freedom * prior * prior + ratios->scatter) / freedom;
    double error = sqrt(variance / runs),
           least = design.first_width * pow(design.narrowing, runs - 1);
    double width = fmax(student_quantile(freedom, design.tail) * error, least),
           likely_width = fmax(student_quantile(freedom, design.likely_tail) * error, least);
    return (struct measurement){expm1(ratios->mean), expm1(ratios->mean - width),
                                expm1(ratios->mean + width), expm1(ratios->mean + likely_width),
                                runs};
}

bool timing_shows_whole_gain(const struct timing *timing)
{
    struct timing whole = {.ratios = timing->whole_ratios, .is_in_turns = timing->is_in_turns};
    return timing_measure(&whole).high < 0;
}

bool measurement_has_size(const struct measurement *measured)
{
    enum { ENOUGH_PAIRS = 4 };
    double change = log1p(measured->impact);
    return measured->runs >= ENOUGH_PAIRS || log1p(measured->high) - change < fabs(change) / 4;
}
