/*
 * The plainest of the objects that C2 removes: one that is only kept in a local, has its fields
 * read or set, and is passed to or returned from small inlined methods that do no more with it.
 * In doubt, an object stays. Each function returns the part of the objects that is removed.
 */
#include "family/jvm/cost/estimator.h"

#include "base/escape.h"
#include "family/jvm/cost/operands.h"

enum {
    LEAST_HOT_OBJECTS = 100,
    MOST_DEPTH = 24,    /* of copies, locals and calls, one within another */
    MOST_STEPS = 20000, /* that are looked at for one allocation */
};

/* Where a reference to the object is. */
struct trail {
    struct estimator *estimator;
    const struct method *method;
    bool is_argument; /* the object came from the method's caller */
    int depth;
    long *steps_left;
};

static double follow_operand(struct trail trail, const struct step *step, uint32_t above);

static bool may_look_at(struct trail trail, size_t steps)
{
    *trail.steps_left -= (long)MIN_OF(steps, MOST_STEPS);
    return *trail.steps_left > 0 && trail.depth < MOST_DEPTH;
}

/*
 * C2 keeps an object that shares a variable with another. So `store` must be the local's only one,
 * and on every way to its loads. It is NULL for a parameter.
 */
/* NOLINTNEXTLINE(misc-no-recursion): at most MOST_DEPTH deep */
static double follow_local(struct trail trail, int32_t local, const struct step *store)
{
    double part = local >= 0 && may_look_at(trail, trail.method->steps.length);
    bool is_set = !store;
    FOR_EACH (step, trail.method->steps) {
        if (part <= 0 || (step != store && local_named_by(&step->code, OPCODE_ASTORE) == local))
            return 0;
        if (store && step->is_jump_target && step->first_source < store->code.bci)
            is_set = false;
        is_set |= step == store;
        if (local_named_by(&step->code, OPCODE_ALOAD) == local) {
            double of_load = is_set ? follow_operand(trail, step + 1, 0) : 0;
            part = MIN_OF(part, of_load);
        }
    }
    return part;
}

static bool is_inlined_for_sure(struct trail trail, const struct step *call)
{
    const struct method *callee = call->callee;
    return callee && callee != trail.method && callee->steps.length &&
           callee->steps.items[0].executions > 0 &&
           (callee->info->code_size <= trail.estimator->options.cold_inline_size ||
            slice_starts_with(callee->signature, "<init>(")) &&
           inlines_at(trail.estimator, trail.method, call->code.bci);
}

const struct step *skip_to_use(step_list steps, const struct step *step, uint32_t *above)
{
    struct stack_effect effect;
    for (; step < steps.items + steps.length && !step->is_jump_target; step++) {
        if (!stack_effect_of(&step->code, &effect) || effect.pops > *above)
            return step;
        *above = *above - effect.pops + effect.pushes;
    }
    return NULL;
}

bool is_object_constructor(const struct step *call)
{
    return slice_equals(call->code.holder, "java/lang/Object") &&
           slice_equals(call->code.member, "<init>");
}

bool calls_getter(struct estimator *estimator, const struct step *call)
{
    struct buffer *names = &estimator->signature;
    spell_class(estimator, &call->code);
    size_t holder_length = names->length;
    estimator->text.length = 0;
    if (call->code.opcode != OPCODE_INVOKEVIRTUAL ||
        !put_bytecode_signature(&estimator->text, &call->code))
        return false;
    put_unescaped(names, slice_of(buffer_string(&estimator->text)));
    struct slice holder = slice_of(buffer_string(names)), signature = holder;
    holder.end = signature.start += MIN_OF(holder_length, slice_length(holder));
    const struct declared_method *callee =
        hierarchy_unique_target(estimator->hierarchy, holder, signature);
    return callee && callee->is_getter &&
           !c2_is_told_to(&estimator->options, "dontinline", callee->name);
}

/* NOLINTNEXTLINE(misc-no-recursion): at most MOST_DEPTH deep */
static double follow_argument(struct trail trail, const struct step *call, uint32_t position)
{
    if (is_object_constructor(call))
        return 1;
    if (!is_inlined_for_sure(trail, call))
        return position == 0 && calls_getter(trail.estimator, call);
    trail.method = call->callee;
    trail.is_argument = true;
    return follow_local(trail, local_of_argument(&call->code, position), NULL);
}

/* NOLINTNEXTLINE(misc-no-recursion): at most MOST_DEPTH deep */
static double follow_result(struct trail trail)
{
    const struct method *callee = trail.method;
    section_list callers = sections_tagged(entries_so_far(callee), SECTION_CALLERS);
    size_t returns = 0;
    double removed = 0;
    if (trail.is_argument || !may_look_at(trail, callee->steps.length + callers.length))
        return 0;
    FOR_EACH (step, callee->steps)
        returns += step->kind == STEP_RETURN;
    if (returns > 1) /* the results share a variable once the method is inlined */
        return 0;
    FOR_EACH (entry, callers) {
        trail.method = caller_of(trail.estimator, entry);
        const struct step *call = trail.method ? step_at(trail.method->steps, entry->index) : NULL;
        if (call && call->callee == callee && is_inlined_for_sure(trail, call))
            removed += (double)entry->count * follow_operand(trail, call + 1, 0);
    }
    return removed / MAX_OF((double)callee->info->invocations, MAX_OF(callee->traced_calls, 1));
}

/* The step takes the reference as its operand number `position`. */
/* NOLINTNEXTLINE(misc-no-recursion): at most MOST_DEPTH deep */
static double follow_use(struct trail trail, const struct step *step, uint32_t position)
{
    enum opcode opcode = step->code.opcode;
    if (opcode == OPCODE_GETFIELD || opcode == OPCODE_PUTFIELD)
        return position == 0;
    if (opcode == OPCODE_DUP) {
        double copy = follow_operand(trail, step + 1, 0),
               original = follow_operand(trail, step + 1, 1);
        return MIN_OF(copy, original);
    }
    if (step->kind == STEP_CALL)
        return follow_argument(trail, step, position);
    if (step->kind == STEP_RETURN)
        return follow_result(trail);
    return follow_local(trail, local_named_by(&step->code, OPCODE_ASTORE), step);
}

/* Before `step`, the reference is on the stack, under `above` other values. */
/* NOLINTNEXTLINE(misc-no-recursion): at most MOST_DEPTH deep */
static double follow_operand(struct trail trail, const struct step *step, uint32_t above)
{
    struct stack_effect effect;
    const struct step *use = skip_to_use(trail.method->steps, step, &above);
    trail.depth++;
    if (!use || !may_look_at(trail, (size_t)(use - step) + 1) ||
        !stack_effect_of(&use->code, &effect))
        return 0;
    return follow_use(trail, use, effect.pops - above - 1);
}

void find_removed_objects(struct estimator *estimator)
{
    if (!estimator->options.analyses_escapes || !estimator->options.removes_objects)
        return;
    FOR_EACH (method, estimator->methods) {
        FOR_EACH (step, method->steps) {
            long steps_left = MOST_STEPS;
            struct trail trail = {estimator, method, false, 0, &steps_left};
            if (step->kind == STEP_NEW && step->executions >= LEAST_HOT_OBJECTS &&
                !method->is_interpreted)
                step->removed_part = follow_operand(trail, step + 1, 0);
        }
    }
}
