#include "family/jvm/classes/instructions.h"
#include "support/test.h"

static const char *places(const char *bytes, size_t length)
{
    struct cursor code = cursor_over((struct slice){bytes, bytes + length});
    const char *text = "";
    for (struct instruction instruction; next_instruction(&code, &instruction);)
        text = formatted("%s%d ", text, instruction.bci);
    return formatted("%s%s", text, code.failed ? "damaged" : "end");
}

#define PLACES(bytes) places(bytes, sizeof(bytes) - 1)

TEST(operands_are_passed_over)
{
    /* bipush, new, wide iinc, wide iload, invokedynamic, return */
    ck_assert_str_eq(PLACES("\x10\xbb"
                            "\xbb\0\1"
                            "\xc4\x84\0\1\0\1"
                            "\xc4\x15\0\1"
                            "\xba\0\1\0\0"
                            "\xb1"),
                     "0 2 5 11 15 20 end");
    ck_assert_str_eq(PLACES("\0\xbb\0"), "0 damaged");
}
END_TEST

TEST(a_switch_is_padded_to_four_bytes)
{
    ck_assert_str_eq(PLACES("\0\xaa\0\0"
                            "\0\0\0\0"
                            "\xff\xff\xff\xff"
                            "\0\0\0\0"
                            "\0\0\0\0"
                            "\0\0\0\0"
                            "\xb1"),
                     "0 1 24 end");
    ck_assert_str_eq(PLACES("\0\0\0\xab"
                            "\0\0\0\0"
                            "\0\0\0\1"
                            "\0\0\0\0"
                            "\0\0\0\0"
                            "\xb1"),
                     "0 1 2 3 20 end");
}
END_TEST
