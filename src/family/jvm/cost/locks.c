/* Monitors, atomic updates and volatile stores: what makes a core wait for its memory. */
#include "family/jvm/cost/estimator.h"

#include "base/escape.h"
#include "family/jvm/name.h"

#define UNSAFE "jdk.internal.misc.Unsafe"

/* These only pass an access on, so it counts where they are called. */
static bool implements_access(const struct method *method)
{
    static const char *const prefixes[] = {UNSAFE ".", "jdk.internal.misc.ScopedMemoryAccess.",
                                           "java.lang.invoke.VarHandle", NULL};
    return slice_starts_with_any(slice_of(method->info->name), prefixes);
}

/* Reads, and stores that only release, need no fence on x86, and a light one elsewhere. */
static const char *key_of_access(struct slice name)
{
    static const char *const atomic[] = {"compareAnd", "weakCompareAnd", "getAnd", NULL};
    if (slice_starts_with_any(name, atomic))
        return KEY_ATOMIC;
    bool stores = slice_starts_with(name, "put") || slice_starts_with(name, "set");
    return (stores && take_suffix(&name, "Volatile")) || slice_equals(name, "fullFence")
               ? KEY_VOLATILE
               : NULL;
}

static const char *key_of_step(struct estimator *estimator, const struct method *method,
                               const struct step *step)
{
    enum opcode opcode = step->code.opcode;
    struct slice holder = step->code.holder, member = step->code.member;
    bool stores = opcode == OPCODE_PUTFIELD || opcode == OPCODE_PUTSTATIC;
    if (!stores && step->kind != STEP_CALL)
        return opcode == OPCODE_MONITORENTER ? KEY_MONITOR : NULL;
    if (!stores) {
        bool is_access = slice_equals(holder, "jdk/internal/misc/Unsafe") ||
                         slice_equals(holder, "java/lang/invoke/VarHandle");
        return is_access && !implements_access(method) ? key_of_access(member) : NULL;
    }
    spell_class(estimator, &step->code);
    estimator->text.length = 0;
    put_unescaped(&estimator->text, member);
    return hierarchy_is_volatile(estimator->hierarchy,
                                 slice_of(buffer_string(&estimator->signature)),
                                 slice_of(buffer_string(&estimator->text))) == TRI_TRUE
               ? KEY_VOLATILE
               : NULL;
}

void count_locks(struct estimator *estimator, struct method *method)
{
    const struct declared_method *declared = declaration_of(estimator, method);
    if (declared && declared->is_synchronized)
        count_cost(estimator, method, WHOLE, KEY_MONITOR, (double)method->info->invocations);
    FOR_EACH (step, method->steps) {
        const char *key = step->executions >= 1 ? key_of_step(estimator, method, step) : NULL;
        if (key)
            count_cost(estimator, method, step->code.bci, key, step->executions);
    }
}

void count_locks_of_callee(struct estimator *estimator, struct method *caller,
                           const struct step *call, const struct declared_method *callee,
                           double calls)
{
    struct jvm_method_name name;
    if (callee->is_synchronized)
        count_cost(estimator, caller, call->code.bci, KEY_MONITOR, calls);
    if (callee->set_field && jvm_name_split(callee->name, &name) &&
        hierarchy_is_volatile(estimator->hierarchy, name.holder, slice_of(callee->set_field)) ==
            TRI_TRUE)
        count_cost(estimator, caller, call->code.bci, KEY_VOLATILE, calls);
}
