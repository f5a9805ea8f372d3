/* The findings and reports for a measured change, on injected timings and samples. */
#include "support/costs.h"
#include "support/times.h"

#include <math.h>

enum { CALLS = 10000, MILLION = 1000000 };

/* OLD takes a second. */
static struct reading *read_as(double change, const struct profile *old_samples,
                               const struct profile *new_samples)
{
    struct reading reading = {.seconds = {1, 1 + change}, .samples = {old_samples, new_samples}};
    for (int pair = 0; pair < 20; pair++)
        samples_add(&reading.timing.ratios, log1p(change) + (pair % 2 ? 0.005 : -0.005));
    return arena_copy(test_arena(), &reading, 1, sizeof reading);
}

static const char *method(const char *name, unsigned size, unsigned bytecodes)
{
    return replaced(working(name, CALLS, bytecodes, ""), "invocations",
                    formatted("code_size: %u, invocations", size));
}

/* The methods "get" and "hash"; a size other than 10 is an edit. */
static struct profile *program(unsigned get_size, unsigned hash_size, unsigned get_bytecodes)
{
    return costed(
        joined(method("get", get_size, get_bytecodes), method("hash", hash_size, MILLION)));
}

static const struct diff *after(const struct profile *new_profile, const struct reading *reading,
                                const char *policy)
{
    return diffed_with(
        program(10, 10, MILLION), new_profile,
        (struct diff_options){.has_budget = true, .budget = 0.02, .reading = reading}, policy);
}

static const struct reading *slower_search(void)
{
    return read_as(0.5, SAMPLES(AT("get", 4, 600), AT("get", 6, 100), AT("hash", 9, 300)),
                   SAMPLES(AT("get", 14, 600), AT("get", 15, 500, .built_in = "List.contains"),
                           AT("get", 17, 100), AT("hash", 20, 300)));
}

TEST(extra_time_goes_to_the_line_that_has_it_and_not_to_the_hottest)
{
    const struct diff *diff = after(program(11, 10, MILLION), slower_search(), NULL);
    const struct change *first = diff->findings.changes.items;
    ck_assert(diff_failed(diff));
    ck_assert_str_eq(rules_fired(diff), "time-rose get");
    ck_assert_uint_eq(first->sampled_line, 15);
    ck_assert_double_eq_tol(first->impact, 0.5, 1e-6);
    ck_assert_str_eq(first->new_text,
                     "120.0% of the old run's time; 50.0% in List.contains at line 15");
}
END_TEST

TEST(every_format_has_the_measured_change)
{
    diff_renderer *const formats[] = {report_text, report_markdown, report_github,
                                      report_html, report_unified,  report_policy};
    const struct diff *diff = after(program(11, 10, MILLION), slower_search(), NULL);
    for (size_t i = 0; i < LENGTH_OF(formats); i++)
        assert_contains(reported(formats[i], diff),
                        "Measured time: +50.0% (+49.2% to +50.8%, in 20 runs of each side), over "
                        "the budget of 2%. The clock decided.");
    assert_contains(reported(report_json, diff), "\"decided_by\": \"clock\"");
    assert_contains(reported(report_json, diff),
                    "\"measured\": {\"impact\": 0.500000, \"low\": 0.49");
}
END_TEST

TEST(the_edit_leads_and_not_the_place_where_the_time_shows)
{
    const struct diff *diff = after(program(10, 11, MILLION), slower_search(), NULL);
    ck_assert_str_eq(rules_fired(diff), "edit-costs-time hash; >time-rose get");
    ck_assert_double_eq_tol(diff->findings.changes.items[0].impact, 0.5, 1e-6);
}
END_TEST

TEST(where_the_counts_explain_the_time_they_stay_the_finding)
{
    const struct diff *diff = after(program(11, 10, 2 * MILLION), slower_search(), NULL);
    ck_assert_str_eq(rules_fired(diff), "work-rose get");
    assert_contains(reported(report_text, diff), "more work, +50.0% measured, +50.0% estimated");
}
END_TEST

TEST(an_estimate_against_the_clock_is_only_a_note)
{
    const struct diff *diff = after(program(11, 10, MILLION / 10), slower_search(), NULL);
    ck_assert_str_eq(rules_fired(diff), "time-rose get");
    const struct reading *faster = read_as(-0.5, SAMPLES(AT("get", 4, 700), AT("hash", 9, 300)),
                                           SAMPLES(AT("get", 5, 200), AT("hash", 9, 300)));
    diff = after(program(11, 10, 10 * MILLION), faster, NULL);
    ck_assert(diff->verdict.has_gain);
    ck_assert_str_eq(rules_fired(diff), "time-fell get");
    ck_assert_uint_eq(diff->findings.changes.items[0].sampled_line, 5);
}
END_TEST

TEST(a_run_that_is_mostly_start_or_compiling_clears_nothing)
{
    const struct profile *warm = SAMPLES(AT("get", 4, 900)),
                         *cold = SAMPLES(AT("get", 4, 20), AT(NULL, WHOLE, 900));
    struct reading *compiling = read_as(0, warm, warm);
    compiling->compiling = 20;
    ck_assert(!diff_failed(after(program(11, 10, 1200000), read_as(0, warm, warm), NULL)));
    ck_assert(diff_failed(after(program(11, 10, 1200000), read_as(0, cold, cold), NULL)));
    const struct diff *diff = after(program(11, 10, 1200000), compiling, NULL);
    ck_assert(diff_failed(diff));
    assert_contains(reported(report_text, diff), "The counts decided.");
}
END_TEST

TEST(waiting_counts_only_if_the_clock_saw_it_change)
{
    struct reading *reading =
        read_as(0.5, SAMPLES(AT("get", 4, 1000), AT("hash", 9, 1000, .key = KEY_WAITING)),
                SAMPLES(AT("get", 4, 1500), AT("hash", 9, 3000, .key = KEY_WAITING)));
    ck_assert_str_eq(rules_fired(after(program(11, 11, MILLION), reading, NULL)), "time-rose get");
    reading = read_as(0.5, SAMPLES(AT("get", 4, 1000)),
                      SAMPLES(AT("get", 4, 1000), AT("hash", 9, 500, .key = KEY_WAITING)));
    reading->waiting[NEW] = 0.5;
    ck_assert_str_eq(rules_fired(after(program(11, 11, MILLION), reading, NULL)), "time-rose hash");
}
END_TEST

TEST(the_policy_accepts_time_in_one_method_and_not_in_another)
{
    struct profile *edited = program(11, 10, MILLION);
    const char *entries = reported(report_policy, after(edited, slower_search(), NULL));
    ck_assert(!diff_failed(after(edited, slower_search(), entries)));
    ck_assert(diff_failed(after(edited, slower_search(), replaced(entries, "get", "hash"))));
    ck_assert(!diff_failed(after(program(11, 10, 2 * MILLION), slower_search(),
                                 "accept: [{method: get, kind: work, reason: planned}]")));
}
END_TEST

TEST(the_report_says_what_was_not_timed_or_not_sampled)
{
    const struct diff *diff =
        after(program(11, 10, MILLION), &(struct reading){.why_not = "no git"}, NULL);
    assert_contains(reported(report_text, diff), "Nothing was timed.");
    assert_contains(remarks(diff), "not timed: no git");
    assert_contains(reported(report_json, diff), "\"decided_by\": \"counts\"");
    assert_lacks(reported(report_json, diff), "\"measured\"");
    struct reading *unsampled = read_as(0.5, NULL, NULL);
    unsampled->why_unsampled = "no agent";
    diff = after(program(11, 10, MILLION), unsampled, NULL);
    ck_assert(diff_failed(diff));
    assert_contains(remarks(diff), "could not be sampled: no agent");
}
END_TEST
