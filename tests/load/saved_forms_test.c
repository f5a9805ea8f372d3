/* Files as people save them give the clean file's result. */
#include "support/profiles.h"

#include "base/output.h"

#include <iconv.h>

static const char *const paths[] = {
    "tests/fixtures/tokens-17.txt",   "tests/fixtures/tokens-25.txt",
    "tests/fixtures/logged-25.log",   "tests/fixtures/tokens.jvmci",
    "tests/fixtures/app.iprof",       "tests/frozen/jvm-1.prof",
    "tests/frozen/jvm-1.json",        "tests/frozen/jvm-1.baseline",
    "tests/frozen/chakra-1.baseline", "tests/frozen/dpl-1.baseline"};

enum { DUMPS = 3 };

static void assert_same_bytes(const char *clean, const char *saved, size_t length)
{
    ck_assert(!strcmp(rendered(render_yaml, loaded_bytes(saved, length)),
                      rendered(render_yaml, loaded(clean))));
}

static void assert_same(const char *clean, const char *saved)
{
    assert_same_bytes(clean, saved, strlen(saved));
}

TEST_LOOP(line_ends_marks_and_lines_above, LENGTH_OF(paths))
{
    const char *clean = file_contents(paths[_i]).start;
    assert_same(clean, replaced(clean, "\n", "\r\n"));
    assert_same(clean, replaced(clean, "\n", "  \n"));
    assert_same(clean, formatted("\xef\xbb\xbf%s", clean));
    assert_same(clean,
                formatted("Picked up JAVA_TOOL_OPTIONS: -Xss1m\n[INFO] {building}\n\n%s", clean));
    assert_same_bytes(clean, clean, strlen(clean) - 1);
}
END_TEST

TEST_LOOP(gzip_and_utf16, LENGTH_OF(paths))
{
    CLEANUP(buffer_deinit) struct buffer text = {0};
    const char *clean = file_contents(paths[_i]).start, *packed = scratch_path("packed.gz");
    put_string(&text, clean);
    assert_ok(output_write(packed, &text));
    assert_same(clean, file_contents(packed).start);

    char *from = (char *)replaced(clean, "\n", "\r\n");
    size_t from_left = strlen(from), room = 2 * from_left + 2;
    char *wide = arena_allocate(test_arena(), room, 1), *to = wide;
    iconv_t converter = iconv_open("UTF-16", "UTF-8");
    ck_assert_uint_eq(iconv(converter, &from, &from_left, &to, &room), 0);
    iconv_close(converter);
    assert_same_bytes(clean, wide, (size_t)(to - wide));
    assert_error(load_bytes_error(wide, (size_t)(to - wide) - 1), "UTF-16");
}
END_TEST

TEST_LOOP(a_timestamp_on_every_line_of_a_dump, DUMPS * 3)
{
    static const char *const stamps[] = {"2026-01-31T09:59:#.1234567Z ", "[10:00:#] [job] ",
                                         "#.5 | "};
    CLEANUP(buffer_deinit) struct buffer saved = {0};
    const char *clean = file_contents(paths[_i % DUMPS]).start;
    unsigned number = 0;
    for (struct slice rest = slice_of(clean), line; take_line(&rest, &line);
         put_char(&saved, '\n')) {
        put_string(&saved, replaced(stamps[_i / DUMPS], "#", formatted("%02u", number++)));
        put_slice(&saved, line);
    }
    assert_same(clean, buffer_string(&saved));
}
END_TEST

TEST(jvmci_text_with_decimal_commas)
{
    const char *clean = file_contents("tests/fixtures/tokens.jvmci").start;
    assert_same(clean, replaced(replaced(clean, " 0.", " 0,"), " 1.", " 1,"));
}
END_TEST
