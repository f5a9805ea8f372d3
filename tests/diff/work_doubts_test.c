/* Each reason for which a change in a method's work is only a note. */
#include "support/diffs.h"

#define ONLY_A "- {name: a, invocations: 900000}"
#define HEATED "method heated up: "

TEST(the_work_must_double)
{
    assert_found(two_methods(900000, 100000), two_methods(800000, 200000), "change hotness");
    assert_doubted(compared(two_methods(900000, 100000), two_methods(700000, 199000)),
                   HEATED "It is too small");
    ck_assert(diff_failed(diffed(jvm_profile(two_methods(900000, 100000)),
                                 jvm_profile(two_methods(880000, 120000)),
                                 "thresholds: {hotness_factor: 1.1, method_share: 0.01}")));
}
END_TEST

TEST(its_share_must_double_too_and_move_by_a_fiftieth)
{
    assert_found(two_methods(900000, 100000), two_methods(1700000, 300000), "");
    assert_found(two_methods(990000, 10000), two_methods(971000, 29000), "");
    assert_found(two_methods(990000, 10000), two_methods(969000, 31000), "change hotness");
}
END_TEST

TEST(a_small_move_or_a_cold_method_is_not_even_a_note)
{
    const char *old = two_methods(900000, 10000);
    ck_assert_str_eq(explanations(compared(old, two_methods(900000, 12500))), "");
    assert_doubted(compared(old, two_methods(900000, 12600)), HEATED "It is too small");
    ck_assert_str_eq(explanations(compared(two_methods(900, 10), two_methods(900, 999))), "");
    assert_doubted(compared("- {name: a, invocations: 900}", two_methods(900, 999)),
                   "method appeared: It ran too rarely");
}
END_TEST

TEST(every_run_must_show_the_move)
{
    const struct profile *new = jvm_profile(two_methods(900000, 300000));
    assert_doubted(
        diffed(two_runs(two_methods(900000, 1000), two_methods(900000, 160000)), new, NULL),
        HEATED "It varied");
    assert_doubted(diffed(jvm_profile(ONLY_A), two_runs(ONLY_A, two_methods(900000, 300000)), NULL),
                   "method appeared: It varied");
}
END_TEST

TEST(with_the_default_tiers_on_either_side_hotness_is_chance)
{
    const char *old = two_methods(900000, 10000), *new = two_methods(900000, 300000);
    assert_doubted(compared(joined(old, "mode: tiered"), new), HEATED "With the default tiers");
    assert_doubted(compared(old, joined(new, "mode: tiered")), HEATED "With the default tiers");
    assert_found(joined(old, "mode: level3"), joined(new, "mode: level3"), "change hotness");
    assert_found(joined(ONLY_A, "mode: tiered"), joined(new, "mode: tiered"), "change method");
}
END_TEST

TEST(work_is_not_compared_across_sources_or_wrapped_counters)
{
    const char *old = two_methods(900000, 10000), *new = two_methods(900000, 300000);
    assert_doubted(compared(old, replaced(new, "sites", "probabilities_only: true, sites")),
                   HEATED "The two sources count work differently");
    assert_doubted(compared(old, replaced(new, "sites", "wrapped: true, sites")),
                   HEATED "The method's counters overflowed");
}
END_TEST
