/* The change in time between two sampled runs, and what the gate makes of it. */
#include "support/test.h"

#include "gate/gate.h"

static const struct time_pair slower_machine[] = {{1e5, 2e5},   {5e4, 1.1e5}, {8e4, 1.5e5},
                                                  {6e4, 1.2e5}, {9e4, 1.9e5}, {7e4, 1.3e5}};

static struct sampled_runs runs_of(double old, double new)
{
    return (struct sampled_runs){{old, new}, .pace = {40, 40}, .is_same_processor = true};
}

TEST(code_that_was_not_edited_measures_another_machine)
{
    struct sampled_runs runs = runs_of(1e6, 2e6);
    runs.is_same_processor = false;
    ck_assert_double_lt(sampled_measure(&runs).low, 0);
    runs.yardsticks.items = slower_machine;
    runs.yardsticks.length = LENGTH_OF(slower_machine);
    ck_assert_double_eq_tol(sampled_measure(&runs).impact, 0, 0.05);
    runs.busy.new = 4e6;
    ck_assert_double_eq_tol(sampled_measure(&runs).impact, 1, 0.1);
    ck_assert_double_gt(sampled_measure(&runs).low, 0.2);
}
END_TEST

TEST(one_method_that_its_data_slows_is_no_yardstick)
{
    struct sampled_runs runs = runs_of(1e6, 2.8e6);
    runs.yardsticks.items = &(struct time_pair){9e5, 2.7e6};
    runs.yardsticks.length = 1;
    ck_assert_double_gt(sampled_measure(&runs).low, 0.2);
}
END_TEST

TEST(a_short_run_or_a_slow_collector_proves_nothing)
{
    struct sampled_runs brief = runs_of(2e4, 6e4), collected = runs_of(4e5, 7e5),
                        empty = runs_of(0, 1e6);
    collected.collector = (struct time_pair){1e4, 3.1e5};
    ck_assert_double_lt(sampled_measure(&brief).likely_low, 0);
    ck_assert_double_lt(sampled_measure(&collected).likely_low, 0);
    ck_assert(!sampled_measure(&empty).is_known);
}
END_TEST

TEST(a_run_of_microseconds_gives_no_endless_interval)
{
    for (unsigned microseconds = 1; microseconds < 100000; microseconds *= 2) {
        struct sampled_runs runs = runs_of(2e4, microseconds);
        struct sampled_change change = sampled_measure(&runs);
        ck_assert_double_lt(change.high, 1e7);
        ck_assert_int_eq(change.is_known, microseconds > 4000);
    }
}
END_TEST

static const struct {
    double counted, sampled;
    enum ruling ruling;
    bool is_by_samples;
} rulings[] = {
    {0, 1.1, RULING_PASS, false},        {0, 1.5, RULING_UNJUDGED, false},
    {0, 2.5, RULING_FAIL, true},         {0.1, 1, RULING_FAIL, false},
    {0.1, 0.67, RULING_UNJUDGED, false}, {0.1, 0.4, RULING_PASS, true},
    {0.1, 2.5, RULING_FAIL, false},
};

TEST(samples_overrule_the_counts_only_when_they_are_sure)
{
    for (size_t i = 0; i < LENGTH_OF(rulings); i++) {
        struct sampled_runs runs = runs_of(1e6, 1e6 * rulings[i].sampled);
        double impact = rulings[i].counted;
        struct evidence evidence = {
            0.02, impact, {impact, impact}, .sampled = sampled_measure(&runs)};
        struct verdict verdict = gate_decide(&evidence);
        ck_assert_msg(verdict.ruling == rulings[i].ruling &&
                          verdict.is_by_samples == rulings[i].is_by_samples,
                      "row %zu", i);
    }
}
END_TEST

TEST(samples_never_judge_the_same_code_nor_clear_less_work)
{
    struct sampled_runs slower = runs_of(1e6, 5e6), faster = runs_of(1e6, 2e5);
    struct evidence same = {0.02, .is_same_code = true, .sampled = sampled_measure(&slower)},
                    less = {0.02,
                            -0.5,
                            {-0.5, -0.5},
                            .work_not_done = 0.6,
                            .sampled = sampled_measure(&faster)};
    ck_assert_int_eq(gate_decide(&same).ruling, RULING_PASS);
    ck_assert_int_eq(gate_decide(&less).obstacle, OBSTACLE_LESS_WORK);
}
END_TEST
