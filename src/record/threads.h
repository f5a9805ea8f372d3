/* What the clock must know of a family's VMs, to time the program and not its start. */
#pragma once

#include "base/buffer.h"
#include "base/slice.h"

enum thread_kind {
    THREAD_PROGRAM,
    THREAD_HELPER,   /* such as the collector's: its time counts, but it needs no core of its own */
    THREAD_COMPILER, /* its time is left out */
};

struct vm_threads {
    /* `name` is the kernel's, cut to 15 bytes. `ordinal` counts the process's threads from 0. */
    enum thread_kind (*kind_of)(struct slice name, size_t ordinal);

    /* Each of the words of its command line ends with a NUL. */
    bool (*is_build_tool)(struct slice words);

    /*
     * Options for the recorder's variable, for a VM that shares one of the machine's `cores` with
     * the other side. Both sides get the same `pair`, which counts from 0. May be NULL.
     */
    void (*put_duet_options)(struct buffer *out, unsigned cores, unsigned pair);
};
