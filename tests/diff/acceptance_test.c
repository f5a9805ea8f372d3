/* What the policy accepts, and what fails the diff. */
#include "support/costs.h"

#include "policy/policy.h"

/* The call in a.B.f, with that dispatch, and B.g if it reaches that. */
static struct profile *calling(const char *mix, const char *dispatch, const char *others)
{
    return costed(
        joined(replaced(one_call(mix), "sites",
                        formatted("sections: [{tag: cost, key: bytecodes, count: 1000000}, {tag: "
                                  "dispatch, index: 7, count: 100000, key: %s}], sites",
                                  dispatch)),
               others));
}

#define TWO_WAYS "two}, {tag: cost, index: 7, count: 50000, key: guard"
#define CALLEE working("B.g()void", 50000, 100000, called_by("a.B.f()void", 7, 50000))

static const struct diff *with_entry(const char *fields)
{
    return diffed(calling("A 1000", "one", ""), calling("A 500, B 500", TWO_WAYS, CALLEE),
                  formatted("accept: [{reason: planned, %s}]", fields));
}

TEST(accepting_a_finding_accepts_what_follows_from_it)
{
    const struct diff *diff = with_entry("method: 'a.B.*'");
    ck_assert(!diff_failed(diff));
    ck_assert_uint_eq(diff->findings.accepted, 1);
    ck_assert_str_eq(findings(diff), "");
    ck_assert_str_eq(diff->findings.changes.items[1].accepted, "planned");
}
END_TEST

TEST(accepting_a_follower_leaves_its_cause)
{
    const struct diff *diff = with_entry("method: 'B.g*'");
    ck_assert_int_eq(diff->findings.changes.items[0].severity, SEVERITY_REGRESSION);
    ck_assert(diff_failed(diff));
    ck_assert_uint_eq(diff->findings.accepted, 0);
}
END_TEST

TEST(every_field_of_an_entry_must_match)
{
    static const char *const fields[][2] = {{"kind: morphism", "kind: receiver"},
                                            {"severity: regression", "severity: change"},
                                            {"index: 7", "index: 8"},
                                            {"op: '*.g'", "op: '*.h'"}};
    for (size_t i = 0; i < LENGTH_OF(fields); i++) {
        ck_assert(!diff_failed(with_entry(formatted("method: 'a.*', %s", fields[i][0]))));
        ck_assert(diff_failed(with_entry(formatted("method: 'a.*', %s", fields[i][1]))));
    }
    ck_assert(diff_failed(with_entry("method: 'z.*'")));
}
END_TEST

TEST(an_entry_that_matches_only_a_note_is_stale)
{
    const struct diff *diff =
        diffed(jvm_profile(one_branch(4000, 10000)), jvm_profile(one_branch(4500, 10000)),
               "accept: [{method: '*', reason: planned}]");
    assert_contains(remarks(diff), "is stale");
    ck_assert_uint_eq(diff->findings.accepted, 0);
}
END_TEST

TEST(only_the_chosen_severities_fail)
{
    const struct profile *old = jvm_profile(one_branch(4000, 10000)),
                         *near = jvm_profile(one_branch(4500, 10000)),
                         *far = jvm_profile(one_branch(9000, 10000));
    ck_assert(diff_failed(diffed_without_notes(old, far, 1 << SEVERITY_CHANGE)));
    ck_assert(!diff_failed(diffed_without_notes(old, far, 1 << SEVERITY_REGRESSION)));
    ck_assert(diff_failed(diffed_without_notes(old, near, 1 << SEVERITY_NOTE)));
    ck_assert_uint_eq(diffed_without_notes(old, near, FAIL_ON_DEFAULT)->findings.changes.length, 0);
}
END_TEST

/* A shifted branch, under one entry for `method`. `shared_use` may be NULL. */
static const struct diff *with_acceptance(const char *method, bool *shared_use, unsigned fail_on)
{
    struct acceptance entry = {.method = method, .reason = "planned", .kind = -1, .severity = -1};
    entry.shared_use = shared_use;
    CLEANUP(policy_deinit) struct policy policy = {0};
    assert_ok(policy_extend(&policy, &(struct policy){.acceptances = {&entry, 1, 1}}));
    struct diff *diff = new_diff();
    assert_ok(diff_profiles(
        jvm_profile(one_branch(4000, 10000)), jvm_profile(one_branch(9000, 10000)),
        &(struct diff_options){
            .old_name = "old", .new_name = "new", .policy = &policy, .fail_on = fail_on},
        diff));
    diff->options.policy = NULL;
    return diff;
}

TEST(an_entry_that_diffs_share_notes_its_use_and_is_not_called_stale)
{
    bool used = false;
    ck_assert_str_eq(remarks(with_acceptance("z.*", &used, FAIL_ON_DEFAULT)), "");
    ck_assert(!used);
    ck_assert(!diff_failed(with_acceptance("a.*", &used, FAIL_ON_DEFAULT)));
    ck_assert(used);
}
END_TEST

TEST(an_accepted_change_passes_even_if_notes_fail)
{
    ck_assert(!diff_failed(with_acceptance("a.*", NULL, 1 << SEVERITY_NOTE)));
}
END_TEST

/* The call in a.B.f loses a receiver, and `others` change beside it. */
static const struct diff *beside_improvement(const char *old_others, const char *new_others)
{
    return diffed(calling("A 500, B 500", TWO_WAYS, old_others),
                  calling("A 1000", "one", new_others),
                  "accept: [{method: 'a.B.*', severity: improvement, reason: planned}]");
}

TEST(accepting_an_improvement_accepts_only_code_that_runs_less)
{
    ck_assert(!diff_failed(beside_improvement(CALLEE, "")));
    const struct diff *diff = beside_improvement(
        CALLEE, working("A.g()void", 100000, 0, called_by("a.B.f()void", 7, 100000)));
    ck_assert(diff_failed(diff));
    ck_assert_uint_eq(diff->findings.totals[SEVERITY_CHANGE], 1);
}
END_TEST

/* "a" makes that many calls of "b", and each executes that many bytecodes. */
static const struct profile *caller_and_callee(unsigned calls, unsigned a, unsigned b)
{
    return costed(
        joined(working("a", 10000, a, ""), working("b", calls, b, called_by("a", 1, calls))));
}

TEST(a_regression_neither_follows_an_improvement_nor_is_accepted_with_it)
{
    const struct diff *diff = diffed_with(
        caller_and_callee(10000, 9000000, 1000000), caller_and_callee(10000, 1000000, 3000000),
        (struct diff_options){.fail_on = 1 << SEVERITY_REGRESSION},
        "accept: [{method: a, severity: improvement, reason: planned}]");
    ck_assert(diff_failed(diff));
    ck_assert_uint_eq(diff->findings.totals[SEVERITY_REGRESSION], 1);
}
END_TEST

TEST(accepting_an_improvement_uses_up_no_budget)
{
    const struct diff *diff = diffed_with(caller_and_callee(10000, 9000000, 1000000),
                                          caller_and_callee(10000, 1000000, 1150000),
                                          (struct diff_options){.has_budget = true, .budget = 0.02},
                                          "accept: [{method: a, reason: planned}]");
    ck_assert_uint_eq(diff->findings.accepted, 1);
    ck_assert(!diff_failed(diff));
    ck_assert_double_eq_tol(diff->evidence.part_rise, 0.015, 1e-9);
}
END_TEST

TEST(under_a_budget_cost_is_accepted_by_method_and_kind_and_not_through_its_cause)
{
    const struct diff_options budget = {.has_budget = true, .budget = 0.02};
    const struct profile *old = calling("A 1000", "one", ""),
                         *new = calling("A 500, B 500", TWO_WAYS, CALLEE);
    const struct diff *diff =
        diffed_with(old, new, budget, "accept: [{method: 'a.B.*', op: '*.g', reason: planned}]");
    ck_assert(diff_failed(diff));
    assert_contains(rules_fired(diff), "work-rose B.g()void");
    ck_assert(diff_failed(
        diffed_with(old, new, budget, "accept: [{method: '*', kind: work, reason: planned}]")));
    ck_assert(diff_failed(diffed_with(
        old, new, budget,
        "accept: [{method: 'a.*', op: '*.h', reason: x}, {method: 'B.*', reason: x}]")));
    const char *entries = reported(report_policy, diffed_with(old, new, budget, NULL));
    ck_assert_int_eq(diffed_with(old, new, budget, entries)->verdict.ruling, RULING_PASS);
}
END_TEST
