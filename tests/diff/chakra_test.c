#include "support/profiles.h"

static const char *compare(const char *family, const char *old_site, const char *new_site)
{
    const char *frame =
        formatted("profile: 1\nfamily: %s\nmethods:\n- {name: f, sites: [{index: 0, @}]}", family);
    return findings(diffed(loaded(replaced(frame, "@", old_site)),
                           loaded(replaced(frame, "@", new_site)), NULL));
}

TEST(every_difference_counts)
{
    static const char *const cases[][4] = {
        {"chakra", "kind: param, value: 17", "kind: param, value: 145", "regression value_type 0"},
        {"chakra", "kind: param, value: 145", "kind: param, value: 129",
         "improvement value_type 0"},
        {"chakra", "kind: param, value: 17", "kind: param, value: 65", "change value_type 0"},
        {"chakra", "kind: implicit_calls, value: 1", "kind: implicit_calls, value: 3",
         "regression implicit_calls 0"},
        {"chakra", "kind: implicit_calls, value: 3", "kind: implicit_calls, value: 5",
         "change implicit_calls 0"},
        {"chakra", "kind: param, value: 17", "kind: elem, value: 17",
         "change site 0; change site 0"},
        {"chakra-dpl", "kind: param, value: 281", "kind: param, value: 313", ""},
        {"chakra-dpl", "kind: store, array: 1081", "kind: store, array: 1145",
         "regression value_type 0"},
        {"chakra-dpl", "kind: field, value: 9, flags: 1", "kind: field, value: 9, flags: 17",
         "regression morphism 0"},
        {"chakra-dpl", "kind: field, value: 9, flags: 1", "kind: field, value: 9, flags: 2",
         "change site 0"},
        {"chakra-dpl", "kind: call_site, value: 9, op: many",
         "kind: call_site, value: 9, op: 'a#1'", "improvement morphism 0"},
        {"chakra-dpl", "kind: call_site, value: 9, op: 'a#2'",
         "kind: call_site, value: 9, op: 'a#1'", "change receiver 0"},
    };
    for (size_t i = 0; i < LENGTH_OF(cases); i++)
        ck_assert_str_eq(compare(cases[i][0], cases[i][1], cases[i][2]), cases[i][3]);
}
END_TEST

TEST(a_disabled_optimisation_is_a_regression)
{
    const char *after = file_contents("tests/frozen/dpl-1.prof").start;
    ck_assert_str_eq(findings(diffed(loaded(replaced(after, "\"disableFloatTypeSpec\": 1", "")),
                                     loaded(after), NULL)),
                     "regression deoptimization");
}
END_TEST

TEST(a_function_that_gains_data_is_a_change)
{
    const struct profile *first = loaded(file_contents("examples/first-run.prof").start);
    assert_contains(
        findings(diffed(first, loaded(file_contents("examples/second-run.prof").start), NULL)),
        "change method");
}
END_TEST
