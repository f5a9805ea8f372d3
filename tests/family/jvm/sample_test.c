#include "support/profiles.h"
#include "support/times.h"

#include "base/output.h"
#include "family/jvm/sample/file.h"
#include "family/jvm/sample/format.h"
#include "record/sample.h"

#include <stdlib.h>

/* Every number in these files is below 128, and so one byte. */
#define PUT(out, ...) put_bytes(out, (const char[]){__VA_ARGS__}, sizeof(char[]){__VA_ARGS__})

static void put_text(struct buffer *out, const char *text)
{
    put_bytes(out, text, strlen(text) + 1);
}

static void put_header(struct buffer *out, const char *command)
{
    put_text(out, SAMPLES_MAGIC);
    put_text(out, command);
    put_text(out, ".");
}

/* Line 10 starts at bci 0, and line 11 at bci 5. */
static void put_method(struct buffer *out, const char *holder, const char *name,
                       const char *descriptor)
{
    PUT(out, RECORD_METHOD);
    put_text(out, holder);
    put_text(out, name);
    put_text(out, descriptor);
    PUT(out, 2, 5, 11, 0, 10);
}

enum { MAIN, BODY, LAMBDA, PARK, LOCK };

static void put_start(struct buffer *out, const char *command)
{
    put_header(out, command);
    put_method(out, "La/B;", "main", "([Ljava/lang/String;)V");
    put_method(out, "La/B;", "f\xed\xa0\xb5\xed\xb1\xa5", "()I"); /* U+1D465 in modified UTF-8 */
    put_method(out, "La/B$$Lambda$3.0x0000000800c00a08;", "run", "()V");
    put_method(out, "Ljdk/internal/misc/Unsafe;", "park", "()V");
    put_method(out, "Ljava/util/concurrent/locks/ReentrantLock;", "lock", "()V");
}

static void put_whole_file(struct buffer *out)
{
    put_start(out, "a.B");
    PUT(out, RECORD_RUNNING, 100, 3, BODY, 5, LAMBDA, 1, MAIN, 6);
    PUT(out, RECORD_RUNNING, 100, 3, BODY, 5, LAMBDA, 1, MAIN, 6);
    PUT(out, RECORD_MONITOR, 2, 1, BODY, 0);
    PUT(out, RECORD_COLLECTOR, 3, 0);
    PUT(out, RECORD_WAITING, 4, 2, PARK, 0, MAIN, 1);
    PUT(out, RECORD_WAITING, 5, 3, PARK, 0, LOCK, 1, MAIN, 1);
    PUT(out, RECORD_WAITING, 6, 1, PARK, 0);
    PUT(out, RECORD_END);
}

static const char *own_glob = "a.*";
static const struct selection own = {.include = {&own_glob, 1}};

#define MAIN_NAME "a.B.main(java.lang.String[])void"
#define BODY_NAME "a.B.f\xf0\x9d\x91\xa5()int"

TEST(samples_have_a_recordings_names_and_the_lines_of_their_bytecodes)
{
    CLEANUP(buffer_deinit) struct buffer file = {0};
    CLEANUP(time_tally_deinit) struct time_tally tally = {0};
    put_whole_file(&file);
    assert_ok(jvm_samples_read(buffer_slice(&file), &own, &tally));
    const char *listed = times_listed(&tally);
    ck_assert_str_eq(
        listed, formatted("-:- collector - 3\n"
                          "%1$s:10 lock - 2\n"
                          "%1$s:10 running - 200\n"
                          "%2$s:10 lock java.util.concurrent.locks.ReentrantLock.lock()void 5\n"
                          "%2$s:10 waiting jdk.internal.misc.Unsafe.park()void 4\n"
                          "%2$s:11 callee %1$s 200\n",
                          BODY_NAME, MAIN_NAME));
}
END_TEST

TEST(an_idle_thread_of_the_jdk_does_not_wait_even_if_all_is_included)
{
    CLEANUP(buffer_deinit) struct buffer file = {0};
    CLEANUP(time_tally_deinit) struct time_tally tally = {0};
    put_start(&file, "a.B");
    PUT(&file, RECORD_WAITING, 6, 1, PARK, 0, RECORD_END);
    assert_ok(jvm_samples_read(buffer_slice(&file), &(struct selection){0}, &tally));
    ck_assert(!*times_listed(&tally));
}
END_TEST

TEST(a_file_that_is_cut_off_anywhere_is_an_error_and_adds_nothing)
{
    CLEANUP(buffer_deinit) struct buffer file = {0};
    CLEANUP(time_tally_deinit) struct time_tally tally = {0};
    put_whole_file(&file);
    for (struct slice part = buffer_slice(&file); !slice_is_empty(part);) {
        part.end--;
        assert_error(jvm_samples_read(part, &own, &tally), "cut off or damaged at byte");
    }
    ck_assert(!*times_listed(&tally));
}
END_TEST

TEST(no_changed_byte_is_a_fault)
{
    static const uint8_t values[] = {0, 1, RECORD_METHOD, RECORD_FAILURE, RECORD_END, 0x7f, 0xff};
    CLEANUP(buffer_deinit) struct buffer file = {0};
    put_whole_file(&file);
    for (size_t i = 0; i < file.length * LENGTH_OF(values); i++) {
        CLEANUP(time_tally_deinit) struct time_tally tally = {0};
        char *byte = &file.data[i / LENGTH_OF(values)], original = *byte;
        *byte = (char)values[i % LENGTH_OF(values)];
        error_destroy(jvm_samples_read(buffer_slice(&file), &own, &tally));
        *byte = original;
    }
}
END_TEST

static struct error *sample_script(const char *script, const char *glob, struct profile *samples)
{
    const char *words[] = {"sh", "-c", script, NULL};
    const struct record_options options = {
        .command = {words, 3}, .family = FAMILY_JVM, .selection = {.include = {&glob, 1}}};
    return sample_command(&options, samples);
}

/* A command that puts the file where the agent would, for a process id that Linux never gives. */
static const char *planting(int number, const struct buffer *file)
{
    const char *path = scratch_path(formatted("samples%d", number));
    assert_ok(output_write(path, file));
    return formatted("folder=${JAVA_TOOL_OPTIONS##*=}; cp '%s' \"${folder%%?}/pid900000%d-x\";",
                     path, number);
}

TEST(only_the_jvms_of_the_highest_role_count)
{
    static const char *const commands[] = {"", "com.sun.tools.javac.Main A.java", "a.B", "a.B x"};
    CLEANUP(profile_deinit) struct profile samples = {0};
    const char *script = "";
    for (int i = 0; i < (int)LENGTH_OF(commands); i++) {
        CLEANUP(buffer_deinit) struct buffer file = {0};
        put_start(&file, commands[i]);
        PUT(&file, RECORD_RUNNING, (char)(1 << i), 1, MAIN, 1, RECORD_END);
        script = formatted("%s%s", script, planting(i, &file));
    }
    assert_ok(sample_script(script, own_glob, &samples));
    ck_assert_uint_eq(sections_total(method_named(&samples, MAIN_NAME)->sections, KEY_RUNNING), 12);
}
END_TEST

TEST(a_jvm_that_left_no_samples_is_named_with_the_reason)
{
    CLEANUP(profile_deinit) struct profile samples = {0};
    CLEANUP(buffer_deinit) struct buffer file = {0};
    assert_error(sample_script("exit 1", own_glob, &samples), "another architecture");
    assert_error(sample_script(planting(1, &file), own_glob, &samples), "damaged at byte 0");
    put_header(&file, "a.B x");
    assert_error(sample_script(planting(1, &file), own_glob, &samples),
                 "the JVM 9000001 (a.B) left no samples: its file is cut off");
    PUT(&file, RECORD_FAILURE);
    put_text(&file, "it has no AsyncGetCallTrace");
    assert_error(sample_script(planting(1, &file), own_glob, &samples),
                 "left no samples: it has no AsyncGetCallTrace");
}
END_TEST

#define SPENDER "tests/family/jvm/Spender.java"

/* Of the method's time under `key`, at least one part in `one_in` is on the line with that mark. */
static void assert_time_at(const struct profile *samples, const char *method, const char *key,
                           const char *mark, uint64_t one_in)
{
    struct slice source = file_contents(SPENDER), line;
    int32_t number = 1;
    while (take_line(&source, &line) && !slice_find(line, formatted("// %s", mark)))
        number++;
    section_list all = method_named(samples, formatted("Spender.%s", method))->sections;
    uint64_t time = sections_total(sections_at(all, SECTION_TIME, number), key);
    ck_assert_msg(time && time * one_in >= sections_total(all, key), "too little at %s", mark);
}

TEST(a_real_jvm_has_its_time_on_the_lines_that_spend_it)
{
    const char *emulator = getenv("EMULATOR"), *folder = scratch_path("");
    if (emulator && *emulator) /* the JVM on the PATH has another architecture */
        return;
    CLEANUP(profile_deinit) struct profile samples = {0};
    assert_ok(sample_script(
        formatted("exec 2>'%1$s/stderr'; javac -J-XX:TieredStopAtLevel=1 -d '%1$s' " SPENDER
                  " && java -cp '%1$s' Spender",
                  folder),
        "Spender*", &samples));
    const char *main = "main(java.lang.String[])void",
               *contend = "contend(java.util.concurrent.CountDownLatch)void";
    assert_time_at(&samples, "copy()void", KEY_RUNNING, "running", 2);
    assert_time_at(&samples, main, KEY_CALLEE, "caller", 1000);
    assert_time_at(&samples, main, KEY_COLLECTOR, "collector", 2);
    assert_time_at(&samples, contend, KEY_LOCK, "monitor", 20);
    assert_time_at(&samples, contend, KEY_LOCK, "lock", 20);
    assert_time_at(&samples, "holdUntil(java.util.function.BooleanSupplier)void", KEY_WAITING,
                   "waiting", 2);
}
END_TEST
