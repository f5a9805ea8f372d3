/* A long shape is cut only where it agrees with the others at its site. */
#include "support/costs.h"

#include "family/v8/shape.h"

static void assert_brief(const char *shape, const char *other, const char *expected)
{
    struct row rows[] = {{.name = shape}, {.name = other}};
    CLEANUP(buffer_deinit) struct buffer out = {0};
    put_brief_shape(&out, shape, (row_list){.items = rows, .length = 2});
    ck_assert_str_eq(buffer_string(&out), expected);
}

TEST(a_late_difference_is_shown)
{
    assert_brief("P{a,b,c,d,e,f,g,x,z}", "P{a,b,c,d,e,f,g,y,z}", "P{a,b,c,d,e,f,...,x,...}");
}
END_TEST

TEST(a_shape_that_ends_first_shows_its_end)
{
    assert_brief("P{a,b,c,d,e,f,g,h}", "P{a,b,c,d,e,f,g,h,i}", "P{a,b,c,d,e,f,...,h}");
    assert_brief("P{a,b,c,d,e,f,g,h,i}", "P{a,b,c,d,e,f,g,h}", "P{a,b,c,d,e,f,...,i}");
}
END_TEST

TEST(shapes_that_differ_early_lose_their_ends)
{
    assert_brief("P{x,b,c,d,e,f,g,h}", "P{y,b,c,d,e,f,g,h}", "P{x,b,c,d,e,f,...}");
}
END_TEST
