/*
 * Exceptions that the VM throws itself, such as on a null. No athrow counts them, but their
 * constructors run without a caller. They are charged to the handlers that are likely to catch
 * them.
 */
#include "family/jvm/cost/estimator.h"

#include "family/jvm/thrown.h"

static double count_thrown_by_vm(const struct estimator *estimator)
{
    double thrown = 0;
    FOR_EACH (method, estimator->methods) {
        if (constructs_vm_exception(method->info->name))
            thrown += MAX_OF((double)method->info->invocations - method->traced_calls, 0);
    }
    return thrown;
}

/* A handler such as "return -1" has no count, and may have run as often as its method did. */
static double entries_at_most(const struct method *method, const struct step *step, bool uncounted)
{
    if (!step->is_handler || step->is_uncounted != uncounted)
        return 0;
    return uncounted ? (double)profiling_info_work(method->info) : step->executions;
}

/* Returns how many are left. */
static double share_out(struct estimator *estimator, double thrown, bool uncounted)
{
    double room = 0;
    FOR_EACH (method, estimator->methods) {
        FOR_EACH (step, method->steps)
            room += entries_at_most(method, step, uncounted);
    }
    double share = thrown / MAX_OF(room, thrown);
    FOR_EACH (method, estimator->methods) {
        FOR_EACH (step, method->steps)
            count_cost(estimator, method, step->code.bci, KEY_IMPLICIT,
                       share * entries_at_most(method, step, uncounted));
    }
    return thrown - share * room;
}

void count_implicit_exceptions(struct estimator *estimator)
{
    double thrown = count_thrown_by_vm(estimator);
    if (thrown >= 1)
        thrown = share_out(estimator, thrown, false);
    if (thrown >= 1)
        share_out(estimator, thrown, true);
}
