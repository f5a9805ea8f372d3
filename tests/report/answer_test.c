/* What a report opens with, and the order and labels of its findings. */
#include "support/costs.h"

enum { CALLS = 10000, MILLION = 1000000 };

static const struct diff_options budget = {.has_budget = true, .budget = 0.02};

static struct profile *unrelated(unsigned a, unsigned b)
{
    return costed(joined(working("a", CALLS, a, ""), working("b", CALLS, b, "")));
}

static struct diff *after(unsigned a, unsigned b)
{
    return diffed_with(unrelated(MILLION, MILLION), unrelated(a, b), budget, NULL);
}

TEST(a_slower_run_says_how_much_where_and_what_to_do)
{
    const char *answer = "Slower by an estimated 10.0%, most of all in b. Fix it there, or accept "
                         "the cost if it is intended.\n";
    ck_assert_int_eq(
        strncmp(reported(report_text, after(MILLION, 1200000)), answer, strlen(answer)), 0);
    assert_contains(reported(report_markdown, after(MILLION, 1200000)),
                    "FAIL\n\nSlower by an estimated 10");
}
END_TEST

TEST(a_rise_that_exceeds_the_whole_says_what_fell)
{
    assert_contains(reported(report_text, after(1800000, 700000)),
                    "larger than the whole, as other costs fell, most of all in b.\n");
}
END_TEST

TEST(the_largest_gain_comes_first)
{
    const struct diff *diff = after(800000, 400000);
    ck_assert_str_eq(rules_fired(diff), "work-fell b; work-fell a");
    assert_contains(reported(report_text, diff),
                    "Faster by an estimated 40.0%, most of all in b. Nothing needs fixing.\n");
}
END_TEST

TEST(a_rise_inside_a_cheaper_run_is_pointed_out)
{
    assert_contains(reported(report_text, after(1200000, 500000)),
                    "Still, look at the rise in a.\n");
}
END_TEST

TEST(the_number_of_findings_left_out_ends_the_list)
{
    const char *methods[SIDES] = {"", ""};
    for (unsigned i = 0; i < 12; i++) {
        const char *name = formatted("m%u", i);
        methods[OLD] = joined(methods[OLD], working(name, CALLS, MILLION, ""));
        methods[NEW] = joined(methods[NEW], working(name, CALLS, 100000 + i * 10000, ""));
    }
    const struct diff *diff = diffed_with(costed(methods[OLD]), costed(methods[NEW]), budget, NULL);
    assert_contains(reported(report_text, diff), " in m9\n2 more; --all shows them\n\n");
}
END_TEST

TEST(a_title_marks_an_impact_that_goes_against_it)
{
    CLEANUP(buffer_deinit) struct buffer title = {0};
    struct change change = after(MILLION, 1200000)->findings.changes.items[0];
    change.impact = -0.05;
    put_change_title(&title, &change);
    ck_assert_str_eq(buffer_string(&title), "more work, but -5.0% in all");
}
END_TEST
