/*
 * One pass over the code. The operand stack is forgotten wherever paths meet, and so are the local
 * variables that are assigned more than once. Whatever is not understood is unknown.
 */
#include "family/jvm/cost/values.h"

#include "family/jvm/cost/operands.h"
#include "family/jvm/name.h"

enum { MOST_LOCALS = 256, MOST_OPERANDS = 256 };

struct local {
    struct value value;
    uint32_t assignments, block; /* the block that holds the latest one */
};

struct java_frame {
    struct local locals[MOST_LOCALS];
    struct value stack[MOST_OPERANDS]; /* only its top; a long takes one place */
    size_t depth;
    uint32_t block;
};

static const struct value unknown;

static void push(struct java_frame *frame, struct value value)
{
    frame->depth %= MOST_OPERANDS;
    frame->stack[frame->depth++] = value;
}

static struct value pop(struct java_frame *frame)
{
    return frame->depth ? frame->stack[--frame->depth] : unknown;
}

static struct value of_descriptor(struct slice descriptor)
{
    if (take_prefix(&descriptor, "L"))
        take_suffix(&descriptor, ";");
    else if (slice_peek(descriptor) != '[')
        return unknown;
    return (struct value){.type = descriptor};
}

static struct value element_of(struct value array)
{
    if (slice_is_empty(array.type))
        return unknown;
    if (take_prefix(&array.type, "["))
        return of_descriptor(array.type);
    return take_suffix(&array.type, "[]") ? (struct value){.type = array.type} : unknown;
}

/* The opcode without its letter for the type: "load_1" of "aload_1". */
static struct slice untyped(const struct bytecode *code)
{
    return (struct slice){code->opcode.start + 1, code->opcode.end};
}

/* The variable of "aload_1", "aload #4" or "iinc #4 1"; NULL if it is not followed. */
static struct local *local_of(struct java_frame *frame, const struct bytecode *code)
{
    struct slice opcode = code->opcode, text = code->operands;
    uint64_t index;
    if (!take_prefix(&text, "#") && !take_after_last(&opcode, '_', &text))
        return NULL;
    return take_unsigned(&text, &index) && index < MOST_LOCALS ? &frame->locals[index] : NULL;
}

static bool assigns(const struct bytecode *code)
{
    return slice_starts_with(untyped(code), "store") || slice_starts_with(code->opcode, "iinc");
}

static void enter(struct java_frame *frame, const char *method_name, enum tristate is_static)
{
    struct jvm_method_name name;
    int32_t count = 0;
    if (!jvm_name_split(method_name, &name))
        return;
    if (is_static != TRI_TRUE)
        frame->locals[count++].value.type = name.holder;
    for (struct slice type; count < MOST_LOCALS - 1 && take_item(&name.parameters, ",", &type);) {
        frame->locals[count].value.type = type;
        count += slice_equals(type, "long") || slice_equals(type, "double") ? 2 : 1;
    }
    for (int32_t i = 0; i < count; i++) {
        struct slice type = is_static == TRI_UNKNOWN ? unknown.type : frame->locals[i].value.type;
        frame->locals[i] = (struct local){{ORIGIN_PARAMETER, i, .type = type}, 1, 0};
    }
}

/* What follows the member's name in "<Shop.cost(I)I>", "<Shop.name/[C>" or "<Shop.name:[C>". */
static struct slice descriptor_of(const struct bytecode *code)
{
    struct slice holder, member;
    bytecode_target(code, &holder, &member);
    struct slice descriptor = {member.end, code->operands.end};
    if (slice_is_empty(member) || !take_suffix(&descriptor, ">") || slice_is_empty(descriptor))
        return slice_of("");
    descriptor.start++;
    return descriptor;
}

/* False if memory runs out. */
static bool run_call(struct java_frame *frame, const struct bytecode *code, struct arena *arena,
                     value_list *operands)
{
    bool is_dynamic = slice_equals(code->opcode, "invokedynamic"), is_wide[MOST_OPERANDS] = {0};
    struct slice rest = descriptor_of(code);
    size_t count = count_receivers(code), places = count;
    for (int32_t size; count < MOST_OPERANDS && (size = take_parameter(&rest));
         places += (size_t)size)
        is_wide[count++] = size == 2;
    /* JDK 21 prints an unrelated constant at an invokedynamic. */
    if (!take_prefix(&rest, ")") || (is_dynamic && !slice_starts_with(code->operands, "bsm="))) {
        frame->depth = count = places = 0;
        rest = slice_of("");
    }
    *operands = (value_list){arena_allocate(arena, places + 1, sizeof *operands->items), places};
    if (!operands->items)
        return false;
    while (count--) {
        if (is_wide[count])
            operands->items[--places] = unknown;
        operands->items[--places] = pop(frame);
    }
    if (!slice_equals(rest, "V"))
        push(frame, is_dynamic ? (struct value){.origin = ORIGIN_EXACT} : of_descriptor(rest));
    return true;
}

static struct value constant_of(const struct bytecode *code)
{
    struct slice text = code->operands, opcode = code->opcode;
    int32_t number;
    if (code->is_object || slice_equals(opcode, "aconst_null"))
        return (struct value){.origin = ORIGIN_EXACT};
    if (take_prefix(&opcode, "iconst_"))
        text = opcode;
    return take_int32(&text, &number) && slice_is_empty(text)
               ? (struct value){.origin = ORIGIN_INTEGER, .number = number}
               : unknown;
}

static void run_step(struct java_frame *frame, const struct bytecode *code)
{
    struct slice opcode = code->opcode, operation = untyped(code), member;
    struct stack_effect effect;
    if (assigns(code)) {
        struct local *local = local_of(frame, code);
        struct value value = slice_starts_with(opcode, "iinc") ? unknown : pop(frame);
        if (local)
            *local = (struct local){value, local->assignments, frame->block};
    } else if (slice_starts_with(operation, "load")) {
        const struct local *local = local_of(frame, code);
        bool is_known = local && (local->assignments == 1 || local->block == frame->block);
        push(frame, is_known ? local->value : unknown);
    } else if (code->is_constant || slice_starts_with(operation, "const") ||
               slice_equals(operation, "ipush")) {
        push(frame, constant_of(code));
    } else if (slice_equals(opcode, "getstatic") || slice_equals(opcode, "getfield")) {
        if (slice_equals(opcode, "getfield"))
            pop(frame);
        push(frame, of_descriptor(descriptor_of(code)));
    } else if (slice_equals(opcode, "new")) {
        push(frame, (struct value){.origin = ORIGIN_EXACT});
    } else if (slice_equals(opcode, "dup") || slice_equals(opcode, "checkcast")) {
        struct value top = pop(frame);
        if (slice_equals(opcode, "dup"))
            push(frame, top);
        else
            bytecode_target(code, &top.type, &member);
        push(frame, top);
    } else if (slice_equals(opcode, "aaload")) {
        pop(frame);
        push(frame, element_of(pop(frame)));
    } else if (stack_effect_of(code, &effect)) {
        frame->depth -= MIN_OF(frame->depth, effect.pops);
        if (effect.pushes)
            push(frame, unknown);
    } else {
        frame->depth = 0;
    }
}

value_list *values_trace(struct arena *arena, const char *method_name, enum tristate is_static,
                         step_list steps)
{
    struct java_frame frame = {0};
    value_list *all = arena_allocate(arena, steps.length + 1, sizeof *all), *operands = all;
    if (!all)
        return NULL;
    enter(&frame, method_name, is_static);
    FOR_EACH (step, steps) {
        struct local *local = assigns(&step->code) ? local_of(&frame, &step->code) : NULL;
        if (local)
            local->assignments++;
    }
    FOR_EACH (step, steps) {
        *operands = (value_list){0};
        if (step->is_jump_target || step->is_handler) {
            frame.depth = 0;
            frame.block++;
        }
        if (step->kind == STEP_CALL) {
            if (!run_call(&frame, &step->code, arena, operands))
                return NULL;
        } else if (step->kind == STEP_NEW_ARRAY && slice_peek(step->code.opcode) != 'm') {
            *operands = (value_list){arena_allocate(arena, 1, sizeof *operands->items), 1};
            if (!operands->items)
                return NULL;
            operands->items[0] = pop(&frame);
            push(&frame, (struct value){ORIGIN_EXACT, operands->items[0].number,
                                        .has_length = operands->items[0].origin == ORIGIN_INTEGER});
        } else {
            run_step(&frame, &step->code);
        }
        operands++;
    }
    return all;
}
