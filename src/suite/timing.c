#include "suite/timing.h"

#include "clock/series.h"
#include "ledger/yardstick.h"
#include "model/describe.h"
#include "suite/sampling.h"

#include <math.h>

struct timer {
    const struct test *tests;
    const struct diff *diff;
    const struct run_options *options;
    struct series series;
    struct verdict verdict;
};

const char *obstacle_to_timing(const struct diff *diff)
{
    if (!diff->ledger.has_cost)
        return "the costs of the two sides cannot be compared";
    if (!ledger_has_equal_runs(&diff->ledger))
        return "the sides make different numbers of the calls that the cost is divided by";
    return NULL;
}

/*
 * Samples tell how much of the run is warm code. Until they are taken, the gate is given the share
 * that is most favourable to a pass.
 */
static void consult_gate(struct timer *timer)
{
    const struct reading *reading = &timer->series.reading;
    struct evidence evidence = timer->diff->evidence;
    evidence.timing = reading->timing;
    if (reading_has_pairs(reading))
        evidence.timing.warm_share = reading_warm_share(reading, !reading->why_unsampled);
    timer->verdict = gate_decide(&evidence);
}

static struct error *show(const struct timer *timer, const char *step)
{
    CLEANUP(buffer_deinit) struct buffer text = {0};
    const struct measurement *measured = &timer->verdict.measured;
    put_format(&text, "%s %s", step, timer->tests[NEW].name);
    if (measured->runs) {
        put_string(&text, ": ");
        put_impact(&text, measured->low);
        put_string(&text, " to ");
        put_impact(&text, measured->high);
        put_string(&text, " after ");
        put_counted(&text, measured->runs, "pair");
    }
    put_format(&text, ", at most %.0f s more", fmax(timer->series.deadline - seconds_now(), 0));
    timer->options->on_timing(buffer_string(&text));
    return buffer_status(&text);
}

static struct error *time_until_clear(struct timer *timer)
{
    struct series *series = &timer->series;
    for (consult_gate(timer);
         !series->is_over && (!timer->verdict.measured.runs || timer->verdict.wants_more_time);
         consult_gate(timer)) {
        TRY(show(timer, "timing"));
        TRY(series_add_pair(series));
    }
    return NULL;
}

/* A small change needs more samples to stand out, though not at the price of a long wait. */
static uint64_t runs_to_sample(const struct timer *timer)
{
    const double most_runs = 4, plain_change = 0.3;
    double wanted =
        timer->verdict.ruling == RULING_FAIL ? plain_change / timer->verdict.measured.impact : 1;
    double affordable = timer->tests[NEW].time_limit / 3 / timer->series.pair_seconds;
    return (uint64_t)fmax(fmin(fmin(ceil(wanted), affordable), most_runs), 1);
}

/* Sampling does not count against the time that is allowed for timing. */
static struct error *sample_sides(struct timer *timer)
{
    struct series *series = &timer->series;
    double started = seconds_now();
    for (enum side side = OLD; side < SIDES && !series->reading.why_unsampled; side++) {
        struct test test = timer->tests[side];
        test.family = timer->diff->new_profile->header.family;
        test.runs = runs_to_sample(timer);
        TRY(sample_side(test, side, timer->options, series->arena, &series->reading));
    }
    series->deadline += seconds_now() - started;
    return NULL;
}

static bool needs_samples(const struct verdict *verdict)
{
    return verdict->is_by_clock &&
           (verdict->ruling == RULING_FAIL || verdict->has_gain || verdict->overrules_counts);
}

struct error *time_tests(const struct test tests[SIDES], const struct diff *diff,
                         const struct run_options *options, struct arena *arena,
                         struct reading *reading)
{
    CLEANUP(signals_release) struct held_signals signals;
    signals_hold(&signals);
    struct timer timer = {tests, diff, options,
                          .series = {.options = {diff->new_profile->header.family->recorder,
                                                 tests[NEW].keeps_build_tools, .signals = &signals},
                                     .arena = arena,
                                     .deadline = seconds_now() + tests[NEW].time_limit}};
    for (enum side side = OLD; side < SIDES; side++)
        timer.series.commands[side] =
            (struct timed_command){tests[side].words, tests[side].folder, tests[side].environment};
    TRY(show(&timer, "timing"));
    TRY(series_rehearse(&timer.series));
    TRY(time_until_clear(&timer));
    if (needs_samples(&timer.verdict)) {
        TRY(sample_sides(&timer));
        TRY(time_until_clear(&timer));
    }
    *reading = timer.series.reading;
    return NULL;
}
