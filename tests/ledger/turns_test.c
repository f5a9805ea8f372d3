/* Benchmarks that run for a time. */
#include "support/costs.h"

#include "ledger/turns.h"

#define BUDGET ((struct diff_options){.has_budget = true, .budget = 0.02})
#define PER_TURN ((struct diff_options){.has_budget = true, .budget = 0.02, .per = "turn"})

/* The facts of a run whose code differs from that of every other `version`. */
static const char *edited(const char *command, unsigned version)
{
    return formatted("sections: [{tag: code, key: command, name: %s, count: 1},"
                     "{tag: code, key: loaded, name: v%u, count: 1}]",
                     command, version);
}

/* `loop` sets up for `fixed` bytecodes, and each of its turns has `lib` execute `each`. */
static struct profile *bench(const char *command, unsigned turns, unsigned each, unsigned fixed)
{
    return costed(formatted(
        "%s%s%s%s", working("lib", turns, turns * each, called_by("turn", 1, turns)),
        working("loop", 1, fixed + turns, ""),
        working("turn", turns, turns, called_by("loop", 1, turns)), edited(command, turns)));
}

static struct profile *usual(void)
{
    return bench("c", 10000, 100, 0);
}

TEST(more_turns_are_no_regression_and_the_advice_names_the_turn)
{
    const struct diff *diff = diffed_with(usual(), bench("c", 13000, 100, 0), BUDGET, NULL);
    ck_assert_int_eq(diff->verdict.obstacle, OBSTACLE_TURNS);
    assert_contains(diff->unjudged, "--per turn,");
    struct turns turns = ledger_turns(&diff->ledger);
    ck_assert(turns.keeps_shape && !turns.has_several_loops);
    ck_assert_double_eq_tol(turns.shift, -0.3, 1e-9);
}
END_TEST

TEST(slower_turns_never_pass_however_many_there_are)
{
    const struct diff *fewer = diffed_with(usual(), bench("c", 5000, 200, 0), BUDGET, NULL);
    ck_assert_int_eq(fewer->verdict.ruling, RULING_UNJUDGED);
    assert_contains(fewer->unjudged, "--per turn,");
    ck_assert(!ledger_turns(&fewer->ledger).keeps_shape);
    ck_assert(diff_failed(diffed_with(usual(), bench("c", 13000, 110, 0), BUDGET, NULL)));
}
END_TEST

TEST(another_command_may_have_asked_for_more_turns)
{
    ck_assert(diff_failed(diffed_with(usual(), bench("d", 13000, 100, 0), BUDGET, NULL)));
}
END_TEST

TEST(turns_that_are_a_small_part_of_the_run_do_not_make_it_timed)
{
    const struct diff *diff =
        diffed_with(bench("c", 10000, 100, 9000000), bench("c", 13000, 100, 9000000), BUDGET, NULL);
    ck_assert_ptr_null(ledger_turns(&diff->ledger).method);
    ck_assert(diff_failed(diff));
}
END_TEST

TEST(setting_up_is_not_dearer_for_being_shared_by_fewer_turns)
{
    const struct profile *old = bench("c", 10000, 100, 300000);
    const struct diff *diff = diffed_with(old, bench("c", 5000, 100, 300000), PER_TURN, NULL);
    ck_assert_double_eq_tol(diff->ledger.impact, 0, 1e-9);
    ck_assert(diff_failed(diffed_with(old, bench("c", 20000, 110, 300000), PER_TURN, NULL)));
}
END_TEST

static struct profile *two_loops(unsigned other_turns, unsigned each)
{
    return costed(formatted("%s%s%s", working("other", other_turns, other_turns * each, ""),
                            working("turn", 10000, 1000000, ""), edited("c", other_turns)));
}

TEST(per_does_not_hide_a_second_loop_that_got_slower)
{
    const struct diff *diff =
        diffed_with(two_loops(1000, 1000), two_loops(500, 2000), PER_TURN, NULL);
    ck_assert_int_eq(diff->verdict.obstacle, OBSTACLE_TURNS);
}
END_TEST

TEST(equal_time_clears_no_rise_in_a_run_for_a_time)
{
    struct evidence evidence = {
        .budget = 0.02, .impact = 0.5, .charged = {0.5, 0.5}, .timing.warm_share = 1};
    for (int pair = 0; pair < 20; pair++)
        samples_add(&evidence.timing.ratios, pair % 2 ? 0.001 : -0.001);
    ck_assert_int_eq(gate_decide(&evidence).ruling, RULING_PASS);
    evidence.may_run_for_a_time = true;
    ck_assert_int_eq(gate_decide(&evidence).ruling, RULING_FAIL);
}
END_TEST
