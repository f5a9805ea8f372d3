/* Impacts, and the verdict under a budget. */
#include "support/costs.h"

#define BUDGET ((struct diff_options){.has_budget = true, .budget = 0.02})

enum { CALLS = 10000, MILLION = 1000000 };

static struct profile *unrelated(unsigned a, unsigned b)
{
    return costed(joined(working("a", CALLS, a, ""), working("b", CALLS, b, "")));
}

static struct diff *after(unsigned a, unsigned b, const char *policy)
{
    return diffed_with(unrelated(MILLION, MILLION), unrelated(a, b), BUDGET, policy);
}

TEST(the_budget_is_the_most_that_passes)
{
    ck_assert(!diff_failed(after(1040000, MILLION, NULL)));
    const struct diff *diff = after(1042000, MILLION, NULL);
    ck_assert(diff_failed(diff));
    ck_assert_str_eq(rules_fired(diff), "work-rose a");
    ck_assert_double_eq_tol(diff->ledger.impact, 0.021, 1e-9);
    ck_assert_double_eq_tol(diff->findings.changes.items[0].impact, 0.021, 1e-9);
    assert_contains(reported(report_text, diff), "+2.1% (work +2.1%), over the budget of 2%.");
    assert_contains(reported(report_json, diff), "0.021000");
}
END_TEST

TEST(a_rise_inside_a_cheaper_run_passes_and_is_shown_first)
{
    const struct diff *diff = after(1200000, 500000, NULL);
    ck_assert(diff->verdict.has_gain && !diff->findings.changes.items[0].is_brief);
    ck_assert_double_eq_tol(diff->ledger.impact, -0.15, 1e-9);
    ck_assert_str_eq(rules_fired(diff), "work-rose a; work-fell b");
    assert_contains(reported(report_text, diff), "regression: more work, +10");
}
END_TEST

TEST(a_gain_passes_and_asks_for_a_bless)
{
    const struct diff *diff = after(MILLION, 500000, NULL);
    ck_assert(!diff_failed(diff) && diff->verdict.has_gain);
    assert_contains(reported(report_text, diff), "a bless would lock it in");
    ck_assert(!after(MILLION, 980000, NULL)->verdict.has_gain);
}
END_TEST

TEST(what_is_accepted_is_not_charged_to_the_budget)
{
    const char *policy = "accept: [{method: a, reason: planned}]";
    const struct diff *diff = after(2000000, 1030000, policy);
    ck_assert(!diff_failed(diff));
    assert_contains(reported(report_text, diff), "what is not accepted is within");
    ck_assert(diff_failed(after(2000000, 1050000, policy)));
}
END_TEST

static struct profile *many(unsigned bytecodes)
{
    const char *methods = "";
    for (int i = 0; i < 50; i++)
        methods = joined(methods, working(formatted("m%d", i), CALLS, bytecodes, ""));
    return costed(methods);
}

TEST(many_small_rises_fail_and_some_are_shown)
{
    const struct diff *diff = diffed_with(many(MILLION), many(1050000), BUDGET, NULL);
    ck_assert(diff_failed(diff));
    ck_assert_uint_eq(diff->findings.totals[SEVERITY_REGRESSION], 5);
    ck_assert(!diff->findings.changes.items[0].is_brief);
}
END_TEST

TEST(accepting_what_is_shown_of_many_small_rises_shows_others)
{
    const struct diff *diff = diffed_with(many(MILLION), many(1050000), BUDGET,
                                          "accept: [{method: 'm[01]*', reason: planned}]");
    ck_assert(diff_failed(diff));
    ck_assert_uint_gt(diff->findings.totals[SEVERITY_REGRESSION], 0);
    ck_assert(!diff_failed(diffed_with(many(MILLION), many(1050000), BUDGET,
                                       "accept: [{method: 'm*', reason: planned}]")));
}
END_TEST

static struct profile *with_helper(const char *name)
{
    return costed(joined(working("a", CALLS, 400000, ""),
                         working(name, CALLS, 600000, called_by("a", 3, CALLS))));
}

TEST(extracting_inlining_or_renaming_a_method_nets_to_nothing)
{
    const struct profile *whole = costed(working("a", CALLS, MILLION, ""));
    const struct diff *diffs[] = {diffed_with(whole, with_helper("b"), BUDGET, NULL),
                                  diffed_with(with_helper("b"), whole, BUDGET, NULL),
                                  diffed_with(with_helper("b"), with_helper("c"), BUDGET, NULL)};
    for (size_t i = 0; i < LENGTH_OF(diffs); i++) {
        ck_assert(!diff_failed(diffs[i]) && !diffs[i]->verdict.has_gain);
        ck_assert_double_eq_tol(diffs[i]->evidence.part_rise, 0, 1e-9);
        ck_assert_uint_eq(diffs[i]->findings.totals[SEVERITY_REGRESSION], 0);
    }
}
END_TEST

TEST(cost_for_each_call_ignores_the_length_of_the_run)
{
    const struct profile *old = costed(working("a", CALLS, MILLION, "")),
                         *longer = costed(working("a", 3 * CALLS, 3 * MILLION, "")),
                         *slower = costed(working("a", CALLS / 2, MILLION, ""));
    struct diff_options options = BUDGET;
    ck_assert(diff_failed(diffed_with(old, longer, options, NULL)));
    options.per = "a";
    ck_assert(!diff_failed(diffed_with(old, longer, options, NULL)));
    const struct diff *diff = diffed_with(old, slower, options, NULL);
    ck_assert(diff_failed(diff));
    ck_assert_double_eq_tol(diff->ledger.impact, 1, 1e-9);
}
END_TEST

static struct error *refusal(const struct profile *old, const struct profile *new, const char *per)
{
    CLEANUP(diff_deinit) struct diff diff = {0};
    const struct diff_options options = {"old", "new", .has_budget = true, .per = per};
    return diff_profiles(old, new, &options, &diff);
}

TEST(a_budget_needs_cost_on_both_sides_and_calls_to_divide_by)
{
    const struct profile *with = unrelated(1, 1), *without = jvm_profile(two_methods(CALLS, CALLS));
    assert_error(refusal(without, with, NULL), "old: it has no cost data");
    assert_error(refusal(with, without, NULL), "new: it has no cost data");
    assert_error(refusal(unrelated(0, 0), with, NULL), "old: it has no cost data");
    assert_error(refusal(with, with, "z*"), "old: no method that matches 'z*'");
    ck_assert(!diffed(without, with, NULL)->ledger.has_cost);
}
END_TEST

/* A method whose call sees two types, or also `third` and goes through a table. */
static const char *caller(const char *name, const char *third, unsigned bytecodes)
{
    return formatted(
        "- {name: \"%s\", invocations: 9000, sites: [{kind: type, index: 1, count: 9000, op: "
        "invokeinterface I.g, types: [{name: A, count: 8400}, {name: B, count: %s}]}], sections: "
        "[{tag: cost, key: bytecodes, count: %u}, {tag: dispatch, index: 1, count: 9000, key: "
        "%s}]}\n",
        name, third ? formatted("300}, {name: \"%s\", count: 300", third) : "600", bytecodes,
        third ? formatted("table}, {tag: cost, key: itable, index: 1, count: 9000}, {tag: arrival, "
                          "key: row, index: 1, count: 1, name: \"%s\"",
                          third)
              : "two");
}

TEST(one_new_type_at_several_sites_is_one_finding)
{
    const struct profile *old = costed(joined(caller("a", NULL, 9000), caller("b", NULL, 9000)));
    const struct diff *diff = diffed_with(
        old, costed(joined(caller("a", "C", 9000), caller("b", "C", 9000))), BUDGET, NULL);
    ck_assert_str_eq(rules_fired(diff), "call-megamorphic a; >call-megamorphic b");
    ck_assert_double_eq_tol(diff->findings.changes.items[0].impact,
                            weight_of(KEY_ITABLE) / weight_of(KEY_BYTECODES), 1e-9);
    diff = diffed_with(old, costed(joined(caller("a", "C", 9000), caller("b", "D", 9000))), BUDGET,
                       NULL);
    ck_assert_str_eq(rules_fired(diff), "call-megamorphic a; call-megamorphic b");
}
END_TEST

TEST(a_regression_never_stands_beneath_an_improvement)
{
    const struct diff *diff = diffed_with(costed(caller("a", "C", 9000)),
                                          costed(caller("a", NULL, 90 * MILLION)), BUDGET, NULL);
    ck_assert(diff_failed(diff));
    ck_assert_str_eq(rules_fired(diff), "work-rose a; call-back-to-bimorphic a");
}
END_TEST

#define HOSTILE "</script><b>|`x`\\n::error::boo\\e[31m"

TEST(names_stay_text_in_decisions_and_brief_findings)
{
    static diff_renderer *const formats[] = {report_text,   report_json, report_markdown,
                                             report_github, report_html, report_policy};
    const struct diff *diff = diffed_with(
        costed(joined(caller("a", NULL, 9000), caller(HOSTILE, NULL, MILLION))),
        costed(joined(caller("a", HOSTILE, 9000), caller(HOSTILE, NULL, 9000))), BUDGET, NULL);
    assert_contains(diff->findings.changes.items[0].decisions[NEW], "boo");
    ck_assert(diff->findings.changes.items[1].is_brief);
    for (size_t i = 0; i < LENGTH_OF(formats); i++) {
        const char *report = reported(formats[i], diff);
        assert_lacks(report, "\033");
        assert_lacks(report, "\n::error::boo");
    }
    assert_lacks(reported(report_html, diff), "</script><b>");
    assert_lacks(strstr(reported(report_markdown, diff), "\nNow: "), "since </script>");
}
END_TEST

TEST(a_bytecode_or_two_for_each_call_is_a_note_unless_it_passes_the_budget)
{
    const char *edited = "code_hash: 2, invocations";
    struct profile *old = costed(replaced(working("a", 10000, 20000, ""), "invocations",
                                          "code_hash: 1, invocations")),
                   *little =
                       costed(replaced(working("a", 10000, 40000, ""), "invocations", edited)),
                   *more = costed(replaced(working("a", 10000, 50000, ""), "invocations", edited));
    ck_assert_str_eq(rules_fired(diffed(old, little, NULL)), "");
    ck_assert_str_eq(rules_fired(diffed(old, more, NULL)), "work-rose a");
    ck_assert_str_eq(
        rules_fired(diffed_with(old, little,
                                (struct diff_options){.has_budget = true, .budget = 0.02}, NULL)),
        "work-rose a");
}
END_TEST

/* "main" calls "a" and "b", and all three have that code hash. */
static struct profile *siblings(int hash, unsigned a, unsigned b)
{
    const char *from_main = called_by("main", 1, CALLS),
               *all = joined(
                   working("main", 1, MILLION, ""),
                   joined(working("a", CALLS, a, from_main), working("b", CALLS, b, from_main)));
    return costed(replaced(all, "invocations", formatted("code_hash: %d, invocations", hash)));
}

TEST(an_edit_to_their_caller_does_not_net_two_methods)
{
    const struct diff *diff = diffed_with(siblings(1, 5 * MILLION, MILLION),
                                          siblings(2, MILLION, 2 * MILLION), BUDGET, NULL);
    ck_assert_double_eq_tol(diff->evidence.part_rise, 1.0 / 7, 1e-9);
    ck_assert_str_eq(rules_fired(diff), "work-rose b; work-fell a");
}
END_TEST

TEST(less_work_in_its_method_does_not_hide_a_megamorphic_call)
{
    const struct diff *diff = diffed_with(costed(caller("a", NULL, 9 * MILLION)),
                                          costed(caller("a", "C", MILLION)), BUDGET, NULL);
    ck_assert_double_lt(diff->ledger.impact, 0);
    ck_assert_str_eq(diff->findings.changes.items[0].rule->id, "call-megamorphic");
    ck_assert(diff->verdict.has_gain && !diff->findings.changes.items[0].is_brief);
}
END_TEST

TEST(a_run_in_which_everything_shrank_is_no_gain)
{
    const struct profile *old = costed(working("a", 100 * CALLS, 100 * MILLION, ""));
    const struct diff *diff =
        diffed_with(old, costed(working("a", CALLS, MILLION, "")), BUDGET, NULL);
    ck_assert(diff->verdict.obstacle == OBSTACLE_ENDED_EARLY && !diff->verdict.has_gain);
    diff = diffed_with(old, costed(working("a", 100 * CALLS, MILLION, "")), BUDGET, NULL);
    ck_assert(!diff->verdict.obstacle && diff->verdict.has_gain);
}
END_TEST

static struct profile *using(const char *target, unsigned size, const char *sections)
{
    return costed(replaced(working("a", CALLS, MILLION, sections), "sections",
                           formatted("code_size: %u, sites: [{kind: call, index: 4, op: "
                                     "invokestatic %s, count: 10000}], sections",
                                     size, target)));
}

TEST(another_library_method_that_is_too_big_to_inline_is_named_and_does_not_fail_on_counts)
{
    const char *too_big =
        "{tag: cost, key: too_big, index: 4, name: 'java.M.big()void, 330 bytes', count: 10000}";
    const struct profile *now = using("java.M.big", 9, too_big);
    const struct diff *diff = diffed_with(using("java.M.small", 8, ""), now, BUDGET, NULL);
    ck_assert_int_eq(diff->verdict.obstacle, OBSTACLE_SWAP);
    assert_contains(reported(report_text, diff), "10,000 calls of java.M.big()void, 330 bytes");
    ck_assert_int_eq(diffed_with(using("own.M.small", 8, ""), now, BUDGET, NULL)->verdict.ruling,
                     RULING_FAIL);
}
END_TEST
