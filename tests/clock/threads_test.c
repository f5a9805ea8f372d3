/* Which threads and processes the clock leaves out. */
#include "support/test.h"

#include "family/jvm/record/threads.h"
#include "family/v8/record/threads.h"

/* Bars stand for the NULs between the words. */
static bool is_tool(const struct vm_threads *threads, const char *line)
{
    char *words = (char *)formatted("%s", line);
    for (size_t i = 0; line[i]; i++)
        words[i] = (char)(line[i] == '|' ? '\0' : line[i]);
    return threads->is_build_tool((struct slice){words, words + strlen(line) + 1});
}

TEST(a_build_tool_is_told_from_the_tests_that_it_starts)
{
    ck_assert(is_tool(&jvm_threads,
                      "java|-cp|a.jar|org.codehaus.plexus.classworlds.launcher.Launcher|test"));
    ck_assert(is_tool(&jvm_threads, "java|-jar|gradle/wrapper/gradle-wrapper.jar|test"));
    ck_assert(!is_tool(&jvm_threads, "java|-jar|target/surefire/surefirebooter-1.jar"));
    ck_assert(!is_tool(&jvm_threads, "java|-cp|lib/sbt-launch.jar|Main"));
    ck_assert(!is_tool(&jvm_threads,
                       "java|worker.org.gradle.process.GradleWorkerMain|'Gradle Test Executor 1'"));
    ck_assert(is_tool(&v8_threads, "node|/usr/bin/npm|test"));
    ck_assert(is_tool(&v8_threads, "npm run bench"));
    ck_assert(is_tool(&v8_threads, "node|.yarn/releases/yarn-4.1.0.cjs"));
    ck_assert(!is_tool(&v8_threads, "node|npm-names.js"));
    ck_assert(!is_tool(&v8_threads, "node"));
}
END_TEST

TEST(a_vms_own_threads_are_told_from_the_programs)
{
    ck_assert_int_eq(jvm_threads.kind_of(slice_of("C2 CompilerThre"), 12), THREAD_COMPILER);
    ck_assert_int_eq(jvm_threads.kind_of(slice_of("GC Thread#0"), 2), THREAD_HELPER);
    ck_assert_int_eq(jvm_threads.kind_of(slice_of("pool-1-thread-1"), 20), THREAD_PROGRAM);
    ck_assert_int_eq(v8_threads.kind_of(slice_of("node"), 0), THREAD_PROGRAM);
    ck_assert_int_eq(v8_threads.kind_of(slice_of("node"), 3), THREAD_HELPER);
    ck_assert_int_eq(v8_threads.kind_of(slice_of("node"), 7), THREAD_PROGRAM);
}
END_TEST

TEST(a_jvm_in_a_duet_waits_for_its_compiler_with_thresholds_that_vary)
{
    CLEANUP(buffer_deinit) struct buffer first = {0};
    CLEANUP(buffer_deinit) struct buffer second = {0};
    jvm_threads.put_duet_options(&first, 4, 0);
    jvm_threads.put_duet_options(&second, 4, 1);
    ck_assert_ptr_nonnull(strstr(buffer_string(&first), "-XX:ActiveProcessorCount=4 -Xbatch"));
    ck_assert_str_ne(buffer_string(&first), buffer_string(&second));
}
END_TEST
