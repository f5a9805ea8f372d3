#include "family/jvm/record/threads.h"

#include "family/jvm/record/role.h"

static enum thread_kind kind_of(struct slice name, size_t ordinal)
{
    static const struct {
        const char *prefix;
        enum thread_kind kind;
    } known[] = {
        {"C1 Compiler", THREAD_COMPILER},
        {"C2 Compiler", THREAD_COMPILER},
        {"JVMCI", THREAD_COMPILER},
        {"Sweeper thread", THREAD_COMPILER},
        {"GC Thread", THREAD_HELPER},
        {"G1 ", THREAD_HELPER},
        {"VM ", THREAD_HELPER},
        {"Shenandoah", THREAD_HELPER},
        {"ZWorker", THREAD_HELPER},
        {"ZDriver", THREAD_HELPER},
        {"ZDirector", THREAD_HELPER},
        {"Service Thread", THREAD_HELPER},
        {"Monitor Deflat", THREAD_HELPER},
    };
    (void)ordinal;
    for (size_t i = 0; i < LENGTH_OF(known); i++) {
        if (slice_starts_with(name, known[i].prefix))
            return known[i].kind;
    }
    return THREAD_PROGRAM;
}

/* The main class is not told from the other words, but a class path must not pass for a jar. */
static bool is_build_tool(struct slice words)
{
    bool is_path = false, is_tool = false;
    for (const char *word = words.start; word < words.end; word += strlen(word) + 1) {
        struct slice text = slice_of(word);
        if (slice_find(text, GRADLE_TEST_WORKER))
            return false;
        is_tool |= !is_path && *word != '-' &&
                   jvm_role(&(struct jvm_log){.command = text}) == ROLE_BUILD_TOOL;
        is_path =
            !strcmp(word, "-cp") || !strcmp(word, "-classpath") || !strcmp(word, "--class-path");
    }
    return is_tool;
}

/*
 * On one core, a JVM would choose another collector, and run slow code for as long as the scheduler
 * happens to keep its compiler waiting; -Xbatch makes it wait for the compiler instead. But then
 * every run would compile in one order, whose luck no interval could show, so each pair has its
 * own.
 */
static void put_duet_options(struct buffer *out, unsigned cores, unsigned pair)
{
    static const char *const scalings[] = {"1.0", "0.8", "1.25", "0.9", "1.1", "0.7", "1.4"};
    put_format(out, "-XX:ActiveProcessorCount=%u -Xbatch -XX:CompileThresholdScaling=%s", cores,
               scalings[pair % LENGTH_OF(scalings)]);
}

const struct vm_threads jvm_threads = {kind_of, is_build_tool, put_duet_options};
