/*
 * C2 inlines only so many levels beneath the method that it compiles. The next call is a real one,
 * and its callee begins a compilation of its own. So executions are followed down the inlined
 * calls, a level at a time, from each method's calls that are not inlined.
 */
#include "family/jvm/cost/estimator.h"

/* A chain of inlined calls is followed through this many compilations. */
enum { MOST_COMPILATIONS = 4 };

/* A rare call is not compiled, and recursion.c has counted the one that closes a cycle. */
static bool is_inlined(const struct inlined_call *call)
{
    return call->calls >= LEAST_COMPILED_CALLS && !call->closes_cycle;
}

/* In doubt, a large callee begins a compilation of its own, as many do in real programs. */
static bool deepens(const struct method *callee, const struct inlined_call *call)
{
    return is_inlined(call) && !c2_may_compile_big(callee->inlined_size);
}

/* Each round adds one more level of callees. `sums` is scratch space, by method. */
static void measure_inlined_sizes(struct estimator *estimator, uint32_t levels, double *sums)
{
    const struct method *first = estimator->methods.items;
    for (uint32_t level = 0; level < levels; level++) {
        FOR_EACH (method, estimator->methods)
            sums[method - first] = method->info->code_size;
        FOR_EACH (method, estimator->methods) {
            for (const struct inlined_call *call = method->inlined_at; call; call = call->next)
                sums[call->caller - first] += is_inlined(call) ? method->inlined_size : 0;
        }
        FOR_EACH (method, estimator->methods)
            method->inlined_size = MIN_OF(sums[method - first], UINT32_MAX);
    }
}

static double all_calls(const struct method *method)
{
    return MAX_OF((double)method->info->invocations, MAX_OF(method->traced_calls, 1));
}

static double share_not_inlined(const struct method *method)
{
    double inlined = 0;
    for (const struct inlined_call *call = method->inlined_at; call; call = call->next)
        inlined += deepens(method, call) ? call->calls : 0;
    return MAX_OF(1 - inlined / all_calls(method), 0);
}

/* `above` has, by method, the share of its calls that run on the level above. */
static double share_on_next_level(struct estimator *estimator, const struct method *method,
                                  const double *above, bool is_too_deep)
{
    double calls = 0;
    for (struct inlined_call *call = method->inlined_at; call; call = call->next) {
        double part = deepens(method, call)
                          ? call->calls * above[call->caller - estimator->methods.items]
                          : 0;
        call->too_deep += is_too_deep && !call->has_any_depth ? part : 0;
        calls += part;
    }
    return calls / all_calls(method);
}

void count_deep_calls(struct estimator *estimator)
{
    size_t count = estimator->methods.length;
    uint32_t levels = c2_levels_in_compilation(&estimator->options);
    double *above = arena_allocate(&estimator->scratch, count, sizeof *above),
           *below = arena_allocate(&estimator->scratch, count, sizeof *below);
    estimator->failed |= !above || !below;
    if (!above || !below)
        return;
    measure_inlined_sizes(estimator, levels, above);
    for (size_t i = 0; i < count; i++)
        above[i] = share_not_inlined(&estimator->methods.items[i]);
    for (uint32_t level = 1; level <= MOST_COMPILATIONS * levels; level++) {
        for (size_t i = 0; i < count; i++)
            below[i] = share_on_next_level(estimator, &estimator->methods.items[i], above,
                                           level % levels == 0);
        memcpy(above, below, count * sizeof *above);
    }
    FOR_EACH (method, estimator->methods) {
        for (const struct inlined_call *call = method->inlined_at; call; call = call->next) {
            if (call->too_deep >= LEAST_COMPILED_CALLS)
                count_cost(estimator, call->caller, call->step->code.bci, KEY_TOO_DEEP,
                           call->too_deep);
        }
    }
}
