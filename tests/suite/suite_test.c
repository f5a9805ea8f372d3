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
