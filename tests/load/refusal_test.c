/* Other tools' files, and input past the limits. */
#include "support/profiles.h"

#include "base/limits.h"

#define BYTES(text) text, sizeof(text) - 1

TEST(a_foreign_file_is_named_with_what_to_use)
{
    static const struct {
        const char *bytes;
        size_t length;
        const char *advice;
    } files[] = {
        {BYTES("pro\0"
               "010\0"),
         "Android ART"},
        {BYTES("\x81rforpl\xff\x08\0"), ".profraw file; use llvm-profdata"},
        {BYTES("\xfflprofi\x81\x07\0"), ".profdata file; use llvm-profdata"},
        {BYTES("FLR\0\0\2\0\1"), "JFR"},
        {BYTES("\x0a\x04\x08\x01\x10\x02\x32\0\x32\x03"
               "cpu"),
         "pprof"},
        {BYTES("<?xml version='1.0'?>\n<hotspot_log version='160 1'>\n<tty>\n<task_queued/>\n"),
         "-XX:+PrintMethodData"},
        {BYTES("-----\nTotal MDO size: 0 bytes\n"), "no method warmed up"},
        {BYTES("main\n# Func Hash:\n1\n"), "LLVM text profile"},
        {BYTES("\x1f\x8b\x08\0\0\0\0\0\0\3"), "gzip data is cut off"},
    };
    for (size_t i = 0; i < LENGTH_OF(files); i++)
        assert_error(load_bytes_error(files[i].bytes, files[i].length), files[i].advice);
}
END_TEST

static const char *repeated(char character, size_t count)
{
    char *text = arena_allocate(test_arena(), count + 1, 1);
    return memset(text, character, count);
}

TEST(long_names_and_lines_are_refused)
{
    const char *name = repeated('n', LIMIT_NAME_BYTES + 1),
               *line = repeated('x', LIMIT_LINE_BYTES + 100000);
    assert_error(load_error(formatted("profile: 1\nfamily: jvm\nmethods: [{name: %s}]", name)),
                 "limit of 256 KiB");
    assert_error(load_error(formatted("Profile data for %s\nNo profile data found.\n", name)),
                 "limit of 256 KiB");
    assert_error(load_error(formatted("%s\nProfile data for f\nNo profile data found.\n", line)),
                 "limit of 4 MiB");
    assert_error(load_error(formatted("{\"profile\": 1, \"family\": \"%s\"}", line)),
                 "limit of 4 MiB");
    assert_error(
        load_error(formatted("%s\n%s", line, file_contents("tests/fixtures/tokens-17.txt").start)),
        "limit of 4 MiB");
}
END_TEST

TEST(deep_nesting_is_refused)
{
    const char *brackets = repeated('[', 100000);
    assert_error(load_error(formatted("profile: 1\nx-deep: %s", brackets)), "limit of 32 levels");
    assert_error(load_error(formatted("{\"profile\": 1, \"x-deep\": %s", brackets)),
                 "limit of 32 levels");
}
END_TEST

TEST(aliases_cannot_multiply_without_end)
{
    const char *text = "profile: 1\nx-0: &a0 [x, x, x, x, x, x, x, x]\n";
    for (int level = 1; level < 12; level++)
        text = formatted("%sx-%d: &a%d [%s]\n", text, level, level,
                         replaced("#, #, #, #, #, #, #, #", "#", formatted("*a%d", level - 1)));
    assert_error(load_error(text), "limit");
}
END_TEST
