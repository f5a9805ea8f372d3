#include "family/jvm/code/bytecode.h"

#include "family/jvm/name.h"

struct bytecode bytecode_of(int32_t bci, enum opcode opcode)
{
    static const char nothing[] = "";
    const struct slice empty = {nothing, nothing};
    struct bytecode code = {bci, (uint8_t)opcode, .holder = empty, .member = empty,
                            .descriptor = empty};
    if (opcodes[opcode].group == GROUP_CONSTANT)
        code.number = opcodes[opcode].implied;
    else
        code.local = opcodes[opcode].implied;
    if (opcodes[opcode].operands == OPERANDS_CASES)
        code.cases = (case_list){0};
    else
        code.text = empty;
    return code;
}

uint32_t bytecode_length(const struct bytecode *code)
{
    if (traits_of(code)->operands != OPERANDS_CASES)
        return traits_of(code)->length * (code->is_wide ? 2U : 1U);
    uint32_t cases = (uint32_t)code->cases.length, padded = 4 - (uint32_t)code->bci % 4;
    return padded + (code->opcode == OPCODE_TABLESWITCH ? 12 + 4 * cases : 8 + 8 * cases);
}

void put_bytecode_class(struct buffer *out, struct slice holder)
{
    struct slice array = holder;
    if (slice_peek(holder) != '[' || !put_jvm_type(out, &array))
        put_jvm_class(out, holder);
}

bool put_bytecode_signature(struct buffer *out, const struct bytecode *call)
{
    put_slice(out, call->member);
    return !slice_is_empty(call->member) && put_jvm_signature(out, call->descriptor);
}

void put_bytecode_op(struct buffer *out, const struct bytecode *code)
{
    bool has_holder = !slice_is_empty(code->holder), has_member = !slice_is_empty(code->member);
    put_slice(out,
              code->opcode == OPCODE_UNKNOWN ? code->descriptor : slice_of(traits_of(code)->name));
    if (code->is_wide)
        put_string(out, "_w");
    /* An array's class may be hidden, with an address. */
    if ((!has_holder && !has_member) || traits_of(code)->operands == OPERANDS_ARRAY)
        return;
    put_char(out, ' ');
    put_bytecode_class(out, code->holder);
    if (has_holder && has_member)
        put_char(out, '.');
    put_slice(out, code->member);
}

static void put_number(struct buffer *out, const char *before, int64_t number)
{
    put_string(out, before);
    put_signed(out, number);
}

static void put_cases(struct buffer *out, const struct bytecode *code)
{
    case_list cases = code->cases;
    bool is_table = code->opcode == OPCODE_TABLESWITCH && cases.length;
    put_signed(out, code->target);
    put_number(out, " ", is_table ? cases.items[0].key : (int64_t)cases.length);
    if (is_table)
        put_number(out, " ", cases.items[cases.length - 1].key);
    FOR_EACH (arm, cases) {
        put_number(out, arm == cases.items ? "  " : ", ", arm->key);
        put_number(out, ":", arm->target);
        if (is_table) {
            put_number(out, " (delta: ", (int64_t)arm->target - code->bci);
            put_char(out, ')');
        }
    }
}

/* Operands are spelled as HotSpot prints them. */
void put_bytecode_identity(struct buffer *out, const struct bytecode *code)
{
    enum operand_form form = traits_of(code)->operands;
    put_char(out, '\n');
    put_bytecode_op(out, code);
    if (code->constant == LOADS_OBJECT)
        return;
    if (form == OPERANDS_CASES) {
        put_cases(out, code);
    } else if (!slice_is_empty(code->text)) {
        put_slice(out, code->text);
    } else if (form == OPERANDS_LOCAL || form == OPERANDS_INCREMENT) {
        put_number(out, "#", code->local);
        if (form == OPERANDS_INCREMENT)
            put_number(out, " ", code->number);
    } else if (form == OPERANDS_NUMBER || form == OPERANDS_CONSTANT) {
        put_signed(out, code->number);
    } else if (form == OPERANDS_TARGET) {
        put_signed(out, code->target);
    }
}
