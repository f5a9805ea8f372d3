/* The sentences on what limits a comparison: each is there when it applies, and only then. */
#include "support/diffs.h"

static const char *remarks_on_headers(const char *old_header, const char *new_header)
{
    const char *methods = one_branch(4000, 10000);
    return remarks(compared(joined(methods, old_header), joined(methods, new_header)));
}

TEST(modes_and_widths_are_remarked_on_only_if_both_are_known)
{
    ck_assert_str_eq(
        remarks_on_headers("mode: level3\ntype_width: 8", "mode: level3\ntype_width: 8"), "");
    ck_assert_str_eq(remarks_on_headers("mode: tiered\ntype_width: 8", ""), "");
    assert_contains(remarks_on_headers("mode: level3", "mode: tiered"), "(level3 and tiered)");
    assert_contains(remarks_on_headers("mode: tiered", "mode: tiered"), "Both sides were recorded");
    assert_contains(remarks_on_headers("type_width: 2", "type_width: 8"), "(2 and 8 types a site)");
}
END_TEST

static const char *three_branches(unsigned first, unsigned second, unsigned third)
{
    return method_with("m", 9000,
                       formatted("{kind: branch, index: 1, count: %u, taken: 0}, {kind: branch, "
                                 "index: 2, count: %u, taken: 0}, {kind: branch, index: 3, count: "
                                 "%u, taken: 0}",
                                 first, second, third));
}

TEST(a_run_in_which_most_sites_cooled_may_have_ended_early)
{
    const char *warm = three_branches(5000, 5000, 5000), *cooled = three_branches(5000, 9, 9);
    assert_contains(remarks(compared(warm, cooled)), "did the run end early?");
    ck_assert_str_eq(remarks(compared(cooled, warm)), "");
    ck_assert_str_eq(remarks(compared(three_branches(5000, 5000, 9), cooled)), "");
    assert_contains(remarks(compared(warm, three_branches(9, 9, 9))), "record a longer run");
}
END_TEST

TEST(a_family_without_counts_is_never_too_short)
{
    const struct profile *profile = loaded(file_contents("examples/first-run.prof").start);
    ck_assert_str_eq(remarks(diffed(profile, profile, NULL)), "");
}
END_TEST

TEST(wrapped_methods_are_counted)
{
    const char *methods = two_methods(5000, 5000);
    assert_contains(remarks(compared(methods, replaced(methods, "sites", "wrapped: true, sites"))),
                    "wrapped in 2 methods");
}
END_TEST

TEST(coverage_is_the_share_of_new_work_in_old_methods_and_is_said_for_an_iprof)
{
    const struct diff *diff = compared(method_with("a", 10, ""), two_methods(3000, 1000));
    ck_assert_uint_eq(diff->findings.coverage, 750000);
    assert_lacks(remarks(diff), "covers");
    const struct profile *iprof = loaded(file_contents("tests/fixtures/app.iprof").start);
    assert_contains(remarks(diffed(iprof, iprof, NULL)), "The old profile covers 100%");
}
END_TEST
