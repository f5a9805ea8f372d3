/*
 * C2 inlines a method into itself once (MaxRecursiveInlineLevel), so every second turn of a cycle
 * of inlined calls makes a real call. The cycle's rarest call stands for its turns.
 */
#include "family/jvm/cost/estimator.h"

enum { MOST_LEVELS = 15 /* MaxInlineLevel */ };

/* Equal counts go by the order of the dump, so that just one call of a cycle is the rarest. */
static bool is_commoner(const struct inlined_call *call, const struct inlined_call *than)
{
    return call->calls > than->calls || (call->calls >= than->calls && call->caller > than->caller);
}

/* Whether `callee` leads to `method` through calls that are commoner than `closing`. */
/* NOLINTNEXTLINE(misc-no-recursion): at most MOST_LEVELS deep */
static bool leads_to(const struct method *callee, struct method *method,
                     const struct inlined_call *closing, int levels)
{
    if (method == callee)
        return true;
    if (!levels || method->searched_for == closing)
        return false;
    method->searched_for = closing;
    for (const struct inlined_call *call = method->inlined_at; call; call = call->next) {
        if (is_commoner(call, closing) && leads_to(callee, call->caller, closing, levels - 1))
            return true;
    }
    return false;
}

/* The first turn after each call from outside the cycle is the inlined one. */
static void count_turns(struct estimator *estimator, const struct method *method)
{
    CLEANUP(vector_release) VECTOR(const struct inlined_call *) closing = {0};
    double turns = 0;
    for (struct inlined_call *call = method->inlined_at; call; call = call->next) {
        if (call->calls >= LEAST_COMPILED_CALLS &&
            leads_to(method, call->caller, call, MOST_LEVELS)) {
            call->closes_cycle = true;
            estimator->failed |= !VECTOR_PUSH(&closing, call);
            turns += call->calls;
        }
    }
    double entries = MAX_OF((double)method->info->invocations - turns, 0);
    FOR_EACH (call, closing)
        count_cost(estimator, (*call)->caller, (*call)->step->code.bci, KEY_RECURSIVE,
                   (turns - entries) / 2 * (*call)->calls / turns);
}

void count_recursion(struct estimator *estimator)
{
    FOR_EACH (method, estimator->methods)
        count_turns(estimator, method);
}
