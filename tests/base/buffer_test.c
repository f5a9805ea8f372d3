#include "support/test.h"

#include "base/buffer.h"

#include <inttypes.h>

TEST(numbers_of_every_length_print_as_printf_prints_them)
{
    CLEANUP(buffer_deinit) struct buffer ours = {0};
    CLEANUP(buffer_deinit) struct buffer expected = {0};
    uint64_t state = 1;
    for (unsigned i = 0; i < 60000; i++) {
        state = state * 6364136223846793005U + 1442695040888963407U;
        uint64_t value = i < 10001 ? i : i < 20001 ? (i - 10000) * 10000U - i % 2 : state >> i % 64;
        put_unsigned(&ours, value);
        put_char(&ours, ' ');
        put_fixed(&ours, value, 6);
        put_format(&expected, "%" PRIu64 " %" PRIu64 ".%06" PRIu64, value, value / 1000000,
                   value % 1000000);
    }
    put_grouped(&ours, UINT64_MAX);
    put_string(&expected, "18,446,744,073,709,551,615");
    ck_assert(!strcmp(buffer_string(&ours), buffer_string(&expected)));
}
END_TEST
