/*
 * How long the arrays are that each call passes to a method which loops over them, as the arguments
 * of String.format() are. If that method is left out, its cost is divided by these lengths.
 */
#include "family/jvm/cost/estimator.h"

#include "family/jvm/cost/operands.h"

/* An array is followed through so many methods that pass it on, at calls that ran so often. */
enum { MOST_LEVELS = 4, LEAST_CALLS = 100 };

/* NOLINTNEXTLINE(misc-no-recursion): at most MOST_LEVELS deep */
static bool loops_over(struct estimator *estimator, struct method *method, int32_t parameter,
                       int levels)
{
    if (method->info->backedges)
        return true;
    FOR_EACH (step, method->steps) {
        struct stack_effect effect;
        if (!levels || !step->callee || !stack_effect_of(&step->code, &effect) || !effect.pops)
            continue;
        int32_t last = local_of_argument(&step->code, effect.pops - 1);
        struct value passed = operand_of(estimator, method, step, (size_t)last);
        if (passed.origin == ORIGIN_PARAMETER && passed.number == parameter &&
            loops_over(estimator, step->callee, last, levels - 1))
            return true;
    }
    return false;
}

struct call {
    struct method *caller;
    const struct step *step;
    int32_t parameter; /* the callee's last */
};

/* False unless the entry is of a warm call from another method. */
static bool find_call(const struct estimator *estimator, const struct method *callee,
                      const struct section_entry *entry, struct call *call)
{
    struct stack_effect effect;
    call->caller = entry->count >= LEAST_CALLS ? caller_of(estimator, entry) : NULL;
    call->step = call->caller ? step_at(call->caller->steps, entry->index) : NULL;
    if (!call->step || call->caller == callee || !stack_effect_of(&call->step->code, &effect) ||
        !effect.pops)
        return false;
    call->parameter = local_of_argument(&call->step->code, effect.pops - 1);
    return true;
}

/* The mean length of the array that the call passes as `parameter`. Negative if it is unknown. */
/* NOLINTNEXTLINE(misc-no-recursion): at most MOST_LEVELS deep */
static double length_passed(struct estimator *estimator, struct call call, int32_t parameter,
                            int levels)
{
    struct value array = operand_of(estimator, call.caller, call.step, (size_t)parameter);
    double elements = 0, calls = 0;
    if (array.has_length)
        return array.number;
    if (array.origin != ORIGIN_PARAMETER || !levels)
        return -1;
    FOR_EACH (entry, call.caller->entries) {
        struct call outer;
        double length = find_call(estimator, call.caller, entry, &outer)
                            ? length_passed(estimator, outer, array.number, levels - 1)
                            : -1;
        elements += length >= 0 ? length * (double)entry->count : 0;
        calls += length >= 0 ? (double)entry->count : 0;
    }
    return calls > (double)call.caller->info->invocations / 2 ? elements / calls : -1;
}

struct passing {
    struct call call;
    double calls, length;
};

static void count_elements_of(struct estimator *estimator, struct method *callee)
{
    CLEANUP(vector_release) VECTOR(struct passing) known = {0};
    bool differ = false;
    FOR_EACH (entry, callee->entries) {
        struct passing passing = {.calls = (double)entry->count};
        if (!find_call(estimator, callee, entry, &passing.call))
            continue;
        passing.length =
            length_passed(estimator, passing.call, passing.call.parameter, MOST_LEVELS);
        if (passing.length < 0)
            continue;
        /* Even a call without elements does something. */
        passing.length = MAX_OF(passing.length, 1);
        differ |= known.length && COMPARE(known.items[0].length, passing.length);
        estimator->failed |= !VECTOR_PUSH(&known, passing);
    }
    if (!differ || !loops_over(estimator, callee, known.items[0].call.parameter, MOST_LEVELS))
        return;
    FOR_EACH (passing, known)
        count_entry(estimator, passing->call.caller,
                    (struct section_entry){SECTION_PASSED, KEY_ELEMENTS, callee->info->name,
                                           passing->call.step->code.bci, 0},
                    passing->calls * passing->length);
}

void count_passed_elements(struct estimator *estimator)
{
    FOR_EACH (method, estimator->methods) {
        if (slice_find(method->signature, "[])"))
            count_elements_of(estimator, method);
    }
}
