#include "gate/sampled.h"

#include <math.h>

/* Deviations are those of the logarithm of NEW over OLD, for unchanged code on a busy machine. */
static const struct {
    double same_processor, other_processor; /* of a program's speed, given the fixed loop's */
    double followed;  /* how far a program follows that loop on one model of processor */
    double drift;     /* of one method, given the machine's speed */
    double whole;     /* of the whole run, as its compiler varies */
    double collector; /* of a change there: it waits, and touches new pages */
    double start_microseconds, microseconds_a_sample;

    /* An edit to data, such as a constant or a pattern, slows code that was not edited. */
    double false_yardsticks, density_of_false;

    double sure_tail, sure_deviations, likely_tail, likely_deviations;

    /* A run of a few milliseconds is less sure than this, and tells nothing. */
    double widest_factor;
} model = {.same_processor = 0.13,
           .followed = 0.5,
           .other_processor = 0.35,
           .drift = 0.15,
           .whole = 0.08,
           .collector = 0.8,
           .start_microseconds = 15000,
           .microseconds_a_sample = 1000,
           .false_yardsticks = 0.2,
           .density_of_false = 0.3,
           .sure_tail = 0.001,
           .sure_deviations = 3.1,
           .likely_tail = 0.02,
           .likely_deviations = 2.05,
           .widest_factor = 1e6};

/* The logarithm of the machines' ratio is tried at these steps, around what the fixed loop says. */
enum { STEPS = 601 };
static const double step_size = 0.005;

static double offset_at(int step)
{
    return (step - (STEPS - 1) / 2.0) * step_size;
}

static double square(double value)
{
    return value * value;
}

static double sampling_variance(struct time_pair time)
{
    return model.microseconds_a_sample * (1 / time.old + 1 / time.new);
}

static double machines_by_pace(const struct sampled_runs *runs)
{
    return log(runs->pace.new / runs->pace.old) * (runs->is_same_processor ? model.followed : 1);
}

static double log_likelihood(const struct sampled_runs *runs, double offset)
{
    double machines = machines_by_pace(runs) + offset;
    double sum =
        -square(offset / (runs->is_same_processor ? model.same_processor : model.other_processor)) /
        2;
    FOR_EACH (time, runs->yardsticks) {
        double variance = square(model.drift) + sampling_variance(*time);
        double density = exp(-square(log(time->new / time->old) - machines) / variance / 2) /
                         sqrt(2 * M_PI * variance);
        sum += log((1 - model.false_yardsticks) * density +
                   model.false_yardsticks * model.density_of_false);
    }
    return sum;
}

/* Fills in the chance that the offset is at most each step's, up to a common factor. */
static void accumulate(const struct sampled_runs *runs, double below[STEPS])
{
    double most = -HUGE_VAL, sum = 0;
    for (int step = 0; step < STEPS; step++)
        most = fmax(most, below[step] = log_likelihood(runs, offset_at(step)));
    for (int step = 0; step < STEPS; step++)
        below[step] = sum += exp(below[step] - most);
}

static double quantile(const double below[STEPS], double chance)
{
    int step = 0;
    while (step < STEPS - 1 && below[step] < chance * below[STEPS - 1])
        step++;
    return offset_at(step);
}

static double deviation_of_whole(const struct sampled_runs *runs)
{
    double collector =
        fabs(runs->collector.new / runs->busy.new - runs->collector.old / runs->busy.old);
    return sqrt(square(model.whole) + square(model.collector * collector) +
                square(model.start_microseconds / fmin(runs->busy.old, runs->busy.new)) +
                sampling_variance(runs->busy));
}

struct sampled_change sampled_measure(const struct sampled_runs *runs)
{
    double below[STEPS];
    if (fmin(fmin(runs->busy.old, runs->busy.new), fmin(runs->pace.old, runs->pace.new)) <= 0)
        return (struct sampled_change){0};
    accumulate(runs, below);
    double middle = quantile(below, 0.5), whole = deviation_of_whole(runs);
    double change = log(runs->busy.new / runs->busy.old) - machines_by_pace(runs) - middle;
    double sure = model.sure_deviations * whole, likely = model.likely_deviations * whole;
    if (sure > log(model.widest_factor))
        return (struct sampled_change){0};
    return (struct sampled_change){
        true,
        expm1(change),
        expm1(change - hypot(quantile(below, 1 - model.sure_tail) - middle, sure)),
        expm1(change + hypot(quantile(below, model.sure_tail) - middle, sure)),
        expm1(change - hypot(quantile(below, 1 - model.likely_tail) - middle, likely)),
        expm1(change + hypot(quantile(below, model.likely_tail) - middle, likely))};
}
