/* What a process group does with its time, from looking at its threads many times a second. */
#pragma once

#include "base/error.h"
#include "base/memory.h"
#include "record/threads.h"

#include <sys/types.h>

struct recorder;

/* In seconds, but for the flags. */
struct usage {
    double wall, cpu;
    double compiler_cpu, tool_cpu; /* parts of `cpu`; a build tool's compiler counts as the tool */
    double tool_wall;              /* while only build tools had work to do, or were there */
    double tool_waiting;           /* the part of that in which they had none */
    double waiting;                /* the rest of the time in which no thread had any */
    double busy, demand; /* while the program's threads had work, and the same for each of them */
    bool saw_vm, saw_program; /* the second is a VM that is no build tool */
};

struct left_out_thread {
    pid_t id;
    double cpu;
};

/* Set the first three members, and zero the rest. */
struct usage_watch {
    pid_t group;
    const struct recorder *recorder;
    bool keeps_build_tools;
    struct usage usage; /* all but `wall` and `cpu` */
    VECTOR(struct left_out_thread) left_out;
    bool is_idle; /* at the last look */
};

void usage_watch_deinit(struct usage_watch *watch);

/* What it sees stands for the `seconds` since the last look. */
MUST_CHECK struct error *usage_look(struct usage_watch *watch, double seconds);
