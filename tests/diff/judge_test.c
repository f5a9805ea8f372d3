#include "support/diffs.h"

TEST(a_branch_must_move_by_a_tenth_with_enough_samples)
{
    assert_found(one_branch(4000, 10000), one_branch(5000, 10000), "change branch 7");
    assert_found(one_branch(4000, 10000), one_branch(4990, 10000), "");
    assert_found(one_branch(400, 1000), one_branch(900, 1000), "change branch 7");
    assert_found(one_branch(400, 1000), one_branch(900, 999), "");
    const struct diff *cold =
        diffed(jvm_profile(one_branch(4, 10)), jvm_profile(one_branch(9, 10)), NULL);
    ck_assert(!diff_failed(cold));
    assert_contains(cold->findings.changes.items[0].why, "too few samples");
    assert_contains(cold->findings.remarks.items[0], "No site has enough samples");
}
END_TEST

TEST(a_dead_arm_is_alive_from_twenty_hits_that_the_old_run_would_have_had)
{
    assert_found(one_branch(0, 100000), one_branch(20, 100000), "regression branch 7");
    assert_found(one_branch(100000, 100000), one_branch(99980, 100000), "regression branch 7");
    assert_found(one_branch(20, 100000), one_branch(0, 100000), "improvement branch 7");
    assert_found(one_branch(0, 100000), one_branch(100000, 100000),
                 "regression branch 7; >improvement branch 7");
    assert_found(one_branch(0, 100000), one_branch(19, 100000), "");
    assert_found(one_branch(0, 2000), one_branch(50, 100000), "");
    assert_found(one_branch(1, 100000), one_branch(500, 100000), "");
}
END_TEST

TEST(switches_shift_and_wake)
{
    const char *old = one_site("kind: switch, count: 10000, arms: [5000, 5000, 0]");
    assert_found(old, replaced(old, "5000, 5000", "8000, 2000"), "change switch 7");
    assert_found(old, replaced(old, "5000, 0", "4800, 200"), "regression switch 7");
    assert_found(old, replaced(old, "5000, 5000", "5200, 4800"), "");
    const char *labelled = replaced(old, "0]", "0], labels: ['1', '2', default]");
    assert_found(labelled, replaced(replaced(labelled, "[5000", "[0, 5000"), "['1'", "['0', '1'"),
                 "");
}
END_TEST

TEST(morphism_counts_types_from_one_percent)
{
    assert_found(one_call("A 1000"), one_call("A 990, B 10"), "regression morphism 7");
    assert_found(one_call("A 1000"), one_call("A 991, B 9"), "");
    assert_found(one_call("A 500, B 500"), one_call("A 400, B 400, C 200"),
                 "regression morphism 7");
    assert_found(one_call("A 500, B 500"), one_call("A 400, B 400"), "regression morphism 7");
    assert_found(one_call("A 400, B 400, C 200"), one_call("A 1000"), "improvement morphism 7");
    assert_found(one_typed_site("checkcast a.I", "A 1000"),
                 one_typed_site("checkcast a.I", "A 500, B 500"), "regression morphism 7");
    assert_found(one_site("kind: type, op: invokeinterface a.I.g, count: 100000"),
                 one_call("A 500, B 500"), "regression morphism 7");
    assert_found(one_site("kind: type, op: invokeinterface a.I.g, count: 100000"),
                 one_call("A 1000"), "");
}
END_TEST

TEST(a_type_leaves_the_count_only_below_a_quarter_of_the_threshold)
{
    assert_found(one_call("A 988, B 12"), one_call("A 997, B 3"), "");
    assert_found(one_call("A 997, B 3"), one_call("A 988, B 12"), "");
    assert_found(one_call("A 988, B 12"), one_call("A 998, B 2"), "improvement morphism 7");
}
END_TEST

TEST(a_mix_shifts)
{
    assert_found(one_call("A 750, B 250"), one_call("A 250, B 750"), "change receiver 7");
    assert_found(one_call("A 1000"), one_call("B 1000"), "change receiver 7");
    assert_found(one_call("A 750, B 250"), one_call("A 700, B 300"), "");
}
END_TEST

TEST(with_full_rows_only_what_is_known_is_compared)
{
    assert_found(one_call("A 200, B 200"), one_call("C 200, D 200"), "");
    assert_found(one_call("A 990, B 5"), one_call("B 5, C 5"), "");
    assert_found(one_call("A 700, B 100"), one_call("C 400, D 400"), "change receiver 7");
}
END_TEST

TEST(what_varied_between_runs_is_no_finding)
{
    assert_found_after(two_runs(one_branch(0, 10000), one_branch(10000, 10000)),
                       one_branch(10000, 10000), "");
    assert_found_after(two_runs(one_branch(2000, 10000), one_branch(5000, 10000)),
                       one_branch(6500, 10000), "");
    assert_found_after(two_runs(one_branch(2000, 10000), one_branch(2500, 10000)),
                       one_branch(6500, 10000), "change branch 7");
    assert_found_after(two_runs(one_branch(0, 10000), one_branch(200, 10000)),
                       one_branch(7500, 10000), "change branch 7");
    assert_found_after(two_runs(one_branch(0, 10000), one_branch(5, 10000)),
                       one_branch(7500, 10000), "change branch 7");
    assert_found_after(two_runs(one_branch(25, 100000), one_branch(60, 100000)),
                       one_branch(0, 100000), "");
    assert_found_after(two_runs(one_branch(150, 100000), one_branch(170, 100000)),
                       one_branch(0, 100000), "improvement branch 7");
    assert_found_after(two_runs(one_call("A 1000"), one_call("B 1000")), one_call("B 1000"), "");
    assert_found_after(two_runs(one_call("A 1000"), one_call("A 500, B 500")), one_call("A 1000"),
                       "");
    assert_found_after(two_runs(one_call("A 1000"), one_call("A 500, B 500")),
                       one_call("A 300, B 300, C 400"), "regression morphism 7");
    const char *null = one_site("kind: type, count: 5000, null_seen: true, traps: {null_check: 1}");
    const char *no_null = one_site("kind: type, count: 5000, null_seen: false");
    assert_found_after(two_runs(null, no_null), no_null, "");
    assert_found_after(two_runs(null, no_null), null, "");
}
END_TEST

TEST(nulls_exceptions_and_traps)
{
    const char *quiet = one_site(
        "kind: type, op: checkcast a.I, count: 5000, null_seen: false, exception_seen: false");
    assert_found(quiet, replaced(quiet, "null_seen: false", "null_seen: true"),
                 "regression null 7");
    assert_found(replaced(quiet, "null_seen: false", "null_seen: true"), quiet,
                 "improvement null 7");
    assert_found(replaced(quiet, "null_seen: false, ", ""),
                 replaced(quiet, "null_seen: false", "null_seen: true"), "");
    assert_found(quiet, replaced(quiet, "n_seen: false", "n_seen: true"), "regression exception 7");
    assert_found(quiet, replaced(quiet, "n_seen: false", "n_seen: true, traps: {class_check: 1}"),
                 "regression exception 7; >regression deoptimization 7");
    assert_found("- {name: 'a.B.f()void', invocations: 100000}",
                 one_site("kind: trap, op: iaload, traps: {range_check: 1}"),
                 "regression deoptimization 7");
    const char *history = "- {name: m, invocations: 5000, deoptimizations: {Aliasing: 1}}";
    assert_found(history, replaced(history, "1}", "1, Unresolved: 1}"),
                 "regression deoptimization");
    assert_found(history, replaced(history, "1}", "9}"), "");
    assert_found(replaced(history, "deoptimizations: {Aliasing: 1}", "code_hash: 1"),
                 replaced(history, "1}", "1}, probabilities_only: true"), "");
}
END_TEST

TEST(a_trap_is_chance_if_both_sides_throw_its_exception)
{
    const char *trapped = one_site("kind: trap, op: idiv, traps: {null_check: 1}");
    const char *quiet = "- {name: 'a.B.f()void', invocations: 100000}";
    const char *thrown = "\nthrown: [{name: ArithmeticException, count: 1000}]";
    assert_found(formatted("%s%s", quiet, thrown), formatted("%s%s", trapped, thrown), "");
    assert_found(formatted("%s%s", trapped, thrown), formatted("%s%s", quiet, thrown), "");
    assert_found(quiet, formatted("%s%s", trapped, thrown), "regression deoptimization 7");
    assert_found(formatted("%s%s", quiet, replaced(thrown, "1000", "300")),
                 formatted("%s%s", trapped, thrown), "regression deoptimization 7");
}
END_TEST

TEST(wrapped_counters_and_other_modes_are_said)
{
    const struct diff *diff = diffed(
        jvm_profile(one_branch(9000, 10000)),
        jvm_profile(replaced(one_branch(5000, 10000), "sites", "wrapped: true, sites")), NULL);
    ck_assert(!diff_failed(diff));
    assert_contains(diff->findings.remarks.items[0], "wrapped");
    diff = diffed(
        jvm_profile(formatted("%s\nmode: level3\ntype_width: 8", one_call("A 500, B 495, C 5"))),
        jvm_profile(
            formatted("%s\nmode: tiered\ntype_width: 2",
                      replaced(one_call("A 500, C 5"), "types", "traps: {class_check: 1}, types"))),
        NULL);
    ck_assert_str_eq(findings(diff), "");
    assert_contains(diff->findings.remarks.items[0], "different modes");
    assert_contains(diff->findings.remarks.items[1], "different widths");
}
END_TEST

TEST(probabilities_without_counts_are_judged_and_said)
{
    const char *text = "=== A::f()V codeSize=9 mature=true\nbranchProbability@1: 0.100000\n";
    const struct diff *diff = diffed(loaded(text), loaded(replaced(text, "0.1", "0.9")), NULL);
    ck_assert_str_eq(findings(diff), "change branch 1");
    assert_contains(diff->findings.remarks.items[0], "only probabilities");
}
END_TEST

TEST(work_must_move_both_in_itself_and_as_a_share)
{
    assert_found(two_methods(900000, 10000), two_methods(900000, 300000), "change hotness");
    assert_found(two_methods(900000, 10000), two_methods(9000000, 100000), "");
    assert_found(two_methods(900000, 1000), two_methods(900000, 9000), "");
    assert_found("- {name: a, invocations: 900000}", two_methods(900000, 50000), "change method");
    assert_found(two_methods(900000, 50000), "- {name: a, invocations: 900000}", "change method");
    assert_found("- {name: a, invocations: 900000}", two_methods(900000, 5000), "");
    assert_found_after(two_runs(two_methods(900000, 500000), "- {name: a, invocations: 900000}"),
                       "- {name: a, invocations: 900000}", "");
}
END_TEST

TEST(a_cast_that_saw_the_same_new_types_stands_beneath_the_call)
{
    const char *old =
        formatted("%s\n%s", one_call("A 1000"),
                  replaced(one_typed_site("checkcast a.I", "A 1000"), "a.B.f", "a.B.cast"));
    const char *new =
        formatted("%s\n%s", one_call("A 500, B 500"),
                  replaced(one_typed_site("checkcast a.I", "A 500, B 500"), "a.B.f", "a.B.cast"));
    assert_found(old, new, "regression morphism 7; >regression morphism 7");
}
END_TEST

TEST(types_that_fail_a_check_have_no_rows_on_an_old_jdk)
{
    const char *old_jdk =
        replaced(one_typed_site("instanceof a.I", "A 1000"), "morphism", "failed: 50000, morphism");
    assert_found(old_jdk, one_typed_site("instanceof a.I", "A 600, B 400"), "");
}
END_TEST

TEST(full_rows_of_a_check_hide_types_only_on_an_old_jdk)
{
    const char *full =
        formatted("%s\ntype_width: 2", one_typed_site("checkcast a.I", "A 500, B 500"));
    const char *overflowing =
        formatted("%s\ntype_width: 2", one_typed_site("checkcast a.I", "A 333, B 333"));
    assert_found(full, overflowing, "regression morphism 7");
    assert_found(replaced(full, "morphism", "failed: 0, morphism"), overflowing, "");
}
END_TEST

TEST(a_policy_sets_thresholds_overall_and_by_method)
{
    const struct profile *old = jvm_profile(one_branch(40000, 100000)),
                         *new = jvm_profile(one_branch(45000, 100000));
    ck_assert(diff_failed(diffed(old, new, "thresholds: {shift: 0.02}")));
    ck_assert(!diff_failed(
        diffed(old, new, "methods: [{method: 'a.B.*', shift: 0.3}]\nthresholds: {shift: 0.02}")));
    ck_assert(diff_failed(
        diffed(old, new, "methods: [{method: 'z.*', shift: 0.3}]\nthresholds: {shift: 0.02}")));
    ck_assert(!diff_failed(diffed(jvm_profile(one_branch(4, 10)), jvm_profile(one_branch(9, 10)),
                                  "thresholds: {min_samples: 5}")));
    ck_assert(!diff_failed(diffed(old, new, "# nothing yet\n")));
}
END_TEST

TEST(a_policy_accepts_a_finding_and_reports_stale_entries)
{
    const struct profile *old = jvm_profile(one_call("A 1000")),
                         *new = jvm_profile(one_call("A 500, B 500"));
    const char *policy =
        "accept:\n- {method: 'a.B.f()void', kind: morphism, op: '*a.I.g', reason: plug-ins}";
    const struct diff *diff = diffed(old, new, policy);
    ck_assert(!diff_failed(diff) && diff->findings.accepted == 1 && !diff->findings.remarks.length);
    ck_assert_str_eq(diff->findings.changes.items[0].accepted, "plug-ins");
    diff = diffed(old, new, replaced(policy, "morphism", "branch"));
    ck_assert(diff_failed(diff));
    ck_assert(diff_failed(diffed(old, new, replaced(policy, "morphism", "null"))));
    assert_contains(diff->findings.remarks.items[0], "line 2 for a.B.f()void is stale");
}
END_TEST

TEST(nothing_to_compare_is_an_error)
{
    struct diff diff;
    const struct diff_options options = {.old_name = "old", .new_name = "new"};
    const struct profile *some = jvm_profile(two_methods(1, 1));
    assert_error(diff_profiles(some, jvm_profile("- {name: a}"), &options, &diff),
                 "new: nothing to compare");
    assert_error(diff_profiles(some, random_profile(FAMILY_CHAKRA, 1, 1), &options, &diff),
                 "family");
    assert_error(diff_profiles(some, jvm_profile(one_branch(1, 1)), &options, &diff),
                 "no method in common");
    diff_deinit(&diff);
}
END_TEST

TEST_LOOP(swapping_the_sides_swaps_regression_and_improvement, 60)
{
    const struct family *family = families[MAX_OF(_i % 5 - 2, 0)];
    const struct profile *a = random_profile(family, (unsigned)_i, 1),
                         *b = random_profile(family, (unsigned)_i, 2);
    const struct diff *diffs[] = {diffed(a, b, NULL), diffed(b, a, NULL)};
    ck_assert_uint_eq(diffed(a, a, NULL)->findings.changes.length, 0);
    int balance[CHANGE_HOTNESS + 1][SEVERITY_NOTE] = {0},
                                 zeros[CHANGE_HOTNESS + 1][SEVERITY_NOTE] = {0};
    for (int swapped = 0; swapped < 2; swapped++) {
        FOR_EACH (change, diffs[swapped]->findings.changes) {
            if (change->severity != SEVERITY_NOTE)
                balance[change->rule->kind][swapped ? SEVERITY_IMPROVEMENT - change->severity
                                                    : change->severity] += swapped ? -1 : 1;
        }
    }
    ck_assert_mem_eq(balance, zeros, sizeof balance);
}
END_TEST
