/*
 * What a throw and its handler cost. C2 turns a throw into a jump if the handler is in the same
 * compiled method. A dump has no exception tables, but a handler follows the code that it guards.
 * So a throw is taken to reach the handlers after it, as far as their entries go.
 */
#include "family/jvm/cost/estimator.h"

enum {
    LEAST_HOT_THROWS = 100,
    MOST_INLINE_LEVELS = 9, /* MaxInlineLevel, before JDK 14 raised it */
    MOST_PATHS = 50,        /* a caller with less than one in this many throws is not followed */
};

/* Some of one throw's executions, on their way up through the callers. */
struct flight {
    struct method *method;
    int32_t bci;
    double count;
};

/* A handler such as "return -1" has no count, and may have run as often as its method did. */
double handler_room(const struct method *method, const struct step *step)
{
    if (!step->is_handler)
        return 0;
    double entries =
        step->is_uncounted ? (double)profiling_info_work(method->info) : step->executions;
    return MAX_OF(entries - step->local_throws, 0);
}

/* Returns how many a handler took. */
static double catch_within(struct flight flight)
{
    double left = flight.count;
    FOR_EACH (step, flight.method->steps) {
        if (step->code.bci <= flight.bci)
            continue;
        double caught = MIN_OF(left, handler_room(flight.method, step));
        step->local_throws += caught;
        left -= caught;
    }
    return flight.count - left;
}

/* NOLINTNEXTLINE(misc-no-recursion): at most MOST_INLINE_LEVELS deep */
static double count_jumps(const struct estimator *estimator, struct flight flight, double least,
                          int level)
{
    if (flight.method->is_interpreted)
        return 0;
    double jumps = catch_within(flight), left = flight.count - jumps,
           calls = MAX_OF((double)flight.method->info->invocations, flight.method->traced_calls);
    if (left < least || level == MOST_INLINE_LEVELS)
        return jumps;
    section_list callers = sections_tagged(entries_so_far(flight.method), SECTION_CALLERS);
    FOR_EACH (call, callers) {
        struct flight next = {caller_of(estimator, call), call->index,
                              left * (double)call->count / MAX_OF(calls, 1)};
        if (next.count >= least && next.method && next.method != flight.method &&
            inlines_at(estimator, next.method, next.bci))
            jumps += count_jumps(estimator, next, least, level + 1);
    }
    return MIN_OF(jumps, flight.count);
}

void find_local_throws(const struct estimator *estimator)
{
    FOR_EACH (method, estimator->methods) {
        FOR_EACH (step, method->steps) {
            struct flight all = {method, step->code.bci, step->executions};
            if (step->kind == STEP_THROW && !step->is_handler && all.count >= LEAST_HOT_THROWS)
                step->local_throws = count_jumps(estimator, all, all.count / MOST_PATHS, 0);
        }
    }
}

void count_throws(struct estimator *estimator)
{
    FOR_EACH (method, estimator->methods) {
        FOR_EACH (step, method->steps) {
            double unwound = step->executions - step->local_throws;
            if (step->is_handler)
                count_cost(estimator, method, step->code.bci, KEY_CATCH, unwound);
            if (step->kind == STEP_THROW)
                count_cost(estimator, method, step->code.bci, KEY_THROW, unwound);
        }
    }
}
