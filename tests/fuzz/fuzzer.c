/* libFuzzer's entry point. FUZZ_TARGET names the target. */
#include "fuzz/targets.h"

#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length);

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length)
{
    const char *target = getenv("FUZZ_TARGET");
    if (!target || !fuzz_target_run(target, bytes, length))
        abort();
    return 0;
}
