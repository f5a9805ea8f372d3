/* Where the operands of a method's calls and new arrays come from, as far as its code shows. */
#pragma once

#include "base/arena.h"
#include "family/jvm/cost/flow.h"

enum origin {
    ORIGIN_UNKNOWN,
    ORIGIN_PARAMETER, /* `number` is its local variable; `this` is one too */
    ORIGIN_EXACT,     /* a new object, a lambda or a constant, whose class is certain */
    ORIGIN_INTEGER,   /* the constant `number` */
};

struct value {
    enum origin origin;
    int32_t number;
    struct slice type; /* as declared, for put_bytecode_class(); empty if it is not known */
    bool has_length;   /* it is a new array, and `number` is its length */
};

/* A call's operands are laid out as its callee's local variables, so a long takes two places. */
typedef SPAN(struct value) value_list;

/*
 * The operands of each step, which flow_count() has seen; empty but for calls and new arrays.
 * `is_static` may be TRI_UNKNOWN. NULL if memory runs out.
 */
value_list *values_trace(struct arena *arena, const char *method_name, enum tristate is_static,
                         step_list steps);
