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

static const char *const stems[] = {"jvm", "chakra", "dpl", "v8"};
enum { STEMS_OF_VERSION_1 = 3 };

static const char *frozen_text(const char *stem, const char *suffix)
{
    return file_contents(formatted("tests/frozen/%s-%s", stem, suffix)).start;
}

/* `text` from the start of `from` to the start of `to` is left out, if it has `from`. */
static const char *without(const char *text, const char *from, const char *to)
{
    const char *start = strstr(text, from);
    return start ? formatted("%.*s%s", (int)(start - text), text, strstr(start + 1, to)) : text;
}

/* What version 2 writes for a profile of version 1 differs only in the version and the producer. */
static const char *as_version_1(profile_renderer *render, const char *stem, const char *suffix)
{
    const char *text = rendered(render, frozen(formatted("%s-%s", stem, suffix)));
    if (render == render_baseline)
        return without(text, "About this profile", "End of profile");
    return replaced(without(text, "\nproducer:", "\n"), "profile: 2", "profile: 1");
}

TEST_LOOP(every_form_of_version_1_loads_whole, STEMS_OF_VERSION_1)
{
    const char *stem = stems[_i], *yaml = frozen_text(stem, "1.prof"),
               *baseline = frozen_text(stem, "1.baseline");
    if (!strcmp(stem, "jvm"))
        ck_assert_str_eq(as_version_1(render_yaml, stem, "1.json"), yaml);
    ck_assert_str_eq(as_version_1(render_yaml, stem, "1.prof"), yaml);
    ck_assert_str_eq(as_version_1(render_yaml, stem, "1.profb"), yaml);
    ck_assert_str_eq(as_version_1(render_baseline, stem, "1.prof"), baseline);
    ck_assert_str_eq(as_version_1(render_baseline, stem, "1.baseline"), baseline);
}
END_TEST

TEST_LOOP(every_form_of_version_2_loads_whole, LENGTH_OF(stems))
{
    const char *yaml = frozen_text(stems[_i], "2.prof"),
               *baseline = frozen_text(stems[_i], "2.baseline");
    ck_assert(!strcmp(rendered(render_yaml, loaded(yaml)), yaml));
    ck_assert(!strcmp(rendered(render_yaml, loaded(frozen_text(stems[_i], "2.json"))), yaml));
    ck_assert(!strcmp(rendered(render_yaml, frozen(formatted("%s-2.profb", stems[_i]))), yaml));
    ck_assert(!strcmp(rendered(render_baseline, loaded(yaml)), baseline));
    ck_assert(!strcmp(rendered(render_baseline, loaded(baseline)), baseline));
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
    ck_assert(base->runs == 3 && large->runs == 1 && large->tiered && large->keeps_build_tools &&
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
