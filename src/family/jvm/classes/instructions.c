#include "family/jvm/classes/instructions.h"

enum { IINC = 132, TABLESWITCH = 170, LOOKUPSWITCH = 171, WIDE = 196 };

static uint64_t operand_bytes(unsigned opcode)
{
    static const struct {
        uint8_t first, last, bytes;
    } ranges[] = {{16, 16, 1},   {17, 17, 2},   {18, 18, 1},   {19, 20, 2},   {21, 25, 1},
                  {54, 58, 1},   {132, 132, 2}, {153, 168, 2}, {169, 169, 1}, {178, 184, 2},
                  {185, 186, 4}, {187, 187, 2}, {188, 188, 1}, {189, 189, 2}, {192, 193, 2},
                  {197, 197, 3}, {198, 199, 2}, {200, 201, 4}};
    for (size_t i = 0; i < LENGTH_OF(ranges) && ranges[i].first <= opcode; i++) {
        if (opcode <= ranges[i].last)
            return ranges[i].bytes;
    }
    return 0;
}

/* Its operands start at a multiple of four, with the default's offset. */
static void skip_switch(struct cursor *code, unsigned opcode)
{
    cursor_bytes(code, (4 - cursor_offset(code) % 4) % 4 + 4);
    uint32_t first = (uint32_t)cursor_big_endian(code, 4);
    if (opcode == LOOKUPSWITCH)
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
    if (opcode == TABLESWITCH || opcode == LOOKUPSWITCH)
        skip_switch(code, opcode);
    else if (opcode == WIDE)
        cursor_bytes(code, cursor_big_endian(code, 1) == IINC ? 4 : 2);
    else
        cursor_bytes(code, operand_bytes(opcode));
    return !code->failed;
}
