/* The profile of a running JVM, as it is now. */
#pragma once

#include "family/jvm/live/vm.h"
#include "model/profile.h"

/* `profile` starts as {0}, but for its producer's architectures. */
MUST_CHECK struct error *snapshot_take(struct vm *vm, const struct warnings *warnings,
                                       struct profile *profile);
