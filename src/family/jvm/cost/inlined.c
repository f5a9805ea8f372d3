/* What C2 knows of a call's receiver once the method that makes it is inlined into its callers. */
#include "family/jvm/cost/estimator.h"

#include "base/escape.h"

/* How many callers up a receiver is followed, and the least share of the calls worth following. */
enum { MOST_LEVELS = 3 };
static const double LEAST_SHARE = 1e-4;

/* Counts are scaled, so the calls that a method's callers made never quite add up to its own. */
static const double NEARLY_ALL = 0.98;

struct value operand_of(struct estimator *estimator, struct method *method, const struct step *step,
                        size_t place)
{
    if (!method->operands) {
        const struct declared_method *declared = declaration_of(estimator, method);
        method->operands =
            values_trace(&estimator->scratch, method->info->name,
                         declared ? tristate_of(declared->is_static) : TRI_UNKNOWN, method->steps);
        estimator->failed |= !method->operands;
    }
    if (!method->operands)
        return (struct value){0};
    value_list operands = method->operands[step - method->steps.items];
    return place < operands.length ? operands.items[place] : (struct value){0};
}

static bool binds_call(struct estimator *estimator, struct value receiver,
                       const struct mixed_call *mixed)
{
    if (receiver.origin == ORIGIN_EXACT)
        return true;
    if (slice_is_empty(receiver.type))
        return false;
    estimator->text.length = estimator->signature.length = 0;
    put_bytecode_class(&estimator->text, receiver.type);
    put_unescaped(&estimator->signature, slice_of(buffer_string(&estimator->text)));
    const char *type = buffer_string(&estimator->signature);
    if (hierarchy_is_interface(estimator->hierarchy, slice_of(type)) != TRI_UNKNOWN)
        return hierarchy_unique_target(estimator->hierarchy, slice_of(type),
                                       slice_of(mixed->signature));
    /* Without its class file, a class that was a receiver here is taken to have no overrides. */
    return strcmp(type, "java.lang.Object") != 0 && rows_find(mixed->step->site->rows, type);
}

/* Of `share`, the part in which callers of the method know the target for that parameter. */
/* NOLINTNEXTLINE(misc-no-recursion): at most MOST_LEVELS deep */
static double known_share(struct estimator *estimator, const struct method *method,
                          int32_t parameter, const struct mixed_call *mixed, double share,
                          int levels)
{
    double invocations = (double)method->info->invocations, known = 0,
           all = method->traced_calls >= NEARLY_ALL * invocations ? method->traced_calls
                                                                  : invocations;
    for (const struct inlined_call *call = method->inlined_at; call; call = call->next) {
        double part = share * c2_calls_once_inlined(method->info, call->calls) / MAX_OF(all, 1);
        if (part < LEAST_SHARE)
            continue;
        struct value argument = operand_of(estimator, call->caller, call->step, (size_t)parameter);
        if ((!parameter && call->is_guarded) || binds_call(estimator, argument, mixed))
            known += part;
        else if (argument.origin == ORIGIN_PARAMETER && levels > 1)
            known += known_share(estimator, call->caller, argument.number, mixed, part, levels - 1);
    }
    return known;
}

double share_bound_by_callers(struct estimator *estimator, const struct mixed_call *call)
{
    if (!call->caller->inlined_at)
        return 0;
    struct value receiver = operand_of(estimator, call->caller, call->step, 0);
    if (receiver.origin != ORIGIN_PARAMETER)
        return 0;
    double share = known_share(estimator, call->caller, receiver.number, call, 1, MOST_LEVELS);
    return MIN_OF(share, 1);
}
