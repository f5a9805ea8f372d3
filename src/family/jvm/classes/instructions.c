#include "family/jvm/classes/instructions.h"

/* Its operands start at a multiple of four, with the default's offset. */
static void skip_switch(struct cursor *code, unsigned opcode)
{
    cursor_bytes(code, (4 - cursor_offset(code) % 4) % 4 + 4);
    uint32_t first = (uint32_t)cursor_big_endian(code, 4);
    if (opcode == OPCODE_LOOKUPSWITCH)
        cursor_bytes(code, 8 * (uint64_t)first);
    else
        cursor_bytes(code, 4 * ((uint64_t)((uint32_t)cursor_big_endian(code, 4) - first) + 1));
}

bool next_instruction(struct cursor *code, struct instruction *instruction)
{
    if (code->failed || !cursor_left(code) || cursor_offset(code) > UINT16_MAX)
        return false;
    instruction->bci = (int32_t)cursor_offset(code);
    unsigned opcode = instruction->opcode = (unsigned)cursor_big_endian(code, 1);
    instruction->operands = *code;
    if (opcode == OPCODE_TABLESWITCH || opcode == OPCODE_LOOKUPSWITCH)
        skip_switch(code, opcode);
    else if (opcode == OPCODE_WIDE)
        cursor_bytes(code, cursor_big_endian(code, 1) == OPCODE_IINC ? 4 : 2);
    else if (opcode < OPCODE_UNKNOWN)
        cursor_bytes(code, opcodes[opcode].length - 1U);
    return !code->failed;
}
