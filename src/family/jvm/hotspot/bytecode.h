/* A dump's bytecode lines, as the class file has them and not as the VM rewrote them. */
#pragma once

#include "base/buffer.h"
#include "base/slice.h"

struct bytecode {
    int32_t bci;
    struct slice opcode, operands;
    bool is_constant; /* an ldc, after which a string's further lines may follow */
    bool is_object;   /* and it loads no number */
};

/* False if the line, which has no indentation, is not a bytecode. */
bool bytecode_parse(struct slice line, struct bytecode *code);

/* The length of an ldc, or of an instruction that can end a method. */
uint32_t bytecode_length(const struct bytecode *code);

/* The member or class that it names: "Shop$Item" and "cost". Either may be empty. */
void bytecode_target(const struct bytecode *code, struct slice *holder, struct slice *member);

/*
 * That class as name.h spells it, and what a call names as "cost(int)int". Both keep the escapes.
 */
void put_bytecode_class(struct buffer *out, struct slice holder);
bool put_bytecode_signature(struct buffer *out, const struct bytecode *call);

/* "invokeinterface Shop$Item.cost", still with the VM's escapes. */
void put_bytecode_op(struct buffer *out, const struct bytecode *code);

/* What of it is the same in every run and JDK, for the hash of the method's code. */
void put_bytecode_identity(struct buffer *out, const struct bytecode *code);

/* Consumes the next case label from a switch's operands. */
bool take_switch_label(struct slice *operands, struct slice *label);
