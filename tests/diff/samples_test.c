/* Two files that keep samples: the verdict, baselines, blesses and the list of costs. */
#include "support/costs.h"
#include "support/times.h"

#include "diff/bless.h"
#include "model/kept_samples.h"
#include "model/prune.h"
#include "model/selection.h"
#include "render/view.h"

enum { CALLS = 10000, MILLION = 1000000 };

/* The methods "get" and "hash"; a size other than 10 is an edit of the first. */
static struct profile *program(unsigned size, const struct profile *samples)
{
    struct profile *profile =
        costed(joined(replaced(working("get", CALLS, MILLION, ""), "invocations",
                               formatted("code_size: %u, invocations", size)),
                      working("hash", CALLS, MILLION, "")));
    assert_ok(profile_keep_samples(profile, samples));
    return profile;
}

static const struct profile *usual(void)
{
    return SAMPLES(AT("get", 4, 300), AT("hash", 9, 600), AT("rare", 2, 5));
}

static const struct profile *searching(void)
{
    return SAMPLES(AT("get", 4, 300), AT("get", 5, 1700, .built_in = "List.contains"),
                   AT("hash", 9, 600));
}

static struct diff *judged(const struct profile *old, const struct profile *new, const char *policy)
{
    return diffed_with(old, new, (struct diff_options){.has_budget = true, .budget = 0.02}, policy);
}

static struct profile *as_baseline(const struct profile *profile)
{
    CLEANUP(profile_deinit) struct profile pruned = {0};
    assert_ok(profile_prune(profile, "", &(struct prune_options){0.02, NULL}, &pruned));
    return loaded(rendered(render_baseline, &pruned));
}

TEST(time_that_no_count_shows_fails_a_profile_and_its_baseline_at_the_line)
{
    const struct profile *olds[] = {program(10, usual()), as_baseline(program(10, usual()))};
    for (size_t i = 0; i < LENGTH_OF(olds); i++) {
        const struct diff *diff = judged(olds[i], program(11, searching()), NULL);
        ck_assert(diff_failed(diff));
        ck_assert_str_eq(rules_fired(diff), "time-rose get");
        ck_assert_uint_eq(diff->findings.changes.items[0].sampled_line, 5);
        assert_contains(reported(report_json, diff), "\"decided_by\": \"samples\"");
        assert_contains(reported(report_text, diff), "The samples decided.");
    }
}
END_TEST

TEST(a_sampled_run_that_skipped_its_work_clears_nothing)
{
    struct profile *dearer = costed(
        joined(working("get", CALLS, 4000U * MILLION, ""), working("hash", CALLS, MILLION, "")));
    assert_ok(profile_keep_samples(dearer, SAMPLES(AT("get", 4, 25))));
    const struct diff *diff = judged(program(10, usual()), dearer, NULL);
    ck_assert(diff_failed(diff) && !diff->evidence.sampled.is_known);
}
END_TEST

TEST(a_policy_accepts_sampled_time)
{
    ck_assert_int_eq(judged(program(10, usual()), program(11, searching()),
                            "accept: [{method: get, kind: time, reason: safer}]")
                         ->verdict.ruling,
                     RULING_PASS);
}
END_TEST

TEST(a_baseline_has_no_lines_and_is_written_again_as_it_was)
{
    const struct profile *baseline = as_baseline(program(10, usual()));
    const char *text = rendered(render_baseline, baseline);
    assert_contains(text, "Section time:\n    #-: 5000 running (other methods)\n"
                          "    #-: 300000 running get\n    #-: 600000 running hash\n");
    ck_assert_str_eq(rendered(render_baseline, loaded(text)), text);
}
END_TEST

static const char *blessed_with(const struct profile *samples)
{
    CLEANUP(profile_deinit) struct profile blessed = {0};
    const struct diff *diff = judged(as_baseline(program(10, usual())), program(11, samples), NULL);
    assert_ok(bless_profile(diff, &blessed));
    assert_ok(bless_samples(diff, samples, &blessed));
    return rendered(render_baseline, &blessed);
}

TEST(a_bless_keeps_the_old_samples_until_they_no_longer_hold)
{
    assert_contains(blessed_with(SAMPLES(AT("get", 4, 350), AT("hash", 9, 640))),
                    "300000 running get");
    assert_contains(blessed_with(searching()), "2000000 running get");
}
END_TEST

TEST(a_method_that_is_left_out_takes_its_name_along)
{
    struct profile *profile = program(10, usual());
    assert_ok(
        selection_apply(&(struct selection){.exclude = {&(const char *){"hash"}, 1}}, profile));
    const char *text = rendered(render_baseline, profile);
    assert_contains(text, "    #-: 600000 running\n");
    ck_assert_ptr_null(strstr(text, "running hash"));
}
END_TEST

static const struct profile *allocating(unsigned megabytes)
{
    return SAMPLES(AT("get", 4, 300), AT("hash", 9, 600),
                   AT("get", 7, megabytes * 1000, .key = KEY_ARRAY_BYTES));
}

TEST(longer_arrays_fail_by_their_bytes_and_chance_does_not)
{
    const struct profile *old = program(10, allocating(200));
    const struct diff *diff = judged(old, program(11, allocating(400)), NULL);
    ck_assert(diff_failed(diff) && !diff->verdict.is_by_samples);
    ck_assert_str_eq(rules_fired(diff), "array-bytes-rose get");
    ck_assert_uint_eq(diff->findings.changes.items[0].sampled_line, 7);
    ck_assert(!diff_failed(judged(old, program(11, allocating(220)), NULL)));
    ck_assert(
        !diff_failed(judged(old, program(11, allocating(400)), reported(report_policy, diff))));
}
END_TEST

TEST(costs_are_ranked_by_time_and_say_what_lies_outside)
{
    CLEANUP(view_deinit) struct view view = {program(10, searching()), .count = 2};
    CLEANUP(buffer_deinit) struct buffer out = {0};
    view_renderer *render;
    assert_ok(view_open(&view, &(struct search_paths){0}, NULL));
    assert_ok(costs_renderer_choose("json", NULL, &render));
    assert_ok(render(&out, &view));
    const char *text = buffer_string(&out), *second = strstr(text, "\"hash\"");
    assert_contains(text, "\"get\", \"kind\": \"time\", \"impact\": 0.653846, \"line\": 5");
    ck_assert(second && strstr(text, "\"outside\": true") < second);
    assert_contains(second, "\"outside\": false, \"title\": \"plain work\"");
}
END_TEST
