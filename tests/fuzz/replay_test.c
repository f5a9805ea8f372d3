#include "fuzz/targets.h"
#include "support/test.h"

#include <glob.h>
#include <stdio.h>

/* Each file is named TARGET-crash-HASH or the like. A target aborts on a fault. */
TEST(inputs_that_once_found_a_fault_find_none)
{
    static uint8_t bytes[1 << 16];
    CLEANUP(globfree) glob_t found = {0};
    ck_assert_int_eq(glob("tests/fuzz/found/*", 0, NULL, &found), 0);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        const char *name = found.gl_pathv[i] + strlen("tests/fuzz/found/");
        FILE *file = fopen(found.gl_pathv[i], "rb");
        if (!file)
            fail_test(name);
        size_t length = fread(bytes, 1, sizeof bytes, file);
        fclose(file);
        ck_assert(fuzz_target_run(formatted("%.*s", (int)strcspn(name, "-"), name), bytes, length));
    }
}
END_TEST
