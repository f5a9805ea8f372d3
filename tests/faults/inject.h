/* Makes one chosen call fail. The linker sends the project's calls here (--wrap). */
#pragma once

#include "base/common.h"

enum fault_kind {
    FAULT_ALLOCATION,
    FAULT_READ,
    FAULT_WRITE,
    FAULT_FSYNC,
    FAULT_RENAME,
    FAULT_KIND_COUNT
};

/*
 * The `nth` such call from now fails, counting from 1. With `fatal`, the process is killed there.
 */
void fault_arm(enum fault_kind kind, unsigned long nth, bool fatal);

/* Stops that, and says whether the call was reached, here or in a child. */
bool fault_disarm(void);

/* Blocks allocated and not freed since fault_arm(). */
long fault_live_blocks(void);
