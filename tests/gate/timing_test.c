/* The rule that joins the clock and the counts, on injected timings. */
#include "support/test.h"

#include "gate/gate.h"

#include <math.h>
#include <stdlib.h>

static struct evidence estimated(double impact, double warm_share)
{
    return (struct evidence){.budget = 0.02,
                             .impact = impact,
                             .charged = {impact, impact},
                             .timing.warm_share = warm_share};
}

/* The pairs lie by turns above and below the change. */
static struct verdict timed(struct evidence evidence, unsigned pairs, double change, double noise)
{
    for (unsigned pair = 0; pair < pairs; pair++)
        samples_add(&evidence.timing.ratios, log1p(change) + (pair % 2 ? noise : -noise));
    return gate_decide(&evidence);
}

#define assert_decided(verdict, expected, by_clock)                                                \
    ck_assert_int_eq((verdict).ruling * 2 + (verdict).is_by_clock, (expected)*2 + (by_clock))

TEST(a_rise_that_the_clock_is_sure_of_fails_whatever_the_counts_say)
{
    struct evidence cases[] = {estimated(0, 1), estimated(-0.87, 0), estimated(0, 1),
                               estimated(-0.95, 1)};
    cases[2].is_same_code = true;
    cases[3].obstacle = OBSTACLE_ENDED_EARLY;
    for (size_t i = 0; i < LENGTH_OF(cases); i++) {
        struct verdict verdict = timed(cases[i], 6, 0.4, 0.01);
        assert_decided(verdict, RULING_FAIL, true);
        ck_assert(!verdict.has_gain && !verdict.wants_more_time && !verdict.wants_more_runs);
        ck_assert(verdict.measured.low < 0.4 && verdict.measured.high > 0.4);
        ck_assert_double_eq_tol(verdict.measured.impact, 0.4, 1e-9);
    }
}
END_TEST

TEST(a_few_pairs_prove_only_a_large_change)
{
    assert_decided(timed(estimated(0, 1), 1, 1.5, 0), RULING_PASS, false);
    assert_decided(timed(estimated(0, 1), 1, 2.5, 0), RULING_FAIL, true);
    assert_decided(timed(estimated(0, 1), 3, 0.15, 0), RULING_PASS, false);
    ck_assert(timed(estimated(0, 1), 3, 0.15, 0).wants_more_time);
}
END_TEST

TEST(the_clock_clears_an_estimate_only_where_it_would_have_seen_it)
{
    struct verdict cleared = timed(estimated(0.2, 0.9), 12, 0, 0.01);
    assert_decided(cleared, RULING_PASS, true);
    ck_assert(cleared.overrules_counts && !cleared.has_gain && !cleared.wants_more_time);
    assert_decided(timed(estimated(0.2, 0.05), 12, 0, 0.01), RULING_FAIL, false);
    assert_decided(timed(estimated(0.2, 0.9), 6, 0, 0.2), RULING_FAIL, false);
    assert_decided(timed(estimated(10, 0.9), 6, 0.04, 0.05), RULING_FAIL, false);
    struct verdict faster = timed(estimated(10, 0), 4, -0.7, 0.02);
    assert_decided(faster, RULING_PASS, true);
    ck_assert(faster.has_gain);
}
END_TEST

TEST(a_process_that_is_surely_faster_as_a_whole_passes_unless_its_warm_part_is_over)
{
    struct evidence evidence = estimated(0.04, 0.1);
    assert_decided(timed(evidence, 8, 0, 0.02), RULING_FAIL, false);
    for (int pair = 0; pair < 8; pair++)
        samples_add(&evidence.timing.whole_ratios, pair % 2 ? -0.12 : -0.08);
    assert_decided(timed(evidence, 8, 0, 0.02), RULING_PASS, true);
    assert_decided(timed(evidence, 8, 0.03, 0.02), RULING_FAIL, false);
}
END_TEST

TEST(an_estimated_gain_that_the_clock_does_not_see_is_none)
{
    struct verdict verdict = timed(estimated(-0.5, 1), 12, 0, 0.01);
    assert_decided(verdict, RULING_PASS, true);
    ck_assert(!verdict.has_gain);
}
END_TEST

TEST(time_saved_by_doing_less_clears_nothing)
{
    struct evidence less = estimated(-0.3, 1), early = estimated(-0.95, 1);
    less.work_not_done = 0.5;
    early.obstacle = OBSTACLE_ENDED_EARLY;
    assert_decided(timed(less, 8, -0.3, 0.01), RULING_UNJUDGED, false);
    assert_decided(timed(early, 8, -0.9, 0.01), RULING_UNJUDGED, false);
}
END_TEST

TEST(the_clock_judges_what_the_counts_could_not)
{
    struct evidence evidence = estimated(0, 0.9);
    evidence.obstacle = OBSTACLE_NEW_TOO_SHORT;
    assert_decided(timed(evidence, 20, 0, 0.01), RULING_PASS, true);
    evidence.timing.warm_share = 0.01;
    assert_decided(timed(evidence, 20, 0, 0.01), RULING_UNJUDGED, false);
}
END_TEST

TEST(accepted_time_and_the_clocks_own_floor_do_not_fail)
{
    struct evidence evidence = estimated(0, 1);
    evidence.timing.accepted = 0.3;
    assert_decided(timed(evidence, 20, 0.3, 0.005), RULING_PASS, true);
    assert_decided(timed(evidence, 20, 0.4, 0.005), RULING_FAIL, true);
    evidence = estimated(0, 1);
    evidence.budget = 0;
    ck_assert_int_eq(timed(evidence, MOST_PAIRS, 0.007, 0.001).ruling, RULING_PASS);
}
END_TEST

static double normal(unsigned short *seed)
{
    double radius = sqrt(-2 * log(1 - erand48(seed)));
    return radius * cos(2 * M_PI * erand48(seed));
}

struct noise {
    double deviation;
    double outliers; /* how often a run is a third slower, as when the JIT chose badly */
    bool is_in_turns;
};

struct tally {
    double failed, pairs; /* for each series */
};

static struct tally simulate(double change, struct noise noise, unsigned most_pairs, int trials)
{
    unsigned short seed[3] = {1, 2, 3};
    struct tally tally = {0};
    for (int trial = 0; trial < trials; trial++) {
        struct evidence evidence = estimated(0, 1);
        struct verdict verdict;
        evidence.timing.is_in_turns = noise.is_in_turns;
        do {
            double ratio = log1p(change) + normal(seed) * noise.deviation;
            ratio += erand48(seed) < noise.outliers ? 0.3 : 0;
            ratio -= erand48(seed) < noise.outliers ? 0.3 : 0;
            samples_add(&evidence.timing.ratios, ratio);
            verdict = gate_decide(&evidence);
        } while (verdict.wants_more_time && verdict.measured.runs < most_pairs);
        tally.failed += (verdict.ruling == RULING_FAIL) / (double)trials;
        tally.pairs += verdict.measured.runs / (double)trials;
    }
    return tally;
}

static const struct noise noises[] = {
    {0.005, 0, false}, {0.03, 0, false}, {0.08, 0, false}, {0.02, 0.05, false}, {0.15, 0, true}};

TEST_LOOP(stopping_early_keeps_the_error_small, LENGTH_OF(noises))
{
    ck_assert_double_le(simulate(0, noises[_i], 20, 200).failed, 0.005);
    /* The worst case, a change of just the budget, is looked at up to the last pair. */
    ck_assert_double_le(simulate(0.02, noises[_i], MOST_PAIRS, 100).failed, 0.03);
}
END_TEST

TEST(it_finds_a_small_change_and_stops_soon_at_a_large_one)
{
    ck_assert_double_ge(simulate(0.04, (struct noise){.deviation = 0.014}, 20, 100).failed, 0.9);
    ck_assert_double_ge(simulate(0.07, (struct noise){.deviation = 0.022}, 8, 100).failed, 0.9);
    ck_assert_double_le(simulate(0.5, (struct noise){.deviation = 0.03}, 20, 100).pairs, 4.1);
    ck_assert_double_le(simulate(0, (struct noise){.deviation = 0.005}, 20, 100).pairs, 8);
}
END_TEST
