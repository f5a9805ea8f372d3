/* How the counts of a site are put into words. */
#include "support/costs.h"

#include "model/describe.h"

TEST(a_long_switch_shows_its_largest_arms_in_the_order_of_the_code)
{
    static const struct site_kind kind = {.rows = ROWS_ARMS};
    static const char *const labels[] = {"a", "b", "c", "d", "e", "f", "g", "h", "i", "j"};
    static const unsigned counts[] = {1, 5, 5, 1, 5, 5, 5, 5, 18, 50};
    struct row arms[10];
    for (size_t i = 0; i < 10; i++)
        arms[i] = (struct row){.name = labels[i], .count = counts[i]};
    struct site site = {.kind = &kind, .count = 100, .rows = {.items = arms, .length = 10}};
    CLEANUP(buffer_deinit) struct buffer out = {0};
    put_site_mix(&out, &site);
    ck_assert_str_eq(buffer_string(&out), "b: 5% | c: 5% | e: 5% | f: 5% | g: 5% | "
                                          "h: 5% | i: 18% | j: 50% | 2 more");
}
END_TEST
