/* From an address in a JVM's compiled code to the methods that were inlined there. */
#pragma once

#include "family/jvm/live/sampler.h"
#include "family/jvm/live/vm.h"

enum { MOST_INLINED = 64, UNKNOWN_BCI = -2 };

struct code_frame {
    uint64_t method;
    int64_t bci; /* as wide as the method, so that a frame has no padding */
};

/* Fills `frames`, the innermost first, and returns their number: 0 outside compiled methods. */
size_t code_cache_frames(struct vm *vm, struct code_sample sample,
                         struct code_frame frames[MOST_INLINED]);
