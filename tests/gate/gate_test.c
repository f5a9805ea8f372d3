/* The gate on cost, with numbers alone. */
#include "support/test.h"

#include "gate/gate.h"
#include "model/run_facts.h"

#include <math.h>

static struct evidence change_of(double impact)
{
    return (struct evidence){.budget = 0.02, .impact = impact, .charged = {impact, impact}};
}

static struct samples runs_of(const double *costs, size_t count)
{
    struct samples runs = {0};
    for (size_t i = 0; i < count; i++)
        samples_add(&runs, log(costs[i]));
    return runs;
}

#define RUNS(...) runs_of((double[]){__VA_ARGS__}, LENGTH_OF(((double[]){__VA_ARGS__})))

#define assert_ruling(evidence, expected)                                                          \
    ck_assert_int_eq(gate_decide(&(evidence)).ruling, expected)
#define assert_unjudged(evidence, expected)                                                        \
    ck_assert_int_eq(gate_decide(&(evidence)).ruling == RULING_UNJUDGED                            \
                         ? gate_decide(&(evidence)).obstacle                                       \
                         : OBSTACLE_NONE,                                                          \
                     expected)

TEST(students_quantiles_are_those_of_the_tables)
{
    static const double rows[][3] = {{1, 0.025, 12.706},   {2, 0.005, 9.925}, {3, 0.05, 2.353},
                                     {4, 0.01, 3.747},     {9, 0.025, 2.262}, {30, 0.001, 3.385},
                                     {60000, 0.025, 1.962}};
    for (size_t i = 0; i < LENGTH_OF(rows); i++)
        ck_assert_double_eq_tol(student_quantile((unsigned)rows[i][0], rows[i][1]), rows[i][2],
                                0.001);
}
END_TEST

TEST(the_whole_run_decides)
{
    struct evidence at = change_of(0.02), over = change_of(0.021), cheaper = change_of(-0.3);
    cheaper.part_rise = 0.5;
    assert_ruling(at, RULING_PASS);
    assert_ruling(over, RULING_FAIL);
    assert_ruling(cheaper, RULING_PASS);
    ck_assert(gate_decide(&cheaper).has_gain && !gate_decide(&at).has_gain);
    cheaper.old_is_baseline = true;
    assert_unjudged(cheaper, OBSTACLE_SLACK);
}
END_TEST

TEST(a_failure_waits_until_the_spread_is_known)
{
    struct evidence evidence = change_of(0.17);
    evidence.old_runs = RUNS(100);
    evidence.new_runs = RUNS(117, 117);
    ck_assert(gate_decide(&evidence).wants_more_runs);
    evidence.old_runs = RUNS(100, 100);
    assert_ruling(evidence, RULING_FAIL);
    ck_assert(!gate_decide(&evidence).wants_more_runs);
}
END_TEST

TEST(a_rise_within_the_spread_is_unjudged_and_one_beyond_it_fails)
{
    struct evidence evidence = change_of(0.08);
    evidence.old_runs = RUNS(100, 92, 108);
    evidence.new_runs = RUNS(117, 99);
    assert_unjudged(evidence, OBSTACLE_SPREAD);
    ck_assert(gate_decide(&evidence).wants_more_runs);
    evidence.new_runs = RUNS(117, 99, 117, 99, 117, 99, 117, 99);
    ck_assert(!gate_decide(&evidence).wants_more_runs);
    evidence.impact = evidence.charged.low = evidence.charged.high = 0.6;
    assert_ruling(evidence, RULING_FAIL);
}
END_TEST

TEST(a_lucky_run_of_a_program_that_varies_is_recorded_again)
{
    struct evidence evidence = change_of(0);
    evidence.new_runs = RUNS(100);
    evidence.old_runs = RUNS(100, 100);
    ck_assert(!gate_decide(&evidence).wants_more_runs);
    evidence.old_runs = RUNS(100, 92, 108);
    ck_assert(gate_decide(&evidence).wants_more_runs);
    evidence.is_same_code = true;
    ck_assert(!gate_decide(&evidence).wants_more_runs);
}
END_TEST

TEST(unchanged_code_never_fails_and_never_gains)
{
    struct evidence evidence = change_of(0.17), lower = change_of(-0.17);
    evidence.is_same_code = lower.is_same_code = true;
    assert_unjudged(evidence, OBSTACLE_SAME_CODE);
    evidence.new_runs = RUNS(130, 101, 120);
    assert_ruling(evidence, RULING_PASS);
    ck_assert(!gate_decide(&lower).has_gain);
}
END_TEST

TEST(what_was_not_seen_does_not_pass)
{
    for (enum gap gap = 0; gap < GAP_COUNT; gap++) {
        struct evidence same = change_of(0), dearer = change_of(1);
        same.new_gaps = same.old_gaps = dearer.new_gaps = 1U << gap;
        assert_unjudged(same, OBSTACLE_NEW_GAP);
        same.is_same_code = true;
        assert_ruling(same, gap == GAP_COUNTERS ? RULING_PASS : RULING_UNJUDGED);
        assert_ruling(dearer, gap == GAP_UNPARSED ? RULING_UNJUDGED : RULING_FAIL);
        dearer.old_gaps = dearer.new_gaps;
        assert_ruling(dearer,
                      gap == GAP_COUNTERS || gap == GAP_UNPARSED ? RULING_UNJUDGED : RULING_FAIL);
        dearer.new_gaps = 0;
        assert_unjudged(dearer, OBSTACLE_OLD_GAP);
    }
}
END_TEST

TEST(less_work_is_no_gain)
{
    struct evidence evidence = change_of(-0.5);
    evidence.work_not_done = 0.5;
    assert_ruling(evidence, RULING_PASS);
    ck_assert(!gate_decide(&evidence).has_gain);
    evidence.work_not_done = 0.6;
    assert_unjudged(evidence, OBSTACLE_LESS_WORK);
}
END_TEST

TEST(a_baseline_is_recorded_twice_and_more_if_the_runs_differ)
{
    ck_assert(gate_wants_runs_for_baseline(RUNS(100), 0.02));
    ck_assert(!gate_wants_runs_for_baseline(RUNS(100, 100.1), 0.02));
    ck_assert(gate_wants_runs_for_baseline(RUNS(100, 104), 0.02));
    ck_assert(!gate_wants_runs_for_baseline(RUNS(100, 104, 90, 95, 110, 99, 93, 107), 0.02));
}
END_TEST

TEST(a_swap_with_a_built_in_function_is_left_to_the_clock)
{
    struct evidence into = change_of(-0.8), out_of = change_of(3), slight = change_of(3);
    into.swapped.high = 5;
    out_of.swapped.low = -5;
    slight.swapped = (struct range){-1, 5};
    assert_unjudged(into, OBSTACLE_SWAP);
    assert_unjudged(out_of, OBSTACLE_SWAP);
    assert_ruling(slight, RULING_FAIL);
    into.timing.ratios = RUNS(1, 1.02, 0.98, 1);
    assert_ruling(into, RULING_PASS);
}
END_TEST
