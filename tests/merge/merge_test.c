#include "support/profiles.h"

#include "merge/merge.h"

enum { SEEDS = 30 };

static const char *stored(const struct profile *profile)
{
    static unsigned files;
    return scratch_file(formatted("%u.prof", files++), rendered(render_yaml, profile));
}

static struct profile *merge_weighted(const struct merge_input *inputs, size_t count,
                                      unsigned threads)
{
    CLEANUP(profile_deinit) struct profile sum = {0};
    assert_ok(merge_files(inputs, count,
                          &(struct merge_options){.threads = threads, .warnings = test_warnings()},
                          &sum));
    return loaded(rendered(render_yaml, &sum));
}

static struct profile *merged(const struct profile *a, const struct profile *b)
{
    return merge_weighted((struct merge_input[]){{stored(a), 1}, {stored(b), 1}}, 2, 1);
}

static void assert_equal(const struct profile *a, const struct profile *b)
{
    const char *a_text = rendered(render_yaml, a), *b_text = rendered(render_yaml, b);
    if (strcmp(a_text, b_text) != 0)
        fail_test(formatted("%.1400s\ndiffers from\n%.1400s", a_text, b_text));
}

static struct profile *sample(int number, unsigned run)
{
    return random_profile(families[MAX_OF(number % 5 - 2, 0)], (unsigned)number, run);
}

TEST_LOOP(merging_is_commutative_and_associative, SEEDS)
{
    const struct profile *a = sample(_i, 1), *b = sample(_i, 2), *c = sample(_i, 3);
    const struct profile *all = merge_weighted(
        (struct merge_input[]){{stored(c), 1}, {stored(a), 1}, {stored(b), 1}}, 3, 2);
    assert_equal(merged(a, b), merged(b, a));
    assert_equal(merged(merged(a, b), c), all);
    assert_equal(merged(a, merged(b, c)), all);
}
END_TEST

TEST_LOOP(a_weight_equals_that_many_copies, SEEDS)
{
    const char *a = stored(_i & 1 ? sample(_i, 1) : merged(sample(_i, 1), sample(_i, 3))),
               *b = stored(sample(_i, 2));
    assert_equal(merge_weighted((struct merge_input[]){{a, 3}, {b, 1}}, 2, 1),
                 merge_weighted((struct merge_input[]){{a, 1}, {b, 1}, {a, 1}, {a, 1}}, 4, 1));
}
END_TEST

TEST_LOOP(every_writers_output_loads_back_equal, SEEDS)
{
    const struct profile *profile = _i & 1 ? sample(_i, 1) : merged(sample(_i, 1), sample(_i, 2));
    const char *baseline = rendered(render_baseline, profile);
    CLEANUP(buffer_deinit) struct buffer packed = {0};
    assert_ok(merge_to_packed(&(struct merge_input){stored(profile), 1}, 1,
                              &(struct merge_options){0}, &packed));
    assert_equal(loaded_bytes(packed.data, packed.length), profile);
    assert_equal(loaded(rendered(render_yaml, profile)), profile);
    assert_equal(loaded(rendered(render_json, profile)), profile);
    ck_assert(!strcmp(rendered(render_baseline, loaded(baseline)), baseline));
    ck_assert_uint_eq(diffed(loaded(baseline), profile, NULL)->findings.changes.length, 0);
}
END_TEST

static const char *merged_sites(const char *a, const char *b)
{
    const char *method = "- {name: m, invocations: 1, sites: [%s]}";
    return rendered(render_yaml, merged(jvm_profile(replaced(method, "%s", a)),
                                        jvm_profile(replaced(method, "%s", b))));
}

TEST(counts_add_and_the_range_of_single_runs_is_kept)
{
    assert_contains(merged_sites("{kind: branch, index: 1, count: 1000, taken: 100}",
                                 "{kind: branch, index: 1, count: 3000, taken: 2700}"),
                    "count: 4000, taken: 2800, spread: [0.100000, 0.900000], "
                    "moments: [1000000, 820000000000], moment_runs: 2}");
    assert_contains(
        merged_sites("{kind: type, index: 1, count: 500, types: [{name: A, count: 500}]}",
                     "{kind: type, index: 1, count: 500, types: [{name: B, count: 500}]}"),
        "morphism: 2, types: [{name: \"A\", count: 500, spread: [0.000000, 1.000000], moments: "
        "[1000000, 1000000000000]}, {name: "
        "\"B\"");
}
END_TEST

TEST(a_long_list_of_types_is_never_cut)
{
    const char *rows = "";
    for (int type = 0; type < 40; type++)
        rows = formatted("%s{name: T%d, count: %d},", rows, type, type + 1);
    const char *site = formatted("{kind: type, index: 1, types: [%s]}", rows),
               *text = merged_sites(site, site);
    assert_contains(text, "morphism: 40, types: [{name: \"T39\", count: 80}");
    assert_contains(text, "{name: \"T0\", count: 2}]");
}
END_TEST

TEST(dpl_targets_that_differ_become_many)
{
    const char *text = file_contents("tests/frozen/dpl-1.prof").start;
    const char *sum =
        rendered(render_yaml,
                 merged(loaded(text), loaded(replaced(replaced(text, "built-in 77", "built-in 78"),
                                                      "array: 1081", "array: 1145"))));
    assert_contains(sum, "index: 3, op: \"many\"");
    assert_contains(sum, "index: 2, op: \"lib.js#1\"");
    assert_contains(sum, "{kind: length, index: 0, array: 1145");
}
END_TEST

TEST(seen_beats_not_seen_beats_unknown)
{
    assert_contains(
        merged_sites("{kind: type, index: 1}", "{kind: type, index: 1, null_seen: false}"),
        "null_seen: false");
    assert_contains(merged_sites("{kind: type, index: 1, null_seen: true}",
                                 "{kind: type, index: 1, null_seen: false}"),
                    "null_seen: true, null_varied: true");
}
END_TEST

TEST(counts_saturate_with_a_warning)
{
    const char *site = "{kind: call, index: 1, count: 18446744073709551000}";
    assert_contains(merged_sites(site, site), "count: 18446744073709551615");
    assert_contains(test_warnings_text(), "saturated");
}
END_TEST

TEST(different_code_is_reported_and_never_added)
{
    const char *text = merged_sites("{kind: branch, index: 1, op: ifeq, count: 5, taken: 1}",
                                    "{kind: branch, index: 1, op: ifne, count: 7, taken: 1}");
    assert_contains(text, "count: 5");
    assert_contains(text, "count: 7");
    assert_contains(test_warnings_text(), "m: its code differs");
}
END_TEST

TEST(a_jvmci_site_that_never_ran_joins_the_one_that_did)
{
    const char *text = rendered(
        render_jvmci, merged(loaded("executionCount@4: 0\n"),
                             loaded("executionCount@4: 8\nswitchProbabilities@4: 0.25 0.75\n")));
    ck_assert_str_eq(text, "executionCount@4: 8\nswitchProbabilities@4: 0.250000 0.750000\n");
    ck_assert_str_eq(test_warnings_text(), "");
}
END_TEST

TEST(a_chakra_block_without_data_is_neutral)
{
    const char *data = "Profile data for f\nImplicit call flags:\n    #0: 3 (ToPrimitive)\n\n\n";
    const struct profile *idle = loaded("Profile data for f\nNo profile data found.\n\n\nProfile "
                                        "data for g\nImplicit call flags:\n    #0: 1 (None)\n");
    ck_assert_str_eq(
        rendered(render_baseline, merged(idle, loaded(data))),
        formatted("%sProfile data for g\nImplicit call flags:\n    #0: 1 (None)\n\n\n", data));
    ck_assert_str_eq(test_warnings_text(), "");
}
END_TEST

TEST(iprof_files_are_joined_by_name_and_keep_their_contexts)
{
    const char *app = file_contents("tests/fixtures/app.iprof").start;
    const char *other = replaced(replaced(replaced(app, "\"id\":5,", "\"id\":55,"), "5:", "55:"),
                                 "[44,0,7,", "[46,0,7,");
    const char *text = rendered(render_iprof, merged(loaded(app), loaded(other)));
    assert_contains(text, "{\"ctx\":\"1:0<2:14\",\"records\":[12000000000]}");
    assert_contains(text, "\"records\":[44,0,7,46,0,7,50,1,6,-5,1,0]");
    assert_contains(text, "\"records\":[2,8]");
    assert_contains(test_warnings_text(), "its code differs");
}
END_TEST
