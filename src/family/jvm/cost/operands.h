/* What a bytecode does to the operand stack and the locals, enough to follow one reference. */
#pragma once

#include "family/jvm/code/bytecode.h"

/* In values, so a long counts once. */
struct stack_effect {
    uint32_t pops, pushes;
};

/* False for a bytecode that jumps or reorders the stack, and for some rare ones. */
bool stack_effect_of(const struct bytecode *code, struct stack_effect *effect);

/* 1 if the call has a receiver, and else 0. */
uint32_t count_receivers(const struct bytecode *call);

/* "IJ)V" of a call whose descriptor is "(IJ)V". */
struct slice parameters_of(const struct bytecode *call);

/* Consumes a parameter of a descriptor. Returns how many locals it fills, or 0 if there is none. */
int32_t take_parameter(struct slice *rest);

/* The callee's local that gets the call's operand number `position`. A receiver is number 0. */
int32_t local_of_argument(const struct bytecode *call, uint32_t position);

/* Whether it pushes the int in its `number`. */
bool pushes_integer(const struct bytecode *code);

/* Its local if it is a narrow form of the load or store `opcode`, such as aload. Otherwise -1. */
int32_t local_named_by(const struct bytecode *code, enum opcode opcode);
