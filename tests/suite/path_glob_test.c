/* The globs of a suite's `workload`. */
#include "support/test.h"

#include "suite/path_glob.h"

TEST(a_glob_starts_with_the_first_step_that_has_a_star)
{
    ck_assert_str_eq(path_glob_start("app/[id]/a*/*.ts"), "a*/*.ts");
    ck_assert_str_eq(path_glob_start("**/a"), "**/a");
    ck_assert_ptr_null(path_glob_start("app/[id]/a.ts"));
}
END_TEST

TEST(only_two_stars_cross_folders)
{
    ck_assert(path_glob_matches("**/*.test.*", "a.test.ts"));
    ck_assert(path_glob_matches("**/*.test.*", "src/x/a.test.ts"));
    ck_assert(!path_glob_matches("**/*.test.*", "src/x/a.ts"));
    ck_assert(!path_glob_matches("**/*.test.*", "node_modules/x/a.test.ts"));
    ck_assert(!path_glob_matches("*.test.*", "src/a.test.ts"));
    ck_assert(path_glob_matches("*/test/", "a/test/data/b.json"));
    ck_assert(!path_glob_matches("*/test", "a/src/test/b.js"));
    ck_assert(!path_glob_matches("*/test", "a"));
    ck_assert(path_glob_matches("**/a/b/**/c", "a/a/b/x/y/c"));
}
END_TEST
