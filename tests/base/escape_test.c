#include "support/test.h"

#include "base/escape.h"

static const char *through(void (*put)(struct buffer *, const char *), const char *text)
{
    CLEANUP(buffer_deinit) struct buffer out = {0};
    put(&out, text);
    return formatted("%s", buffer_string(&out));
}

static void put_decoded(struct buffer *out, const char *text)
{
    put_unescaped(out, slice_of(text));
}

TEST(javas_spellings_become_utf8)
{
    ck_assert_str_eq(through(put_decoded, "\\u00e9 \\ud83d\\uded2 \xed\xa0\xbd\xed\xbb\x92"),
                     "é 🛒 🛒");
    ck_assert_str_eq(through(put_decoded, "\xc0\x80 \\ud83dx \xe9"), "\\u0000 \\ud83dx é");
}
END_TEST

TEST(utf16_becomes_utf8_up_to_the_first_damage)
{
    static const struct {
        const char *wide;
        size_t length, sound;
        const char *text;
        size_t text_length;
    } cases[] = {
        {"\xff\xfe\xe9\x00\xac\x20\x3d\xd8\xd2\xde", 10, 10, "é€🛒", 9},
        {"\xfe\xff\x00\xe9\x20\xac\xd8\x3d\xde\xd2", 10, 10, "é€🛒", 9},
        {"\xff\xfe\0\0z\0", 6, 6, "\0z", 2},
        {"\xff\xfez\0y", 5, 4, "z", 1},
        {"\xff\xfez\0\x3d\xd8", 6, 4, "z", 1},
        {"\xff\xfez\0\x3d\xd8y\0", 8, 4, "z", 1},
        {"\xff\xfez\0\xd2\xdey\0", 8, 4, "z", 1},
    };
    for (size_t i = 0; i < LENGTH_OF(cases); i++) {
        CLEANUP(buffer_deinit) struct buffer out = {0};
        struct slice wide = {cases[i].wide, cases[i].wide + cases[i].length};
        ck_assert_uint_eq(put_utf16(&out, wide), cases[i].sound);
        ck_assert_uint_eq(out.length, cases[i].text_length);
        ck_assert_mem_eq(out.data, cases[i].text, out.length);
    }
}
END_TEST

TEST(a_special_byte_is_found_at_any_place_in_a_long_name)
{
    static const char *const specials[][2] = {{"\033", "\\u001b"},
                                              {"\x7f", "\\u007f"},
                                              {"\\u0041", "\\u005cu0041"},
                                              {"\xc2\x9b", "\\u009b"},
                                              {"é", "é"}};
    for (int place = 0; place < 20; place++) {
        for (size_t i = 0; i < LENGTH_OF(specials); i++) {
            const char *name = formatted("%*s%s~~~~~~~~~~", place, "", specials[i][0]);
            ck_assert_str_eq(through(put_escaped, name),
                             formatted("%*s%s~~~~~~~~~~", place, "", specials[i][1]));
            ck_assert_str_eq(through(put_decoded, through(put_escaped, name)), name);
        }
        ck_assert(!is_valid_text(slice_of(formatted("%*s\xff~~~~~~~~~~", place, ""))));
    }
}
END_TEST

TEST(a_word_stays_one_word_in_a_shell)
{
    ck_assert_str_eq(through(put_shell_word, "shop.large"), "shop.large");
    ck_assert_str_eq(through(put_shell_word, "a $(b)"), "'a $(b)'");
    assert_lacks(through(put_shell_word, "a\n\033"), "\033");
}
END_TEST

TEST(numbers_for_people)
{
    CLEANUP(buffer_deinit) struct buffer out = {0};
    put_grouped(&out, UINT64_MAX);
    put_char(&out, ' ');
    put_grouped(&out, 1000007);
    put_char(&out, ' ');
    put_fixed(&out, 50, 3);
    ck_assert_str_eq(buffer_string(&out), "18,446,744,073,709,551,615 1,000,007 0.050");
}
END_TEST
