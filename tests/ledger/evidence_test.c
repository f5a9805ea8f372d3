/* What the ledger tells the gate about whole runs. */
#include "support/costs.h"

#include "model/combine.h"
#include "model/run_facts.h"
#include "render/render.h"

#include <math.h>

#define BUDGET ((struct diff_options){.has_budget = true, .budget = 0.02})
#define VERSION(number) "{tag: estimate, key: version, name: '" number "', count: 1},"
#define CODE(digest)                                                                               \
    "{tag: code, key: loaded, name: " digest                                                       \
    ", count: 1}, {tag: code, key: command, name: c, count: 1},"

enum { CALLS = 10000, MILLION = 1000000 };

static struct profile *run_with(unsigned bytecodes, const char *sections)
{
    return costed(formatted("%ssections: [%s]", working("a", CALLS, bytecodes, ""), sections));
}

static const char *untraced(unsigned bytecodes)
{
    return formatted("{tag: untraced, key: bytecodes, name: 'b.C.sort()void', count: %u},",
                     bytecodes);
}

static enum obstacle obstacle_between(const struct profile *old, const struct profile *new)
{
    return diffed_with(old, new, BUDGET, NULL)->verdict.obstacle;
}

TEST(cost_outside_the_included_methods_fails_and_is_named)
{
    const struct diff *diff =
        diffed_with(run_with(MILLION, ""), run_with(MILLION, untraced(MILLION)), BUDGET, NULL);
    ck_assert(diff_failed(diff));
    ck_assert_double_eq_tol(diff->ledger.impact, 1, 1e-9);
    ck_assert_str_eq(rules_fired(diff), "untraced-rose b.C.sort()void");
}
END_TEST

TEST(a_baseline_of_version_1_is_judged_on_what_it_kept_up_to_date)
{
    const struct profile *old = loaded(rendered(render_baseline, run_with(MILLION, untraced(10))));
    ck_assert_int_eq(
        obstacle_between(old, run_with(MILLION, formatted(VERSION("2") "%s", untraced(MILLION)))),
        OBSTACLE_UNLISTED);
    ck_assert(diff_failed(diffed_with(old, run_with(2 * MILLION, VERSION("2")), BUDGET, NULL)));
    /* It cannot show that the code is the same: the edit may be in a method that it lacks. */
    const char *known = VERSION("2") CODE("x");
    ck_assert_int_eq(obstacle_between(old, run_with(MILLION, joined(known, untraced(MILLION)))),
                     OBSTACLE_UNLISTED);
    ck_assert_int_eq(obstacle_between(old, run_with(2 * MILLION, known)), OBSTACLE_SAME_CODE);
    ck_assert_int_eq(obstacle_between(old, run_with(MILLION, joined(known, untraced(10)))),
                     OBSTACLE_NONE);
}
END_TEST

TEST(a_later_version_of_the_estimate_is_unjudged)
{
    const struct profile *now = run_with(MILLION, VERSION("2")),
                         *later = run_with(2 * MILLION, VERSION("99"));
    ck_assert_int_eq(obstacle_between(now, later), OBSTACLE_ESTIMATES);
    ck_assert_int_eq(obstacle_between(later, now), OBSTACLE_ESTIMATES);
}
END_TEST

TEST(a_rise_is_blamed_on_code_only_if_that_or_the_command_changed)
{
    const struct profile *old = run_with(MILLION, VERSION("2") CODE("x"));
    const struct diff *same = diffed_with(old, run_with(2 * MILLION, CODE("x")), BUDGET, NULL);
    assert_contains(reported(report_json, same),
                    "\"verdict\": \"unjudged\", \"unjudged\": \"no code that ran has changed");
    assert_contains(reported(report_text, same), ": UNJUDGED\n");
    ck_assert(diff_failed(diffed_with(old, run_with(2 * MILLION, CODE("y")), BUDGET, NULL)));
    ck_assert(diff_failed(diffed_with(
        old, run_with(2 * MILLION, replaced(CODE("x"), "name: c", "name: d")), BUDGET, NULL)));
}
END_TEST

/* An unedited loop makes `turns` calls of "handle", each of which executes `each` bytecodes. */
static struct profile *worker(unsigned turns, unsigned calls, unsigned each)
{
    return costed(
        formatted("- {name: loop, code_hash: 1, invocations: 1, backedges: %u, sections: [{tag: "
                  "cost, key: bytecodes, count: %u}]}\n%s%s",
                  turns, turns, working("set_up", CALLS, 50 * MILLION, ""),
                  replaced(working("handle", calls, calls * each, called_by("loop", 1, calls)),
                           "invocations", formatted("code_hash: %u, invocations", each))));
}

TEST(a_worker_that_stops_early_does_not_hide_a_dearer_call)
{
    const struct profile *old = worker(100000, 100000, 100);
    ck_assert_int_eq(obstacle_between(old, worker(50000, 50000, 150)), OBSTACLE_LESS_WORK);
    const struct diff *shorter = diffed_with(old, worker(50000, 50000, 100), BUDGET, NULL);
    ck_assert(shorter->verdict.ruling == RULING_PASS && !shorter->verdict.has_gain);
    const struct profile *without_loop = costed(joined(working("set_up", CALLS, 50 * MILLION, ""),
                                                       working("handle", 5000, 5000 * 500, "")));
    ck_assert_int_eq(diffed_with(old, without_loop, BUDGET, NULL)->verdict.ruling, RULING_UNJUDGED);
    /* Batching: as many turns, which make fewer and dearer calls. */
    ck_assert(diffed_with(old, worker(100000, 50000, 150), BUDGET, NULL)->verdict.has_gain);
}
END_TEST

TEST(the_spread_of_whole_runs_survives_a_merge)
{
    CLEANUP(profile_deinit) struct profile all = {0};
    for (unsigned i = 1; i <= 3; i++) {
        struct profile *run = run_with((unsigned)MILLION << i, "");
        assert_ok(profile_note_run_cost(run, NULL));
        assert_ok(combine_headers(&all.arena, &all.header, &run->header, 1, &(unsigned){0}));
    }
    struct samples costs = profile_run_costs(&all.header, NULL);
    ck_assert_double_eq(costs.count, 3);
    ck_assert_double_eq_tol(sqrt(costs.scatter / 2), log(2), 1e-3);
    ck_assert_double_eq(profile_run_costs(&all.header, "a").count, 0);
}
END_TEST

TEST(the_budget_is_the_default_only_where_both_sides_have_a_sound_cost)
{
    const struct diff_options open = {.is_gate_open = true};
    struct profile *with = run_with(MILLION, ""), *tiered = run_with(MILLION, "");
    tiered->header.producer.mode = MODE_TIERED;
    ck_assert(diffed_with(with, with, open, NULL)->options.has_budget);
    ck_assert(!diffed_with(with, tiered, open, NULL)->options.has_budget);
    ck_assert(
        !diffed_with(jvm_profile(two_methods(CALLS, CALLS)), with, open, NULL)->options.has_budget);
}
END_TEST

TEST(what_only_a_later_version_counts_is_not_held_against_an_earlier_one)
{
    const char *locked = working("a", CALLS, MILLION, "{tag: cost, key: monitor, count: 90000},");
    const struct profile *new = costed(formatted("%ssections: [" VERSION("2") "]", locked));
    const struct diff *diff = diffed_with(run_with(MILLION, ""), new, BUDGET, NULL);
    ck_assert_int_eq(diff->verdict.ruling, RULING_PASS);
    ck_assert_str_eq(rules_fired(diff), "");
    ck_assert(diff_failed(diffed_with(run_with(MILLION, VERSION("2")), new, BUDGET, NULL)));
}
END_TEST

static const char *formatting(const char *name, unsigned outside, const char *sections)
{
    return working(
        name, CALLS, 100,
        formatted("{tag: outside, key: bytecodes, index: 3, count: %u}, %s", outside, sections));
}

TEST(a_library_that_version_1_divided_evenly_has_not_moved)
{
    const char *passes = "{tag: passed, key: elements, index: 3, name: format, count: 1}";
    const struct profile *even = costed(
                             joined(formatting("a", MILLION, ""), formatting("b", MILLION, ""))),
                         *by_length = costed(formatted("%s%ssections: [" VERSION("2") "]",
                                                       formatting("a", MILLION / 2, passes),
                                                       formatting("b", 3 * MILLION / 2, passes)));
    const struct diff *diff =
        diffed_with(loaded(rendered(render_baseline, even)), by_length, BUDGET, NULL);
    ck_assert_int_eq(diff->verdict.ruling, RULING_PASS);
    ck_assert_str_eq(rules_fired(diff), "");
}
END_TEST
