/* Whose code a function's name stands for. */
#include "support/test.h"

#include "family/v8/name.h"

TEST(the_modules_that_vite_makes_up_are_not_the_users)
{
    ck_assert(name_is_library("/@vite/env:(top)"));
    ck_assert(!name_is_library("src/vite/env.ts:read"));
}
END_TEST
