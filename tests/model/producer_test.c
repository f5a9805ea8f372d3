#include "support/profiles.h"

#include "merge/merge.h"

static struct profile *fixture(const char *name)
{
    struct slice bytes = file_contents(formatted("tests/%s", name));
    return loaded_bytes(bytes.start, slice_length(bytes));
}

static const char *listed(name_list names)
{
    const char *text = "";
    FOR_EACH (name, names)
        text = formatted("%s%s%s", text, *text ? " " : "", *name);
    return text;
}

static struct profile *merged_texts(const char *a, const char *b, uint64_t b_weight)
{
    CLEANUP(profile_deinit) struct profile sum = {0};
    struct merge_input inputs[] = {{scratch_file("a", a), 1}, {scratch_file("b", b), b_weight}};
    assert_ok(merge_files(inputs, 2, &(struct merge_options){0}, &sum));
    return loaded(rendered(render_yaml, &sum));
}

TEST_LOOP(each_source_states_what_it_records_and_every_format_keeps_that, 5)
{
    static const char *const expected[][3] = {{"tokens-17.txt", "hotspot", "traps"},
                                              {"tokens-25.txt", "hotspot", "check_types"},
                                              {"tokens.jvmci", "jvmci", "deoptimizations"},
                                              {"app.iprof", "iprof", "contexts"},
                                              {"two-scripts.dpl", "dpl", "all_sites"}};
    profile_renderer *const formats[] = {render_yaml, render_json, render_baseline};
    const struct profile *profile = fixture(formatted("fixtures/%s", expected[_i][0]));
    for (size_t i = 0; i < LENGTH_OF(formats); i++) {
        const struct producer *kept = &loaded(rendered(formats[i], profile))->header.producer;
        ck_assert_str_eq(listed(kept->sources), expected[_i][1]);
        ck_assert(producer_records(kept, expected[_i][2]));
        ck_assert(names_equal(kept->records, profile->header.producer.records));
    }
    ck_assert(_i || !producer_records(&profile->header.producer, RECORDS_CHECK_TYPES));
}
END_TEST

TEST(a_log_names_the_vm_and_the_architecture)
{
    const char *log = replaced(file_contents("tests/fixtures/logged-25.log").start, "</release>",
                               "</release>\n<name>\nSome VM\n</name>\n<info>\nSome VM (25.0.1+8) "
                               "for linux-aarch64 JRE\n</info>");
    const struct producer *producer = &loaded(log)->header.producer;
    ck_assert_str_eq(listed(producer->vms), "Some VM 25.0.1+8");
    ck_assert_str_eq(listed(producer->architectures), "arm64");
}
END_TEST

TEST(a_merge_unites_the_vms_and_keeps_only_what_every_run_records)
{
    const char *form =
        "profile: 2\nfamily: jvm\nproducer: {%s}\nmethods: [{name: m, invocations: 1}]";
    const struct profile *sum =
        merged_texts(replaced(form, "%s", "vms: [B], records: [cost, traps]"),
                     replaced(form, "%s", "vms: [A], records: [counts, traps]"), 1);
    ck_assert_str_eq(listed(sum->header.producer.vms), "A B");
    ck_assert_str_eq(listed(sum->header.producer.records), "traps");
    sum = merged_texts(replaced(form, "%s", "vms: [B]"), replaced(form, "%s", ""), 1);
    ck_assert_str_eq(listed(sum->header.producer.vms), "B unknown");
    ck_assert_uint_eq(sum->header.producer.architectures.length, 0);
}
END_TEST

TEST_LOOP(a_method_that_became_far_hotter_fails_against_the_baseline_of_an_iprof, 2)
{
    const char *form = "profile: 1\nfamily: jvm\nmethods:\n"
                       "- {name: a, invocations: 100000, contexts: [{kind: calls, bci: 0, entries: "
                       "[{count: 100000}]}]}\n"
                       "- {name: b, invocations: 100, contexts: [{kind: calls, bci: 0, entries: "
                       "[{count: 100}]}]}\n";
    const char *version_1 = "Profile data for a\nInvocations: 100000\n\n\nProfile data for "
                            "b\nInvocations: 100\n\n\nEnd of profile: jvm, 1 run.\n";
    const struct profile *baseline =
        loaded(_i ? version_1 : rendered(render_baseline, loaded(form)));
    ck_assert(!diff_failed(diffed(baseline, loaded(form), NULL)));
    ck_assert_str_eq(findings(diffed(baseline, loaded(replaced(form, "100,", "500000,")), NULL)),
                     "change hotness");
}
END_TEST

TEST(sections_of_any_tag_add_up_and_version_1_merges_with_version_2)
{
    const struct profile *sum = merged_texts(file_contents("tests/frozen/jvm-1.prof").start,
                                             file_contents("tests/frozen/jvm-2.prof").start, 3);
    const struct profiling_info *info = sum->methods.items;
    ck_assert_uint_eq(sections_total(sum->header.sections, "total"), 231);
    ck_assert_uint_eq(sections_total(sections_at(info->sections, "later_tag", 40), "seen"),
                      18000000000);
    ck_assert_uint_eq(sections_tagged(info->sections, "later_tag").length, 2);
    ck_assert_uint_eq(sections_tagged(info->sections, "absent").length, 0);
    ck_assert_uint_eq(info->line, 12);
    /* The runs that version 1 merged have a range and no moments. */
    struct moments moments;
    ck_assert_uint_eq(info->runs, 8);
    ck_assert_uint_eq(site_moments(info->sites.items, info->runs, NULL, &moments), 6);
    ck_assert_uint_eq(moments.sum, 1500000);
}
END_TEST

TEST(faults_in_sections_moments_and_the_producer_are_refused_with_their_place)
{
    const char *yaml = file_contents("tests/frozen/jvm-2.prof").start,
               *baseline = file_contents("tests/frozen/jvm-2.baseline").start;
    assert_error(load_error(replaced(yaml, "\"mark\"", "\"a mark\"")), "lower-case letters");
    assert_error(load_error(replaced(yaml, "moment_runs: 2", "moment_runs: 3")),
                 "its moments do not fit");
    assert_error(load_error(replaced(yaml, "500000, 130000000000", "500000, 90000000000")),
                 "its moments do not fit");
    assert_error(load_error(replaced(baseline, "Trap info:", "Invocations: 7\nTrap info:")),
                 "a title above");
    assert_error(
        load_error(replaced(baseline, "#40: 6000000000 seen app.Circle | x\\u0020", "#-: 1 whole")),
        "entry is a duplicate");
    assert_error(load_error(replaced(baseline, "version 2:", "version 3:")), "upgrade proftools");
    assert_error(load_error(replaced(baseline, "Architecture:", "Arch:")),
                 "input:45:1: the baseline is damaged");
    assert_error(load_error(replaced(baseline, "End of profile", "")), "cut off");
}
END_TEST

TEST(a_dumps_traps_are_judged_in_a_merge_with_a_source_that_has_none)
{
    const char *dump = "profile: 1\nfamily: jvm\nmethods:\n- {name: m, code_hash: 1, invocations: "
                       "9000, sites: [{kind: call, index: 1, count: 9000, traps: {}}]}";
    const char *jvmci = "executionCount@4: 8\n";
    ck_assert_str_eq(
        findings(diffed(merged_texts(dump, jvmci, 1),
                        merged_texts(replaced(dump, "{}", "{unstable_if: 1}"), jvmci, 1), NULL)),
        "regression deoptimization 1");
}
END_TEST

TEST(a_check_whose_rows_filled_up_on_an_old_jdk_is_judged_against_one_that_failed)
{
    const char *form =
        "profile: 2\nfamily: jvm\ntype_width: 3\nproducer: {records: [counts]}\nmethods:\n"
        "- {name: m, invocations: 9000, sites: [{kind: type, index: 1, op: instanceof I, count: "
        "9000, %s}]}";
    const char
        *one = "failed: 900, types: [{name: A, count: 9000}]",
        *three = "types: [{name: A, count: 3000}, {name: B, count: 3000}, {name: C, count: 3000}]";
    ck_assert_str_eq(findings(diffed(loaded(replaced(form, "%s", one)),
                                     loaded(replaced(form, "%s", three)), NULL)),
                     "regression morphism 1");
}
END_TEST
