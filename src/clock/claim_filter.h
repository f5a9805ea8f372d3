/* The system calls that can make a claim, and the seccomp filter that stops a process at them. */
#pragma once

#include "base/common.h"

#include <linux/seccomp.h>

enum call_action {
    CALL_NOTHING,
    CALL_OPEN,     /* the flags are the argument after the path */
    CALL_OPEN_HOW, /* that argument points to them */
    CALL_WRITE,    /* to whatever the path leads to */
    CALL_CREATE,
    CALL_MAKE_FOLDER,
    CALL_REMOVE, /* either end of a rename too */
    CALL_BIND,
    CALL_CONNECT,
};

/* One path or socket address among the arguments of a call. */
struct call_operand {
    enum call_action action;
    unsigned argument;
    bool follows_folder; /* the argument before it is the descriptor of a folder, as in openat() */
};

struct watched_call {
    int number;
    struct call_operand operands[2];
};

/* NULL for a call of another architecture, such as that of a 32-bit program on a 64-bit system. */
const struct watched_call *claim_filter_find(const struct seccomp_data *call);

bool claim_filter_opens_to_write(uint64_t flags);

bool claim_filter_is_available(void);

/*
 * Filters this thread and its future descendants for good. Returns the listener, a descriptor on
 * which each stopped call must be answered, or -1. It is async-signal-safe.
 */
int claim_filter_install(void);
