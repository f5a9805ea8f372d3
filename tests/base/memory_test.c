#include "support/test.h"

#include "base/memory.h"

enum { HUGE_PAGE_BYTES = 2 << 20 };

TEST(a_large_block_starts_at_a_huge_page_and_can_grow)
{
    CLEANUP(memory_release) char *block = memory_resize(NULL, HUGE_PAGE_BYTES, 1);
    ck_assert_ptr_nonnull(block);
    ck_assert_uint_eq((uintptr_t)block % HUGE_PAGE_BYTES, 0);
    block[HUGE_PAGE_BYTES - 1] = 'x';
    char *grown = memory_resize(block, HUGE_PAGE_BYTES, 2);
    ck_assert_ptr_nonnull(grown);
    block = grown;
    ck_assert_int_eq(block[HUGE_PAGE_BYTES - 1], 'x');
}
END_TEST
