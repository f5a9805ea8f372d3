#include "suite/quote.h"
#include "support/test.h"

TEST(quoted_output_loses_its_colours_and_other_codes_are_escaped)
{
    CLEANUP(buffer_deinit) struct buffer out = {0};
    put_quoted_output(&out, slice_of("[\033[1;31mERROR\033[m] no \033[2J"));
    ck_assert_str_eq(buffer_string(&out), "| [ERROR] no \\u001b[2J\n");
}
END_TEST
