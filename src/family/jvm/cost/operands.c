#include "family/jvm/cost/operands.h"

uint32_t count_receivers(const struct bytecode *call)
{
    return !slice_equals(call->opcode, "invokestatic") &&
           !slice_equals(call->opcode, "invokedynamic");
}

/* "IJ)V>" of "<Shop.add(IJ)V>". */
static struct slice parameters_of(const struct bytecode *call)
{
    struct slice operands = call->operands, parameters = slice_of("");
    take_after_last(&operands, '(', &parameters);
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
    return slice_peek(rest) == ')' && !slice_equals(call->opcode, "invokedynamic");
}

bool stack_effect_of(const struct bytecode *code, struct stack_effect *effect)
{
    /* A "?" stands for the letter of a type. The first prefix that fits holds. */
    static const struct {
        const char *prefix;
        struct stack_effect effect;
    } effects[] = {{"getfield", {1, 1}}, {"putfield", {2, 0}},    {"getstatic", {0, 1}},
                   {"newarray", {1, 1}}, {"new", {0, 1}},         {"ldc", {0, 1}},
                   {"iinc", {0, 0}},     {"arraylength", {1, 1}}, {"checkcast", {1, 1}},
                   {"?load", {0, 1}},    {"?const", {0, 1}},      {"?ipush", {0, 1}},
                   {"?store", {1, 0}},   {"?return", {1, 0}},     {"?aload", {2, 1}},
                   {"?2", {1, 1}},       {"?neg", {1, 1}},        {"?add", {2, 1}},
                   {"?sub", {2, 1}},     {"?mul", {2, 1}},        {"?div", {2, 1}},
                   {"?rem", {2, 1}},     {"?and", {2, 1}},        {"?or", {2, 1}},
                   {"?xor", {2, 1}},     {"?sh", {2, 1}},         {"?ushr", {2, 1}},
                   {"?cmp", {2, 1}},     {"?astore", {3, 0}},     {"instanceof", {1, 1}},
                   {"monitor", {1, 0}}};
    struct slice untyped = {code->opcode.start + 1, code->opcode.end};
    if (slice_starts_with(code->opcode, "invoke"))
        return effect_of_call(code, effect);
    if (slice_equals(code->opcode, "dup") || slice_equals(code->opcode, "pop")) {
        *effect = (struct stack_effect){1, slice_equals(code->opcode, "dup") ? 2 : 0};
        return true;
    }
    for (size_t i = 0; i < LENGTH_OF(effects); i++) {
        const char *prefix = effects[i].prefix;
        if (*prefix == '?' ? slice_starts_with(untyped, prefix + 1)
                           : slice_starts_with(code->opcode, prefix)) {
            *effect = effects[i].effect;
            return true;
        }
    }
    return false;
}

int32_t local_of_argument(const struct bytecode *call, uint32_t position)
{
    struct slice rest = parameters_of(call);
    int32_t local = 0;
    for (uint32_t i = 0; i < position; i++)
        local += i < count_receivers(call) ? 1 : take_parameter(&rest);
    return local;
}

int32_t local_named_by(const struct bytecode *code, const char *opcode)
{
    struct slice number = code->opcode;
    int32_t local;
    if (!take_prefix(&number, opcode))
        return -1;
    if (!take_prefix(&number, "_")) {
        number = code->operands;
        take_prefix(&number, "#");
    }
    return take_int32(&number, &local) ? local : -1;
}
