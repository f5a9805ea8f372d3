/* What --init reads from a project's files. */
#include "support/test.h"

#include "base/path.h"
#include "suite/project.h"

#include <unistd.h>

/* `paths` ends with NULL. Each file gets an empty JSON object. */
static void lay_out(const char *const *paths)
{
    for (; *paths; paths++) {
        assert_ok(folder_create(test_arena(), path_folder(test_arena(), scratch_path(*paths))));
        scratch_file(*paths, "{}");
    }
}

static const char *spelled(name_list words)
{
    const char *text = "";
    FOR_EACH (word, words)
        text = formatted("%s%s%s", text, *text ? " " : "", *word);
    return text;
}

static struct project_steps steps_for(const char *tool)
{
    struct project_steps steps;
    ck_assert_int_eq(chdir(scratch_path(".")), 0);
    assert_ok(project_find_steps((name_list){&tool, 1}, test_arena(), &steps));
    return steps;
}

TEST(a_workspace_builds_its_packages_and_has_their_tests_as_workload)
{
    lay_out((const char *[]){"package.json", "pnpm-lock.yaml", "pnpm-workspace.yaml", "bench.mjs",
                             "node_modules/x/test/a.js", "p/a/dist/a.test.js", "p/a/src/a.test.ts",
                             "p/a/src/a.ts", "p/a/src/test.js", "p/b/test/b.test.js",
                             "p/b/package.json", "p/a/src/b.test.ts", "p/a/src/__tests__/c.js",
                             NULL});
    ck_assert_str_eq(spelled(steps_for("pnpm").build), "");
    scratch_file("p/a/package.json", "{\"scripts\": {\"build\": \"tsc\"}}");
    struct project_steps steps = steps_for("pnpm");
    ck_assert_str_eq(spelled(steps.install), "pnpm install --frozen-lockfile");
    ck_assert_str_eq(spelled(steps.build), "pnpm --recursive run build");
    ck_assert_str_eq(spelled(steps.workload), "bench.mjs p/*/test **/__tests__ **/*.test.*");
}
END_TEST

TEST(each_module_of_a_jvm_build_gives_its_tests_and_the_command_chooses_the_build)
{
    lay_out((const char *[]){"pom.xml", "package.json", "package-lock.json",
                             "core/src/main/java/test/A.java", "core/src/test/java/ATest.java",
                             "perf/src/jmh/java/B.java", "target/src/test/C.java", NULL});
    struct project_steps steps = steps_for("mvn");
    ck_assert_str_eq(spelled(steps.workload), "core/src/test perf/src/jmh");
    ck_assert(!steps.build.length && !steps.install.length);
    ck_assert_str_eq(spelled(steps_for("java").build), "mvn -q test-compile");
    ck_assert_str_eq(spelled(steps_for("npm").install), "npm ci");
}
END_TEST

TEST(a_jvm_build_tool_builds_for_itself_and_is_known_by_its_file_name)
{
    lay_out((const char *[]){"pom.xml", "build.gradle", "gradlew", NULL});
    ck_assert_str_eq(spelled(steps_for("./gradlew").build), "");
    ck_assert_str_eq(spelled(steps_for("/opt/maven/bin/mvn").build), "");
    ck_assert_str_eq(spelled(steps_for(".mvn/bench.sh").build), "mvn -q test-compile");
}
END_TEST
