/* What the runs of one side make of a change, and counters that stuck. */
#include "support/diffs.h"

#include "model/combine.h"

#define VARIED "branch probability shifted: It varied"

struct batch {
    const char *methods;
    unsigned runs;
};

#define MERGED(...) merged((struct batch[]){__VA_ARGS__, {0}})

static struct profile *merged(const struct batch *batch)
{
    CLEANUP(profile_deinit) struct profile total = {0};
    unsigned notes = 0;
    for (; batch->methods; batch++) {
        const struct profile *run = jvm_profile(batch->methods);
        assert_ok(combine_headers(&total.arena, &total.header, &run->header, batch->runs, &notes));
        for (unsigned i = 0; i < batch->runs; i++)
            ck_assert(VECTOR_PUSH(&total.methods, run->methods.items[0]));
    }
    assert_ok(combine_equal_records(&total, &notes));
    return loaded(rendered(render_baseline, &total));
}

static const char *at(unsigned percent)
{
    return one_branch(percent * 1000, 100000);
}

static struct profile *as_version_1(struct profile *profile)
{
    struct site *site = profile->methods.items[0].sites.items;
    site->moments = (struct moments){0};
    site->moment_runs = 0;
    return profile;
}

TEST(a_dead_arm_wakes_even_if_its_share_varies)
{
    struct profile *live = MERGED({at(30), 1}, {at(50), 1}, {at(70), 1});
    assert_findings(jvm_profile(at(0)), live, "regression branch 7");
    assert_findings(MERGED({at(0), 3}), live, "regression branch 7");
    assert_findings(jvm_profile(at(0)), as_version_1(live), "regression branch 7");
}
END_TEST

TEST(an_arm_whose_hits_differ_by_orders_of_magnitude_is_chance)
{
    assert_findings(MERGED({one_branch(30, 100000), 2}, {one_branch(900, 100000), 1}),
                    jvm_profile(at(0)), "");
}
END_TEST

TEST(an_arm_that_comes_and_goes_can_still_shift)
{
    struct profile *old = two_runs(at(0), at(1));
    assert_found_after(old, at(99), "change branch 7");
    assert_found_after(old, at(0), "");
    assert_found_after(old, at(2), "");
    assert_found_after(as_version_1(old), at(99), "change branch 7");
}
END_TEST

TEST(one_odd_run_in_a_thousand_hides_nothing)
{
    struct profile *old = MERGED({at(10), 999}, {at(55), 1});
    assert_found_after(old, at(99), "change branch 7");
    assert_found_after(old, at(30), "change branch 7");
    assert_found_after(as_version_1(old), at(30), "change branch 7");
    old = MERGED({at(0), 999}, {at(1), 1});
    assert_found_after(old, at(5), "regression branch 7");
    assert_findings(jvm_profile(at(0)), MERGED({at(5), 999}, {at(0), 1}), "regression branch 7");
}
END_TEST

TEST(more_runs_with_one_spread_show_a_smaller_shift)
{
    const unsigned runs[] = {1, 2, 5, 500}, least_found[] = {70, 57, 53, 51};
    for (size_t i = 0; i < LENGTH_OF(runs); i++) {
        struct profile *old = MERGED({at(20), runs[i]}, {at(30), runs[i]});
        assert_found_after(old, at(least_found[i]), "change branch 7");
        assert_doubted(diffed(old, jvm_profile(at(least_found[i] - 1)), NULL), VARIED);
    }
}
END_TEST

TEST(a_range_without_moments_still_allows_for_chance)
{
    struct profile *old = as_version_1(MERGED({at(20), 1}, {at(25), 1}, {at(30), 1}));
    assert_doubted(diffed(old, jvm_profile(at(50)), NULL), VARIED);
    assert_found_after(old, at(60), "change branch 7");
}
END_TEST

static const char *cases(unsigned percent)
{
    return one_site(formatted("kind: switch, count: 100000, arms: [%u, %u]", percent * 1000,
                              (100 - percent) * 1000));
}

static const char *receivers(unsigned percent)
{
    return one_call(formatted("A %u, B %u", percent * 10, (100 - percent) * 10));
}

TEST(switches_and_receivers_take_the_same_test)
{
    assert_found_after(MERGED({cases(10), 999}, {cases(55), 1}), cases(90), "change switch 7");
    assert_found_after(two_runs(cases(20), cases(30)), cases(60), "");
    assert_found_after(MERGED({receivers(10), 999}, {receivers(55), 1}), receivers(90),
                       "change receiver 7");
    assert_found_after(two_runs(receivers(20), receivers(30)), receivers(60), "");
}
END_TEST

static const char *deoptimized(const char *reasons)
{
    return replaced(at(50), "sites", formatted("deoptimizations: {%s}, sites", reasons));
}

TEST(events_are_not_runs)
{
    const char *clean = deoptimized(""), *thrice = deoptimized("UnreachedCode: 3");
    assert_findings(jvm_profile(clean), MERGED({clean, 2}, {thrice, 1}), "");
    assert_findings(MERGED({clean, 1}, {thrice, 2}), jvm_profile(clean), "");
    assert_findings(jvm_profile(clean), MERGED({thrice, 3}), "regression deoptimization");
    assert_doubted(compared(clean, joined(thrice, "runs: 3")), "new deoptimization: It varied");
}
END_TEST

TEST(the_runs_of_a_reason_do_not_depend_on_grouping)
{
    const char *clean = deoptimized(""), *thrice = deoptimized("UnreachedCode: 3");
    CLEANUP(profile_deinit) struct profile sum = {0};
    struct profile *grouped = &sum, *halves[] = {two_runs(thrice, clean), two_runs(thrice, thrice)};
    unsigned notes = 0;
    for (size_t i = 0; i < LENGTH_OF(halves); i++) {
        assert_ok(combine_headers(&sum.arena, &sum.header, &halves[i]->header, 1, &notes));
        ck_assert(VECTOR_PUSH(&sum.methods, halves[i]->methods.items[0]));
    }
    assert_ok(combine_equal_records(grouped, &notes));
    const struct profiling_info *info = grouped->methods.items;
    ck_assert_uint_eq(profiling_info_runs_with(info, info->deoptimizations.items), 3);
    ck_assert_str_eq(rendered(render_baseline, grouped),
                     rendered(render_baseline, MERGED({clean, 1}, {thrice, 3})));
    combine_as_one_run(grouped);
    ck_assert_uint_eq(info->sections.length, 0);
}
END_TEST

/* A method whose invocation counter stuck, with a branch and perhaps a further site. */
static const char *stuck(const char *branch, const char *further)
{
    return replaced(
        method_with("m", 1U << 30,
                    formatted("{index: 7, kind: branch, op: ifeq, %s}, %s", branch, further)),
        "sites", "wrapped: true, sites");
}

TEST(a_site_is_judged_if_only_the_invocation_counter_stuck)
{
    const char *old = stuck("count: 1500000000, taken: 150000000", ""),
               *shifted = "count: 1500000000, taken: 1300000000";
    assert_found(old, stuck(shifted, ""), "change branch 7");
    assert_contains(remarks(compared(old, stuck(shifted, ""))), "may have wrapped in 1 method");
    const char *busier = "{index: 9, kind: branch, op: ifne, count: 5794967296, taken: 3000000000}";
    assert_doubted(
        compared(stuck("count: 1500000000, taken: 150000000", busier), stuck(shifted, busier)),
        "branch probability shifted: The method's counters overflowed");
    /* The counter shows 2^30 from 2^29 calls on, so only a count well below that has wrapped. */
    assert_found(old, stuck("count: 540000000, taken: 400000000", ""), "change branch 7");
    assert_doubted(compared(old, stuck("count: 450000000, taken: 400000000", "")),
                   "branch probability shifted: The method's counters overflowed");
}
END_TEST
