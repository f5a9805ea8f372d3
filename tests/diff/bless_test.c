/* Pruned baselines, and what a bless leaves alone. */
#include "support/costs.h"

#include "diff/bless.h"
#include "model/prune.h"
#include "render/render.h"

#define BUDGET ((struct diff_options){.has_budget = true, .budget = 0.02, .new_name = "new"})

enum { CALLS = 10000, MILLION = 1000000, SMALL = 1000, SMALL_METHODS = 100 };

/* The profile as its baseline loads, so that it owns its data. Consumes it. */
static struct profile *stored(struct profile *profile)
{
    struct profile *result = loaded(rendered(render_baseline, profile));
    profile_deinit(profile);
    return result;
}

static struct profile *first_baseline(const struct profile *run)
{
    struct profile blessed = {0};
    assert_ok(bless_whole(run, &BUDGET, &blessed));
    return stored(&blessed);
}

static struct profile *blessed_after(const struct diff *diff)
{
    struct profile blessed = {0};
    assert_ok(bless_profile(diff, &blessed));
    return stored(&blessed);
}

/* Two large methods and many small ones, the first of which executes `first_small` bytecodes. */
static struct profile *program(unsigned a, unsigned b, unsigned first_small, unsigned other_small)
{
    const char *methods = joined(working("a", CALLS, a, ""), working("b", CALLS, b, ""));
    for (int i = 0; i < SMALL_METHODS; i++)
        methods =
            joined(methods, working(formatted("s%d", i), CALLS, i ? other_small : first_small, ""));
    return costed(methods);
}

static struct diff *against_baseline(const struct profile *run)
{
    return diffed_with(first_baseline(program(MILLION, MILLION, SMALL, SMALL)), run, BUDGET, NULL);
}

TEST(pruning_sums_the_small_methods_and_keeps_the_whole_cost)
{
    struct profile *run = program(MILLION, MILLION, SMALL, SMALL), *baseline = first_baseline(run);
    ck_assert_uint_eq(baseline->methods.length, 2);
    ck_assert_str_eq(entries_of(baseline->header.sections, SECTION_REST),
                     "budget_millionths 20000, bytecodes 100000");
    const struct diff *diff = diffed_with(baseline, run, BUDGET, NULL);
    ck_assert_double_eq_tol(diff->ledger.impact, 0, 1e-12);
    ck_assert_uint_eq(diff->findings.changes.length, 0);
    ck_assert(!diff_failed(diffed_with(run, baseline, BUDGET, NULL)));
}
END_TEST

TEST(a_method_too_small_to_be_listed_is_named_once_it_matters)
{
    const struct diff *diff = against_baseline(program(MILLION, MILLION, 100 * SMALL, SMALL));
    ck_assert(diff_failed(diff));
    ck_assert_str_eq(rules_fired(diff), "work-rose s0");
    ck_assert_str_eq(diff->findings.changes.items[0].old_text, "absent, or too small to list");
}
END_TEST

TEST(a_rise_in_the_rest_fails_and_is_explained)
{
    const struct diff *diff = against_baseline(program(MILLION, MILLION, 2 * SMALL, 2 * SMALL));
    ck_assert(diff_failed(diff));
    assert_contains(remarks(diff), "too small to be listed in the baseline add up to +4.8%");
    ck_assert(!diff_failed(diffed_with(blessed_after(diff), diff->new_profile, BUDGET, NULL)));
}
END_TEST

TEST(gathering_the_small_methods_into_one_does_not_fail)
{
    ck_assert(!diff_failed(against_baseline(program(MILLION, MILLION, SMALL_METHODS * SMALL, 0))));
}
END_TEST

TEST(a_call_that_could_pass_the_budget_is_kept_and_what_never_ran_is_not)
{
    const char *sites = "- {name: c, invocations: 90000, sites: ["
                        "{kind: type, index: 1, op: invokevirtual I.f, count: 90000, types: "
                        "[{name: A, count: 90000}]},"
                        "{kind: type, index: 2, op: invokevirtual I.g, count: 0},"
                        "{kind: branch, index: 3, op: ifeq, count: 90000, taken: 5}]}\n";
    struct profile *baseline =
        first_baseline(costed(joined(working("a", CALLS, MILLION, ""), sites)));
    ck_assert_uint_eq(method_named(baseline, "c")->sites.length, 1);
    ck_assert_int_eq(method_named(baseline, "c")->sites.items[0].index, 1);
}
END_TEST

TEST(a_bless_keeps_steady_blocks_and_yet_has_the_runs_whole_cost)
{
    const struct profile *run = program(2 * MILLION, 1001000, SMALL, SMALL);
    struct profile *baseline = blessed_after(against_baseline(run));
    assert_section(baseline, "a", SECTION_COST, "bytecodes 2000000");
    assert_section(baseline, "b", SECTION_COST, "bytecodes 1000000");
    ck_assert_double_eq_tol(diffed_with(baseline, run, BUDGET, NULL)->ledger.impact, 0, 1e-12);
}
END_TEST

TEST(a_fall_in_the_rest_is_not_credited_to_a_method_that_rose)
{
    const struct diff *diff = against_baseline(program(1080000, MILLION, 0, 0));
    ck_assert_double_lt(diff->ledger.impact, 0);
    ck_assert_int_eq(diff->verdict.obstacle, OBSTACLE_SLACK);
}
END_TEST

TEST(drift_that_passes_the_budget_together_is_blessed)
{
    struct profile *baseline =
        blessed_after(against_baseline(program(1030000, 1030000, SMALL, SMALL)));
    assert_section(baseline, "b", SECTION_COST, "bytecodes 1030000");
}
END_TEST

static const char *two_branches(unsigned first, unsigned second)
{
    return method_with("a", CALLS,
                       formatted("{kind: branch, index: 1, op: ifeq, count: 10000, taken: %u}, "
                                 "{kind: branch, index: 5, op: ifne, count: 10000, taken: %u}",
                                 first, second));
}

TEST(a_bless_keeps_the_counters_of_a_methods_other_sites)
{
    struct profile *baseline =
        blessed_after(diffed_without_notes(jvm_profile(two_branches(1000, 1000)),
                                           jvm_profile(two_branches(5000, 1700)), FAIL_ON_DEFAULT));
    ck_assert_uint_eq(method_named(baseline, "a")->sites.items[0].taken, 5000);
    ck_assert_uint_eq(method_named(baseline, "a")->sites.items[1].taken, 1000);
    ck_assert(diff_failed(
        diffed_without_notes(baseline, jvm_profile(two_branches(5000, 2400)), FAIL_ON_DEFAULT)));
}
END_TEST

TEST(a_bless_takes_in_a_new_method_however_small)
{
    const char *run = joined(two_branches(5000, 1000), method_with("b", 1, ""));
    struct profile *baseline = blessed_after(diffed_without_notes(
        jvm_profile(two_branches(1000, 1000)), jvm_profile(run), FAIL_ON_DEFAULT));
    ck_assert_uint_eq(method_named(baseline, "b")->invocations, 1);
}
END_TEST

TEST(work_that_moves_behind_a_pruned_wrapper_is_netted)
{
    const char *wrapper = working("wrapper", CALLS, 0, called_by("a", 1, CALLS)),
               *worker = working("worker", CALLS, MILLION, called_by("wrapper", 2, CALLS));
    struct profile *whole = costed(working("a", CALLS, 2 * MILLION, "")),
                   *split =
                       costed(joined(working("a", CALLS, MILLION, ""), joined(wrapper, worker)));
    ck_assert_int_eq(diffed_with(first_baseline(whole), split, BUDGET, NULL)->verdict.ruling,
                     RULING_PASS);
    ck_assert_int_eq(diffed_with(first_baseline(split), whole, BUDGET, NULL)->verdict.ruling,
                     RULING_PASS);
}
END_TEST

TEST(a_small_method_that_grows_is_blamed_and_not_its_caller)
{
    const char *main = working("main", 1, MILLION, ""), *from_main = called_by("main", 1, CALLS);
    const struct diff *diff =
        diffed_with(first_baseline(costed(joined(main, working("a", CALLS, 10, from_main)))),
                    costed(joined(main, working("a", CALLS, MILLION, from_main))), BUDGET, NULL);
    ck_assert_str_eq(rules_fired(diff), "work-rose a");
}
END_TEST
