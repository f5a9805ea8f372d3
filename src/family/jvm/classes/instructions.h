/* Walking a method's bytecodes in a class file (JVM specification, chapter 6). */
#pragma once

#include "base/cursor.h"
#include "family/jvm/code/opcodes.h"

struct instruction {
    int32_t bci;
    unsigned opcode;
    struct cursor operands;
};

/* `code` is a cursor_over() the method's code alone. False at its end, or if it is damaged. */
bool next_instruction(struct cursor *code, struct instruction *instruction);
