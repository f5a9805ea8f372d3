#include "support/profiles.h"

#include "packed/writer.h"

#define HEAD "profile: 1\nfamily: jvm\nmethods:\n- name: m\n  sites:\n  - "

TEST(a_label_stands_in_for_a_value_wherever_the_family_is_named)
{
    const struct profile *profile =
        loaded("methods:\n- sites: [{index: 0, label: LikelyString, kind: param}]\n  name: f\n"
               "# a comment\nfamily: chakra\nprofile: 1");
    ck_assert_uint_eq(profile->methods.items[0].sites.items[0].value, 1025);
}
END_TEST

TEST(anchors_and_merge_keys_are_followed)
{
    const struct profile *profile =
        jvm_profile("- name: a\n  sites: [&b {kind: branch, index: 1, count: 9, taken: 3}]\n"
                    "- name: b\n  sites: [*b, {<<: *b, index: 5, taken: 4}]");
    ck_assert_uint_eq(site_at(profile, "b", 1)->taken, 3);
    ck_assert_uint_eq(site_at(profile, "b", 5)->taken, 4);
    ck_assert_uint_eq(site_at(profile, "b", 5)->count, 9);
}
END_TEST

TEST(unknown_values_are_left_out)
{
    ck_assert_str_eq(rendered(render_json, loaded(HEAD "{kind: type, index: 4}")),
                     "{\"profile\": 2,\n \"family\": \"jvm\",\n \"runs\": 1,\n \"producer\": "
                     "{\"records\": [\"check_types\", \"counts\", \"traps\"]},\n \"methods\": [\n  "
                     "{\"name\": \"m\",\n"
                     "   \"sites\": [\n    {\"kind\": \"type\", \"index\": 4}]}]}\n");
}
END_TEST

TEST(faults_are_refused_with_their_place)
{
    static const char *const faults[][2] = {
        {HEAD "{kind: branch, index: 1, count: 1, count: 2}", "input:6:40: duplicate key 'count'"},
        {HEAD "{kind: branch, index: 1, cuont: 1}", "did you mean 'count'?"},
        {HEAD "{kind: branch, index: 1, count: 1, taken: 2}",
         "input:4:3: m: branch site 1: it is taken more often"},
        {HEAD "{kind: branch, index: 1, taken: 2}", "no count"},
        {HEAD "{kind: branch, index: 1, count: -1}", "a whole number"},
        {HEAD "{kind: branch, index: 1, count: 18446744073709551616}", "a whole number"},
        {HEAD "{kind: branch, count: 1}", "'index' is missing"},
        {HEAD "{kind: branch, index: 1, arms: [1]}", "only a switch has arms"},
        {HEAD "{kind: branch, index: 1, label: None}", "has no label"},
        {HEAD "{kind: branch, index: 1, spread: [0.1]}", "two shares"},
        {HEAD "{kind: branch, index: 1, spread: [0, 2]}", "two shares"},
        {HEAD "{kind: switch, index: 1, arms: [1, 2], labels: [a]}", "differ in number"},
        {HEAD "{kind: switch, index: 1, count: 2, arms: [2, 2]}", "add up to more"},
        {HEAD "{kind: type, index: 1, morphism: 5000000000}", "too large"},
        {HEAD "{kind: type, index: 1, morphism: 0, types: [{name: A, count: 1}]}",
         "morphism is less"},
        {HEAD "{kind: call, index: 1, taken: 0}", "does not belong"},
        {HEAD "{kind: trap, index: 1, traps: {a: 1, a: 2}}", "duplicate"},
        {HEAD "{kind: param, index: 1, value: 1}", "no such kind"},
        {HEAD "{kind: call, index: 1}\n  runs: 2", "more runs than the profile"},
        {HEAD "{kind: call, index: 1}\n  work: [1]", "two counts"},
        {HEAD "{kind: call, index: 1}\n  contexts: [{kind: calls, bci: 0, entries: []}]",
         "has one count"},
        {"profile: 1\nfamily: jvm\nmethods: [{name: m}, {name: m}]",
         "input:3:22: the method m is a duplicate"},
        {"profile: 1\nfamily: jvm\nruns: 0\nmethods: []", "at least one run"},
        {"profile: 3\nfamily: jvm\nmethods: []", "upgrade"},
        {"profile: 1\nfamily: art\nmethods: []", "expected one of: jvm, chakra, chakra-dpl, v8"},
        {"profile: 1\nfamily: chakra\nmethods: [{name: f, sites: [{kind: param, index: 0, label: "
         "Nope}]}]",
         "'Nope' names no value type"},
        {"profile: 1\nfamily: chakra\nmethods: [{name: f, invocations: 1}]", "does not record"},
        {"profile: 1\nfamily: jvm\nmethods: [{name: \"\xff\"}]", "input:3:"},
        {"profile: 1\nfamily: jvm\nmethods: *nowhere", "input:3:"},
        {"profile: 1\nfamily: jvm\nmethods: []\n---\nprofile: 1", "input:"},
        {"profile: 1\nfamily: jvm\n<<<<<<< ours\nmethods: []", "merge conflict"},
        {"{\"profile\": 1, \"family\": \"jvm\", \"family\": \"jvm\", \"methods\": []}",
         "duplicate key"},
        {"{\"profile\": 1, \"family\": \"jvm\", \"methods\": [],}", "input:1:"},
        {" \n\n", "input: the file is empty"},
        {"hello\n", "input:1:1: unknown format"},
    };
    for (size_t i = 0; i < LENGTH_OF(faults); i++)
        assert_error(load_error(faults[i][0]), faults[i][1]);
}
END_TEST

TEST_LOOP(a_written_file_cut_anywhere_is_refused, 3)
{
    static profile_renderer *const writers[] = {render_yaml, render_json, render_profb};
    CLEANUP(buffer_deinit) struct buffer out = {0};
    assert_ok(writers[_i](&out, loaded(file_contents("tests/frozen/jvm-1.prof").start)));
    size_t whole = out.length - (writers[_i] != render_profb); /* the final newline holds nothing */
    for (size_t length = 0; length < whole; length++)
        assert_error(load_bytes_error(out.data, length), "input");
}
END_TEST

TEST(any_flipped_bit_of_a_profb_is_refused)
{
    struct slice file = file_contents("tests/frozen/jvm-1.profb");
    char *bytes = (char *)file.start;
    for (size_t bit = 0; bit < 8 * slice_length(file); bit++) {
        bytes[bit / 8] = (char)(bytes[bit / 8] ^ 1 << bit % 8);
        assert_error(load_bytes_error(bytes, slice_length(file)), "input");
        bytes[bit / 8] = (char)(bytes[bit / 8] ^ 1 << bit % 8);
    }
}
END_TEST
