#include "support/test.h"

#include "suite/architecture.h"
#include "suite/suite.h"

TEST(aliases_lead_to_the_four_names)
{
    static const char *const names[][2] = {
        {"x86_64", "amd64"}, {"i686", "x86"},  {"i386", "x86"},    {"aarch64", "arm64"},
        {"armv7l", "arm"},   {"armhf", "arm"}, {"arm64", "arm64"}, {"riscv64", "riscv64"}};
    for (size_t i = 0; i < LENGTH_OF(names); i++)
        ck_assert_str_eq(architecture_name(names[i][0]), names[i][1]);
    assert_error(architecture_check("../x"), "cannot name");
}
END_TEST

TEST(an_architectures_own_baseline_wins_and_arm64_never_reads_arms)
{
    struct baseline_files files;
    const char *stem = scratch_path("t.warm"), *arm = scratch_file("t.warm.arm.baseline", "x");
    assert_ok(baseline_find(test_arena(), stem, "arm64", &files));
    ck_assert_ptr_null(files.used);
    const char *shared = scratch_file("t.warm.baseline", "x");
    assert_ok(baseline_find(test_arena(), stem, "arm64", &files));
    ck_assert_str_eq(files.used, shared);
    assert_ok(baseline_find(test_arena(), stem, "arm", &files));
    ck_assert_str_eq(files.used, arm);
}
END_TEST

TEST(the_nearest_budget_per_and_compiler_win)
{
    static const struct {
        const char *name, *per;
        double budget; /* below 0 if fail_on decides */
        bool compiler;
    } expected[] = {{"plain", "top", 0.02, true},      {"plain.printed", "top", 0.02, false},
                    {"own", "own", 0, false},          {"own.same", "own", 0, false},
                    {"own.strict", "", -1, true},      {"strict", "top", -1, false},
                    {"strict.same", "top", -1, false}, {"strict.recorded", "top", 0.005, true}};
    CLEANUP(suite_deinit) struct suite suite = {0};
    const char *text =
        "budget: 2%\n"
        "tests:\n"
        "- {name: plain, record: [x], variants: [{name: printed, run: [x]}]}\n"
        "- {name: own, record: [x], budget: 0, per: own, compiler: false, variants: [\n"
        "   {name: same}, {name: strict, fail_on: regression, per: none, compiler: true}]}\n"
        "- {name: strict, run: [x], fail_on: regression, variants: [\n"
        "   {name: same}, {name: recorded, record: [x], budget: 0.5}]}\n"
        "per: top\n"
        "compiler: true\n";
    assert_ok(suite_load(&suite, scratch_file("s.yaml", text)));
    ck_assert_uint_eq(suite.tests.length, LENGTH_OF(expected));
    for (size_t i = 0; i < LENGTH_OF(expected); i++) {
        const struct test *test = &suite.tests.items[i];
        ck_assert_str_eq(test->name, expected[i].name);
        ck_assert_str_eq(test->per ? test->per : "", expected[i].per);
        ck_assert_double_eq_tol(test->has_budget ? test->budget : -1, expected[i].budget, 1e-9);
        ck_assert(test->has_budget || test->fail_on == 1 << SEVERITY_REGRESSION);
        ck_assert_int_eq(test->compiler, expected[i].compiler);
    }
}
END_TEST

TEST(faults_in_a_suite_or_its_policy_name_their_place)
{
    static const char *const faults[][2] = {
        {"tests:\n- {name: a, run: [x], inclde: [y]}",
         "s.yaml:2:23: unknown key 'inclde'; did you mean 'include'?"},
        {"baseline: b\ntests: []", "did you mean 'baselines'?"},
        {"tests: []", "no tests"},
        {"tests: [{name: a}]", "just one of"},
        {"tests: [{name: a, run: [x], record: [y]}]", "just one of"},
        {"tests: [{name: a, run: x y}]", "a list of words"},
        {"tests: [{name: a, run: [x]}, {name: a, run: [x]}]", "duplicate"},
        {"tests: [{name: ../a, run: [x]}]", "cannot name a test"},
        {"tests: [{name: a, run: [x], variants: [{name: arm}]}]", "an architecture's"},
        {"tests: [{name: a, run: [x], variants: [{name: b, variants: []}]}]",
         "cannot have variants"},
        {"tests: [{name: a, run: [x], runs: 0}]", "'runs' is from 1"},
        {"tests: [{name: a, run: [x], timeout: 0}]", "above 0"},
        {"tests: [{name: a, run: [x], env: {A: 1, A: 2}}]", "duplicate"},
        {"tests: [{name: a, run: [x], fail_on: [bad]}]", "no severity"},
        {"budget: fast\ntests: []", "s.yaml:1:9: 'fast' is no budget"},
        {"tests: [{name: a, run: [x], budget: -1}]", "s.yaml:1:37: '-1' is no budget"},
        {"tests: [{name: a, run: [x], per: ''}]", "'per' is a glob"},
        {"tests:\n- {name: a, run: [x], budget: 2, fail_on: none}",
         "s.yaml:2:3: the test 'a' has both 'budget' and 'fail_on'"},
        {"tests: [{name: a, run: [x], variants: [{name: b, budget: 2, fail_on: none}]}]",
         "'a.b' has both"},
        {"tests: [{name: a, profile: [x], compiler: true}]", "'compiler', which needs 'record'"},
        {"tests: [{name: a, run: [x], variants: [{name: b, compiler: true}]}]",
         "'a.b' has 'compiler'"},
        {"policy: missing.yaml", "missing.yaml: No such file"},
        {"policy: {thresholds: {shift: 10}}", "'shift' must be a share"},
        {"policy: {methods: [{shift: 0.5}]}", "'method' is missing"},
        {"policy: {accept: [{method: m}]}", "'reason' is missing"},
        {"policy: {accept: [{method: m, reason: ' '}]}", "needs a reason"},
    };
    for (size_t i = 0; i < LENGTH_OF(faults); i++) {
        CLEANUP(suite_deinit) struct suite suite = {0};
        assert_error(suite_load(&suite, scratch_file("s.yaml", faults[i][0])), faults[i][1]);
    }
}
END_TEST
