#include "base/suggest.h"
#include "support/test.h"

static const char *const words[] = {"include", "exclude", "runs", NULL};

TEST(finds_the_nearest_word)
{
    ck_assert_str_eq(suggest_word(slice_of("inclde"), words), "include");
    ck_assert_str_eq(suggest_word(slice_of("excludes"), words), "exclude");
    ck_assert_str_eq(suggest_word(slice_of("run"), words), "runs");
}
END_TEST

TEST(suggests_nothing_for_an_unrelated_word)
{
    ck_assert_ptr_null(suggest_word(slice_of("timeout"), words));
}
END_TEST
