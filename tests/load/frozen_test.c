/*
 * Files as a release wrote them. They are never regenerated: a later release must go on reading
 * them.
 */
#include "support/profiles.h"

#include "suite/suite.h"

static struct profile *frozen(const char *name)
{
    struct slice bytes = file_contents(formatted("tests/frozen/%s", name));
    return loaded_bytes(bytes.start, slice_length(bytes));
}

TEST_LOOP(every_form_holds_the_same_profile, 3)
{
    static const char *const stems[] = {"jvm-1", "chakra-1", "dpl-1"};
    const struct profile *reference = frozen(formatted("%s.prof", stems[_i]));
    ck_assert_str_eq(rendered(render_yaml, frozen(formatted("%s.profb", stems[_i]))),
                     rendered(render_yaml, reference));
    ck_assert_str_eq(rendered(render_baseline, frozen(formatted("%s.baseline", stems[_i]))),
                     rendered(render_baseline, reference));
    ck_assert_str_eq(rendered(render_baseline, reference),
                     file_contents(formatted("tests/frozen/%s.baseline", stems[_i])).start);
}
END_TEST

TEST(the_jvm_profile_is_whole)
{
    const struct profile *profile = frozen("jvm-1.profb");
    ck_assert_str_eq(rendered(render_yaml, profile),
                     file_contents("tests/frozen/jvm-1.prof").start);
    ck_assert_str_eq(rendered(render_yaml, frozen("jvm-1.json")), rendered(render_yaml, profile));
    ck_assert_uint_eq(profile->methods.items[0].invocations, 6000000000);
}
END_TEST

TEST(the_policy_is_whole)
{
    CLEANUP(policy_deinit) struct policy policy = {0};
    static const double expected[THRESHOLD_COUNT] = {500, 0.5, 0.02, 50, 0.05, 3};
    double values[THRESHOLD_COUNT];
    assert_ok(policy_load(&policy, "tests/frozen/policy-1.yaml"));
    policy_thresholds(&policy, "app.Cache.get()int", values);
    for (int i = 0; i < THRESHOLD_COUNT; i++)
        ck_assert_double_eq(values[i], expected[i]);
    const struct acceptance *entry = policy.acceptances.items;
    ck_assert(entry->kind == CHANGE_MORPHISM && entry->severity == SEVERITY_REGRESSION &&
              entry->index == 40);
    ck_assert_str_eq(entry->op, "invokeinterface app.Shape.area");
}
END_TEST

TEST(the_suite_is_whole)
{
    CLEANUP(suite_deinit) struct suite suite = {0};
    assert_ok(suite_load(&suite, "tests/frozen/suite-1.yaml"));
    ck_assert_uint_eq(suite.tests.length, 4);
    const struct test *base = &suite.tests.items[0], *large = &suite.tests.items[1];
    ck_assert_str_eq(suite.baselines, "tests/frozen/expected");
    ck_assert_str_eq(suite.architectures.items[0], "amd64");
    ck_assert(base->runs == 3 && large->runs == 1 && large->tiered && large->all_jvms &&
              large->timeout == 90);
    ck_assert_str_eq(large->name, "app.large");
    ck_assert_str_eq(large->words.items[3], "app.Main");
    ck_assert_str_eq(large->words.items[4], "--large");
    ck_assert_str_eq(large->environment.items[1], "SIZE=9");
    ck_assert_str_eq(large->folder, "tests/frozen/work");
    ck_assert_str_eq(large->selection.exclude.items[0], "app.Log*");
    ck_assert_str_eq(large->source_path.items[0], "tests/frozen/src");
    ck_assert(test_skips(large, "arm") && test_skips(large, "x86") && !test_skips(base, "x86"));
    ck_assert_uint_eq(large->fail_on, 1 << SEVERITY_REGRESSION | 1 << SEVERITY_CHANGE);
    ck_assert_uint_eq(large->policies[0]->acceptances.length, 1);
    ck_assert_str_eq(suite.tests.items[3].words.items[0], "tests/frozen/out/default.iprof");
}
END_TEST
