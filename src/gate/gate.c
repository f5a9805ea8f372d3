#include "gate/gate.h"

#include "model/run_facts.h"

#include <math.h>

static const struct {
    double false_alarms;    /* how often chance alone may carry a run past the margin */
    double rounding;        /* sums of rounded counts must not fail a budget of 0 */
    unsigned least_freedom; /* a variance from two runs alone can be small by luck */
    double most_runs;
    double steady;     /* runs whose deviation is under this part of the budget count as equal */
    double least_time; /* the layout of files and memory alone moves the clock by about half this */
    double least_borne_out; /* a real slowdown shows at least this part of its estimate */
} limits = {.false_alarms = 0.005,
            .rounding = 1e-9,
            .least_freedom = 2,
            .most_runs = 8,
            .steady = 0.25,
            .least_time = 0.01,
            .least_borne_out = 0.5};

static double freedom_of(struct samples runs)
{
    return fmax(runs.count - 1, 0);
}

static double freedom_of_both(const struct evidence *evidence)
{
    return freedom_of(evidence->old_runs) + freedom_of(evidence->new_runs);
}

/* The variance is pooled, so a side with one run borrows the other's. 0 if neither has two. */
static double log_margin(const struct evidence *evidence)
{
    const struct samples *old = &evidence->old_runs, *new = &evidence->new_runs;
    double freedom = freedom_of_both(evidence);
    if (freedom < 1)
        return 0;
    double variance = (old->scatter + new->scatter) / freedom *
                      (1 / fmax(old->count, 1) + 1 / fmax(new->count, 1));
    unsigned degrees = (unsigned)fmin(fmax(freedom, limits.least_freedom), UINT16_MAX);
    return student_quantile(degrees, limits.false_alarms) * sqrt(variance);
}

static bool is_over(const struct evidence *evidence, double impact)
{
    return impact > evidence->budget + limits.rounding;
}

/*
 * How far the cost may be off where own code and a built-in function replaced each other. Once the
 * clock has measured the change, there is no such doubt: a slow built-in would have shown.
 */
static struct range range_of_swap(const struct evidence *evidence)
{
    struct measurement measured = timing_measure(&evidence->timing);
    return measured.runs && measurement_has_size(&measured) ? (struct range){0} : evidence->swapped;
}

/* The cost rose by more than the budget and chance together. */
static struct verdict rule_on_rise(const struct evidence *evidence)
{
    if (evidence->is_same_code || evidence->may_be_same_code)
        return verdict_unjudged(OBSTACLE_SAME_CODE);
    if (!is_over(evidence, evidence->charged.low + evidence->turns_shift))
        return verdict_unjudged(OBSTACLE_TURNS);
    /* The work may only have moved out of a script that has no counts. */
    if (evidence->new_gaps & 1U << GAP_UNPARSED)
        return verdict_unjudged(OBSTACLE_NEW_GAP);
    /*
     * Work that the old side failed to count would look like a rise. If both sides have the gap,
     * such as an unrecorded child process, the rise in the rest is real. Overflowed counters are
     * the exception, since they falsify what was recorded.
     */
    if (evidence->old_gaps & (~evidence->new_gaps | 1U << GAP_COUNTERS))
        return verdict_unjudged(OBSTACLE_OLD_GAP);
    if (!is_over(evidence, evidence->charged.low + range_of_swap(evidence).low))
        return verdict_unjudged(OBSTACLE_SWAP);
    return (struct verdict){.ruling = RULING_FAIL};
}

/* What stands between a run that is not surely dearer and a pass. */
static enum obstacle obstacle_to_pass(const struct evidence *evidence)
{
    if (evidence->obstacle)
        return evidence->obstacle;
    /* The same code overflows its counters alike, but nothing vouches for an unrecorded child. */
    if (evidence->new_gaps & ~(evidence->is_same_code ? 1U << GAP_COUNTERS : 0))
        return OBSTACLE_NEW_GAP;
    if (evidence->is_same_code)
        return OBSTACLE_NONE;
    if (is_over(evidence, evidence->charged.low))
        return OBSTACLE_SPREAD;
    if (is_over(evidence, evidence->charged.high))
        return OBSTACLE_UNLISTED;
    if (is_over(evidence, evidence->charged.high + evidence->work_not_done))
        return OBSTACLE_LESS_WORK;
    if (is_over(evidence, evidence->charged.high + evidence->turns_shift))
        return OBSTACLE_TURNS;
    if (evidence->old_is_baseline && is_over(evidence, evidence->part_rise))
        return OBSTACLE_SLACK;
    return is_over(evidence, evidence->charged.high + range_of_swap(evidence).high) ? OBSTACLE_SWAP
                                                                                    : OBSTACLE_NONE;
}

static bool wants_more_runs(const struct evidence *evidence, const struct verdict *verdict)
{
    bool knows_spread =
        evidence->new_runs.count >= 2 && freedom_of_both(evidence) >= limits.least_freedom;
    if (evidence->new_runs.count >= limits.most_runs)
        return false;
    if (verdict->ruling == RULING_PASS)
        return !evidence->is_same_code &&
               is_over(evidence, evidence->charged.high + verdict->margin);
    if (verdict->ruling == RULING_FAIL)
        return !knows_spread;
    /* Two runs of a program with races may agree by luck, and so hide how far it varies. */
    return verdict->obstacle == OBSTACLE_SPREAD || verdict->obstacle == OBSTACLE_SAME_CODE ||
           (verdict->obstacle == OBSTACLE_TURNS && !knows_spread);
}

static struct verdict rule_on_counts(const struct evidence *evidence)
{
    if (evidence->obstacle == OBSTACLE_ENDED_EARLY || evidence->obstacle == OBSTACLE_ESTIMATES ||
        evidence->obstacle == OBSTACLE_DECISIONS)
        return verdict_unjudged(evidence->obstacle);
    double margin = (1 + evidence->impact) * -expm1(-log_margin(evidence));
    enum obstacle obstacle = obstacle_to_pass(evidence);
    struct verdict verdict = is_over(evidence, evidence->charged.low - margin)
                                 ? rule_on_rise(evidence)
                             : obstacle ? verdict_unjudged(obstacle)
                                        : (struct verdict){.ruling = RULING_PASS};
    verdict.margin = margin;
    verdict.has_gain =
        verdict.ruling == RULING_PASS && !evidence->is_same_code &&
        is_over(evidence,
                -evidence->impact - fmax(evidence->work_not_done, evidence->turns_shift) - margin);
    verdict.may_have_slack =
        verdict.has_gain || (verdict.ruling == RULING_PASS && !evidence->is_same_code &&
                             is_over(evidence, evidence->gross_rise));
    verdict.wants_more_runs = wants_more_runs(evidence, &verdict);
    return verdict;
}

double gate_time_budget(double budget)
{
    return fmax(budget, limits.least_time);
}

/*
 * A good time proves nothing if the run lasts for a set time, ended early or did less work, or if
 * an earlier gain that nobody blessed hides this change's cost.
 */
static bool clock_may_clear(const struct evidence *evidence, const struct verdict *counted)
{
    if (evidence->may_run_for_a_time && !evidence->is_same_code)
        return false;
    return counted->obstacle != OBSTACLE_ENDED_EARLY && counted->obstacle != OBSTACLE_LESS_WORK &&
           counted->obstacle != OBSTACLE_SLACK && !is_over(evidence, evidence->work_not_done);
}

/*
 * A rise that the clock is sure of fails, whatever the counts say. What the counts do not pass, the
 * clock passes only if it would have seen their rise, which shows in the warm part of the run
 * alone, or if the whole process is surely faster. Otherwise the counts' verdict stands.
 */
static struct verdict join_clock(const struct evidence *evidence, struct verdict counted)
{
    const struct timing *timing = &evidence->timing;
    struct measurement measured = timing_measure(timing);
    double budget = gate_time_budget(evidence->budget), low = measured.low - timing->accepted,
           high = measured.high - timing->accepted;
    double predicted =
        timing->warm_share * fmax(evidence->charged.high * limits.least_borne_out, budget);
    bool may_clear = counted.ruling != RULING_PASS && clock_may_clear(evidence, &counted);
    bool clears =
        may_clear && measured.impact - timing->accepted <= budget &&
        (measured.likely_high - timing->accepted < predicted || timing_shows_whole_gain(timing));
    struct verdict verdict = counted;
    if (low > budget)
        verdict = (struct verdict){.ruling = RULING_FAIL, .is_by_clock = true};
    else if (clears)
        verdict = (struct verdict){.ruling = RULING_PASS, .is_by_clock = true};
    else if (counted.ruling == RULING_PASS && high <= budget)
        verdict.is_by_clock = true;
    if (verdict.is_by_clock && verdict.ruling == RULING_PASS) {
        verdict.has_gain = measured.high < 0 && measured.impact < -budget &&
                           !is_over(evidence, evidence->work_not_done);
        verdict.may_have_slack |= verdict.has_gain;
        verdict.wants_more_runs = false;
    }
    bool is_open = low <= budget && (high > budget || (may_clear && !clears && low < predicted));
    verdict.overrules_counts = verdict.ruling != counted.ruling;
    verdict.margin = counted.margin;
    verdict.measured = measured;
    verdict.wants_more_time =
        measured.runs < MOST_PAIRS && (is_open || !measurement_has_size(&measured));
    return verdict;
}

/*
 * Samples are a coarse witness. A rise or a gain that they are sure of decides. One that is only
 * likely takes the verdict from counts that say otherwise, and gives none itself.
 */
static struct verdict join_samples(const struct evidence *evidence, struct verdict counted)
{
    const struct sampled_change *sampled = &evidence->sampled;
    double budget = gate_time_budget(evidence->budget),
           allowed = budget + evidence->timing.accepted;
    bool are_same_work = !evidence->old_gaps && !evidence->obstacle;
    bool has_gain = sampled->high < 0 && !(evidence->new_gaps & ~(1U << GAP_COUNTERS)) &&
                    !evidence->obstacle && clock_may_clear(evidence, &counted);
    struct verdict verdict = counted;
    if (sampled->low > allowed && are_same_work)
        verdict = (struct verdict){.ruling = RULING_FAIL};
    else if (has_gain)
        verdict = (struct verdict){.ruling = RULING_PASS, .has_gain = true, .may_have_slack = true};
    else if (counted.ruling == RULING_PASS
                 ? sampled->likely_low > allowed
                 : counted.ruling == RULING_FAIL && sampled->likely_high < 0)
        verdict = verdict_unjudged(OBSTACLE_SAMPLES);
    verdict.overrules_counts = verdict.ruling != counted.ruling;
    verdict.is_by_samples = verdict.ruling != RULING_UNJUDGED &&
                            (verdict.overrules_counts || verdict.has_gain != counted.has_gain);
    verdict.samples_agree =
        verdict.ruling == RULING_PASS ? has_gain : sampled->likely_low > allowed;
    verdict.margin = counted.margin;
    return verdict;
}

struct verdict gate_decide(const struct evidence *evidence)
{
    struct verdict counted = rule_on_counts(evidence);
    if (evidence->timing.ratios.count > 0)
        return join_clock(evidence, counted);
    /*
     * Samples assume that a slower machine takes longer. A benchmark that runs for a set time does
     * not, so its samples are not used.
     */
    return evidence->sampled.is_known && !evidence->is_same_code && !evidence->may_run_for_a_time
               ? join_samples(evidence, counted)
               : counted;
}

bool gate_wants_runs_for_baseline(struct samples runs, double budget)
{
    return runs.count < 2 ||
           (runs.count < limits.most_runs &&
            sqrt(runs.scatter / freedom_of(runs)) > fmax(budget * limits.steady, limits.rounding));
}
