/* What C2 did, as -XX:+LogCompilation tells it. */
#pragma once

#include "base/input.h"
#include "family/jvm/compiler/symbols.h"

enum call_outcome { CALL_UNDECIDED, CALL_INLINED, CALL_INTRINSIC, CALL_DIRECT };

/* A method that a call reaches without a table. */
struct call_target {
    const struct logged_method *method;
    enum call_outcome outcome;
    const char *reason;                  /* C2's, or the name of the intrinsic; may be NULL */
    const struct logged_class *receiver; /* the class that a guard tests for, or NULL */
    double share;                        /* of the calls, when C2 looked; 0 if unknown */
};

enum { MOST_TARGETS = 2 };

/* One copy of a method in a compilation: its root, or an inlined call. */
struct compiled_frame {
    const struct logged_method *method;
    struct compiled_step *call; /* where it is inlined; NULL for the root */
    double uses;                /* its executions, as C2 estimated them */

    /* For claims.c. */
    bool is_weighed;
    double calls, reach, share;
};

/* What C2 did with one bytecode of a frame. */
struct compiled_step {
    struct compiled_step *next; /* a call comes before the steps of what it inlines */
    struct compiled_frame *frame;
    int32_t bci;     /* of a removed allocation, WHOLE for any in the frame */
    bool is_removed; /* an allocation that escape analysis removed */
    bool is_call, is_interface;
    bool has_table; /* for the receivers that no guard takes */
    unsigned guards;
    struct call_target targets[MOST_TARGETS];
    double count; /* its executions, as C2 estimated them */

    /* For claims.c. */
    double claimed, executions;
};

struct compilation {
    int32_t id, osr_bci;                  /* -1 unless it is entered in a loop */
    SPAN(struct compiled_frame *) frames; /* the root first */
    struct compiled_step *steps;
};

/* Traps that were taken at one place for one reason. */
struct taken_trap {
    const struct logged_method *method;
    int32_t bci;
    const char *reason;
    uint64_t count;
};

/* Starts as {0}, and does not point into its input. */
struct compiler_log {
    struct symbols symbols;                  /* its arena holds the frames and steps too */
    VECTOR(struct compilation) compilations; /* latest first, without those that were replaced */
    VECTOR(struct taken_trap) traps;
    bool has_threads; /* the compiler threads' part, which a JVM appends as it ends */
    bool is_whole;
};

void compiler_log_deinit(struct compiler_log *log);

/* A compilation that failed, or that the log does not hold to its end, is left out. */
MUST_CHECK struct error *compiler_log_read(const struct input *input, struct compiler_log *log);
