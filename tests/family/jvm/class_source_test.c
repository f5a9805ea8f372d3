/* Lines of code that Kotlin inlined. */
#include "family/jvm/classes/class_file.h"
#include "support/profiles.h"

static void put_u16s(struct buffer *out, const unsigned *values, size_t count)
{
    for (size_t i = 0; i < count; i++)
        put_bytes(out, (uint8_t[]){(uint8_t)(values[i] >> 8), (uint8_t)values[i]}, 2);
}

#define PUT(...) put_u16s(&bytes, (unsigned[]){__VA_ARGS__}, LENGTH_OF(((unsigned[]){__VA_ARGS__})))

/* The lines of f(), whose class file puts its four bytecodes on lines 2, 21, 23 and 24. */
static const char *lines_with(const char *map)
{
    static const char *const pool[] = {"f",
                                       "()V",
                                       "Code",
                                       "LineNumberTable",
                                       "SourceFile",
                                       "Sums.kt",
                                       "SourceDebugExtension",
                                       "app/SumsKt"};
    CLEANUP(buffer_deinit) struct buffer bytes = {0};
    struct method_lines lines = {0};
    PUT(0xcafe, 0xbabe, 0, 52, LENGTH_OF(pool) + 2);
    for (size_t i = 0; i < LENGTH_OF(pool); i++) {
        put_char(&bytes, 1);
        PUT((unsigned)strlen(pool[i]));
        put_string(&bytes, pool[i]);
    }
    put_char(&bytes, 7);
    PUT(8, 1, 9, 0, 0, 0, 1);
    PUT(1, 1, 2, 1, 3, 0, 40, 0, 0, 0, 4, 0, 0, 0, 1);
    PUT(4, 0, 18, 4, 0, 2, 1, 21, 2, 23, 3, 24);
    PUT(2, 5, 0, 2, 6, 7, 0, (unsigned)strlen(map));
    put_string(&bytes, map);
    assert_ok(class_file_map(buffer_slice(&bytes),
                             &(struct profiling_info){.name = "app.SumsKt.f()void"}, false,
                             test_arena(), &lines));
    const char *text = formatted("%s", lines.file.path);
    for (int32_t bci = 0; bci < 4; bci++)
        text = formatted("%s %u", text, line_at(lines.starts, bci));
    return text;
}

TEST(inlined_code_stands_on_the_line_of_its_call)
{
    const char *map =
        "SMAP\nSums.kt\nKotlin\n*S Kotlin\n*F\n+ 1 Sums.kt\napp/SumsKt\n+ 2 Lists.kt\n"
        "lib/ListsKt\n*L\n1#1,20:1\n900#2,4:21\n*S KotlinDebug\n*F\n+ 1 Sums.kt\n"
        "app/SumsKt\n*L\n7#1:24\n5#1:21,3\n*E\n";
    ck_assert_str_eq(lines_with(map), "app/Sums.kt 2 5 5 7");
    ck_assert_str_eq(lines_with(replaced(map, "5#1:21,3", "5#1,3:21")), "app/Sums.kt 2 5 5 7");
    ck_assert_str_eq(lines_with("no map"), "app/Sums.kt 2 21 23 24");
}
END_TEST
