#include "support/test.h"

#define test_result suite_test_result /* Check has an enum of that name */

#include "base/path.h"
#include "suite/history.h"

#include <stdlib.h>

#define COMMIT "git add -A && git -c user.name=t -c user.email=t@example.invalid commit -qm next"

struct project {
    struct suite suite;
    struct run_options options;
    struct past past;
    const struct test *test;
};

/* In the project's folder. */
static void shell(const char *line)
{
    CLEANUP(signals_release) struct held_signals signals;
    const char *words[] = {"sh", "-ec", "cd \"$0\"; eval \"$1\"", scratch_path("repo"), line, NULL};
    struct process process = {.arguments = {words, LENGTH_OF(words) - 1}};
    signals_hold(&signals);
    assert_ok(process_run(&process, &signals));
    ck_assert_msg(!process.status, "failed: %s", line);
}

static void ignore_progress(size_t ended, size_t total, const char *running)
{
    (void)ended, (void)total, (void)running;
}

static void ignore_step(const char *what)
{
    (void)what;
}

/* Its build copies `source`, which is a profile, to `output`, and adds a line to ../builds. */
static void project_init(struct project *project, const char *output)
{
    assert_ok(folder_create(test_arena(), scratch_path("repo/baselines")));
    setenv("XDG_CACHE_HOME", scratch_path("cache"), true);
    scratch_file("repo/source",
                 "profile: 2\nfamily: jvm\nmethods: [{name: old, invocations: 9}]\n");
    const char *path = scratch_file("repo/proftest.yaml",
                                    formatted("build: [sh, -c, 'echo >>%s; cp source %s']\n"
                                              "tests: [{name: t, profile: ['%s'], baseline: "
                                              "none, expect: [{method: a, allocations: 0}]}]\n",
                                              scratch_path("builds"), output, output));
    *project = (struct project){.options = {.architecture = "amd64",
                                            .jobs = 1,
                                            .timeout = 100,
                                            .on_progress = ignore_progress,
                                            .on_step = ignore_step}};
    assert_ok(suite_load(&project->suite, path));
    project->test = project->suite.tests.items;
    past_init(&project->past, &project->suite, path, &project->options);
}

static void project_deinit(struct project *project)
{
    past_deinit(&project->past);
    suite_deinit(&project->suite);
}

static const char *commit_before(struct project *project)
{
    const char *commit;
    assert_ok(past_commit_before(&project->past, &commit));
    return commit;
}

static const char *resolved(struct project *project, const char *revision)
{
    const char *commit;
    assert_ok(past_resolve(&project->past, revision, &commit));
    return commit;
}

static struct past_side recorded(struct project *project, const char *commit)
{
    struct past_side side;
    assert_ok(past_record(&project->past, commit, project->test, &side));
    return side;
}

/* Once the work tree has been recorded too. */
static bool can_run_beside(struct project *project, const char *commit)
{
    bool can;
    ck_assert_ptr_nonnull(recorded(project, NULL).profile);
    assert_ok(past_can_run_together(&project->past, commit, NULL, project->test, &can));
    return can;
}

TEST(without_a_repository_there_is_no_commit_before)
{
    CLEANUP(project_deinit) struct project project;
    project_init(&project, "out");
    shell("echo 'not a repository' >.git");
    ck_assert_ptr_null(commit_before(&project));
    ck_assert_ptr_null(commit_before(&project));
}
END_TEST

TEST(the_commit_before_is_head_only_if_more_than_the_suite_and_baselines_was_edited)
{
    CLEANUP(project_deinit) struct project project;
    project_init(&project, "out");
    shell("git init -q; touch baselines/t.baseline; " COMMIT);
    ck_assert_ptr_null(commit_before(&project));
    shell("echo >>source; " COMMIT);
    shell("echo >>baselines/t.baseline; echo >>proftest.yaml; touch untracked source");
    ck_assert_str_eq(commit_before(&project), resolved(&project, "HEAD^"));
    shell("echo >>source");
    ck_assert_str_eq(commit_before(&project), resolved(&project, "HEAD"));
}
END_TEST

TEST(commits_are_built_once_and_stay_side_by_side)
{
    CLEANUP(project_deinit) struct project project;
    struct test copy;
    project_init(&project, "out");
    shell("git init -q; " COMMIT "; git rm -q source; " COMMIT "; git checkout -q HEAD^ source");
    shell("sed -i s/old/new/ source");
    const char *good = resolved(&project, "HEAD^"), *broken = resolved(&project, "HEAD");
    assert_ok(past_build_work_tree(&project.past));
    struct past_side first = recorded(&project, good);
    shell("test $(wc -l <../builds) = 2");
    assert_contains(recorded(&project, broken).why_not, "failed");
    assert_contains(recorded(&project, broken).why_not, "failed");
    ck_assert_str_ne(recorded(&project, good).profile, first.profile);
    shell("test $(wc -l <../builds) = 4; test $(git worktree list | wc -l) = 1");
    assert_ok(past_test_in(&project.past, good, project.test, &copy));
    shell(
        formatted("grep -q old '%s/source' && grep -q old '%s'", copy.folder, copy.words.items[0]));
    ck_assert(can_run_beside(&project, good));
}
END_TEST

TEST(a_shared_output_gives_one_recording_and_then_is_the_users_again)
{
    CLEANUP(project_deinit) struct project project;
    project_init(&project, scratch_path("shared"));
    shell("git init -q; " COMMIT "; sed -i s/old/new/ source");
    const char *commit = commit_before(&project);
    assert_ok(past_build_work_tree(&project.past));
    ck_assert_ptr_nonnull(recorded(&project, commit).profile);
    shell("cmp source ../shared");
    assert_contains(recorded(&project, commit).why_not, "which the build of the work tree wrote");
    ck_assert(!can_run_beside(&project, commit));
}
END_TEST
