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

/* The variable of a load, a store or an iinc; NULL if it is not followed. */
static struct local *local_of(struct java_frame *frame, const struct bytecode *code)
{
    return code->local >= 0 && code->local < MOST_LOCALS ? &frame->locals[code->local] : NULL;
}

static bool assigns(const struct bytecode *code)
{
    return traits_of(code)->group == GROUP_STORE || code->opcode == OPCODE_IINC;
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

/* False if memory runs out. */
static bool run_call(struct java_frame *frame, const struct bytecode *code, struct arena *arena,
                     value_list *operands)
{
    bool is_dynamic = code->opcode == OPCODE_INVOKEDYNAMIC, is_wide[MOST_OPERANDS] = {0};
    struct slice rest = parameters_of(code);
    size_t count = count_receivers(code), places = count;
    for (int32_t size; count < MOST_OPERANDS && (size = take_parameter(&rest));
         places += (size_t)size)
        is_wide[count++] = size == 2;
    /* On JDK 21, an invokedynamic has no descriptor. */
    if (!take_prefix(&rest, ")")) {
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
    if (code->constant == LOADS_OBJECT || code->opcode == OPCODE_ACONST_NULL)
        return (struct value){.origin = ORIGIN_EXACT};
    return pushes_integer(code) ? (struct value){.origin = ORIGIN_INTEGER, .number = code->number}
                                : unknown;
}

static void run_step(struct java_frame *frame, const struct bytecode *code)
{
    enum opcode opcode = code->opcode;
    struct stack_effect effect;
    if (assigns(code)) {
        struct local *local = local_of(frame, code);
        struct value value = opcode == OPCODE_IINC ? unknown : pop(frame);
        if (local)
            *local = (struct local){value, local->assignments, frame->block};
    } else if (traits_of(code)->group == GROUP_LOAD) {
        const struct local *local = local_of(frame, code);
        bool is_known = local && (local->assignments == 1 || local->block == frame->block);
        push(frame, is_known ? local->value : unknown);
    } else if (traits_of(code)->group == GROUP_CONSTANT) {
        push(frame, constant_of(code));
    } else if (opcode == OPCODE_GETSTATIC || opcode == OPCODE_GETFIELD) {
        if (opcode == OPCODE_GETFIELD)
            pop(frame);
        push(frame, of_descriptor(code->descriptor));
    } else if (opcode == OPCODE_NEW) {
        push(frame, (struct value){.origin = ORIGIN_EXACT});
    } else if (opcode == OPCODE_DUP || opcode == OPCODE_CHECKCAST) {
        struct value top = pop(frame);
        if (opcode == OPCODE_DUP)
            push(frame, top);
        else
            top.type = code->holder;
        push(frame, top);
    } else if (opcode == OPCODE_AALOAD) {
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
        } else if (step->kind == STEP_NEW_ARRAY && step->code.opcode != OPCODE_MULTIANEWARRAY) {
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
