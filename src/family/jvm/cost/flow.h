/* How often each bytecode of a method ran, worked out from the counts at its branches. */
#pragma once

#include "base/error.h"
#include "family/jvm/code/bytecode.h"
#include "model/profiling_info.h"

enum step_kind {
    STEP_WORK,
    STEP_FREE, /* takes no time of its own; keys.h says which these are */
    STEP_IF,
    STEP_GOTO,
    STEP_SWITCH,
    STEP_RETURN,
    STEP_THROW,
    STEP_CALL,
    STEP_CHECK,
    STEP_NEW,
    STEP_NEW_ARRAY,
};

/* A bytecode, and what ran of it. */
struct step {
    struct bytecode code;
    enum step_kind kind;
    const struct site *site; /* may be NULL */
    double jumps_in, executions;
    double local_throws;   /* of a throw's or a handler's executions, those that C2 makes a jump */
    double removed_part;   /* of the objects of a `new`, the part that C2 removes */
    struct method *callee; /* of a call that has only one */
    int32_t first_source;  /* of a jump's target, the lowest bci that jumps to it */
    bool is_jump_target;
    bool is_handler,
        is_uncounted; /* the first step of a handler; one whose entries left no count */
};

typedef SPAN(struct step) step_list;

/* The first step at or after the bci, or NULL. */
struct step *step_at(step_list steps, int32_t bci);

/*
 * Fills in the steps, which have only their `code`, in the order of their bcis. A VM starts to
 * count at branches once a method is warm, so the counts are scaled up to all its calls and loop
 * turns. False if it never got that far, so that nothing is known of its steps.
 */
bool flow_count(const struct profiling_info *info, step_list steps);
