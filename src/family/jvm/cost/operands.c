#include "family/jvm/cost/operands.h"

uint32_t count_receivers(const struct bytecode *call)
{
    return call->opcode != OPCODE_INVOKESTATIC && call->opcode != OPCODE_INVOKEDYNAMIC;
}

struct slice parameters_of(const struct bytecode *call)
{
    struct slice parameters = call->descriptor;
    take_prefix(&parameters, "(");
    return parameters;
}

int32_t take_parameter(struct slice *rest)
{
    struct slice name;
    if (take_prefix(rest, "J") || take_prefix(rest, "D"))
        return 2;
    while (slice_peek(*rest) == '[')
        rest->start++;
    if (slice_is_empty(*rest) || slice_peek(*rest) == ')')
        return 0;
    return *rest->start++ != 'L' || take_until(rest, ";", &name);
}

static bool effect_of_call(const struct bytecode *call, struct stack_effect *effect)
{
    struct slice rest = parameters_of(call);
    effect->pops = count_receivers(call);
    while (take_parameter(&rest))
        effect->pops++;
    effect->pushes = !slice_starts_with(rest, ")V");
    /* JDK 21 prints the wrong operands for invokedynamic. */
    return slice_peek(rest) == ')' && call->opcode != OPCODE_INVOKEDYNAMIC;
}

bool stack_effect_of(const struct bytecode *code, struct stack_effect *effect)
{
    const struct opcode_traits *traits = traits_of(code);
    if (traits->group == GROUP_CALL)
        return effect_of_call(code, effect);
    if (traits->pops < 0)
        return false;
    *effect = (struct stack_effect){(uint32_t)traits->pops, (uint32_t)traits->pushes};
    return true;
}

int32_t local_of_argument(const struct bytecode *call, uint32_t position)
{
    struct slice rest = parameters_of(call);
    int32_t local = 0;
    for (uint32_t i = 0; i < position; i++)
        local += i < count_receivers(call) ? 1 : take_parameter(&rest);
    return local;
}

bool pushes_integer(const struct bytecode *code)
{
    return (code->opcode >= OPCODE_ICONST_M1 && code->opcode <= OPCODE_ICONST_5) ||
           traits_of(code)->operands == OPERANDS_NUMBER || code->constant == LOADS_INTEGER;
}

int32_t local_named_by(const struct bytecode *code, enum opcode opcode)
{
    /* The forms of one load or store share its group, and the letter of its type. */
    const struct opcode_traits *traits = traits_of(code), *wanted = &opcodes[opcode];
    return traits->group == wanted->group && *traits->name == *wanted->name && !code->is_wide
               ? code->local
               : -1;
}
