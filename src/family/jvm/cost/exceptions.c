/*
 * Exceptions that the VM throws itself, such as on a null. No athrow counts them, but their
 * constructors run without a caller. They are charged to the handlers that are likely to catch
 * them. C2 throws a ready-made one where they are hot, so their construction is taken out.
 */
#include "family/jvm/cost/estimator.h"

#include "family/jvm/thrown.h"

/* The longest chain of calls from such a constructor, up its superclasses, to the stack trace. */
enum { CONSTRUCTION_DEPTH = 8 };

static double made_by_vm(const struct method *method)
{
    return constructs_vm_exception(method->info->name)
               ? MAX_OF((double)method->info->invocations - method->traced_calls, 0)
               : 0;
}

static double room_at(const struct method *method, const struct step *step, bool uncounted)
{
    return step->is_uncounted == uncounted ? handler_room(method, step) : 0;
}

/* Returns how many are left. */
static double share_out(struct estimator *estimator, double thrown, bool uncounted)
{
    double room = 0;
    FOR_EACH (method, estimator->methods) {
        FOR_EACH (step, method->steps)
            room += room_at(method, step, uncounted);
    }
    double share = thrown / MAX_OF(room, thrown);
    FOR_EACH (method, estimator->methods) {
        FOR_EACH (step, method->steps) {
            double caught = share * room_at(method, step, uncounted);
            count_cost(estimator, method, step->code.bci, KEY_IMPLICIT, caught);
            if (!estimator->options.omits_traces)
                count_cost(estimator, method, step->code.bci, KEY_TRACE, caught);
        }
    }
    return thrown - share * room;
}

/* The part of the entry's calls that only served to construct one. */
static double omitted_part(const struct estimator *estimator, const struct section_entry *entry)
{
    const struct method *caller = caller_of(estimator, entry);
    return caller ? caller->omitted_part : 0;
}

static void find_omitted_parts(struct estimator *estimator, double share)
{
    for (int depth = 0; depth < CONSTRUCTION_DEPTH; depth++) {
        FOR_EACH (method, estimator->methods) {
            double calls = share * made_by_vm(method);
            FOR_EACH (entry, method->entries)
                calls += (double)entry->count * omitted_part(estimator, entry);
            method->omitted_part = calls / MAX_OF((double)method->info->invocations, calls + 1e-9);
        }
    }
}

/* Takes `share` of the VM's constructions out of every method that they reach. */
static void omit_constructions(struct estimator *estimator, double share)
{
    find_omitted_parts(estimator, share);
    FOR_EACH (method, estimator->methods) {
        size_t kept = 0;
        if (method->omitted_part <= 0)
            continue;
        FOR_EACH (entry, method->entries) {
            double part = strcmp(entry->tag, SECTION_COST) ? omitted_part(estimator, entry)
                                                           : method->omitted_part;
            entry->count = round_count((double)entry->count * (1 - part));
            if (entry->count)
                method->entries.items[kept++] = *entry;
        }
        method->entries.length = kept;
        count_entry(estimator, method,
                    (struct section_entry){SECTION_CALLERS, KEY_OMITTED, NULL, WHOLE, 0},
                    method->omitted_part * (double)method->info->invocations);
    }
}

void count_implicit_exceptions(struct estimator *estimator)
{
    double thrown = 0;
    FOR_EACH (method, estimator->methods)
        thrown += made_by_vm(method);
    if (thrown < 1)
        return;
    double left = share_out(estimator, thrown, false);
    if (left >= 1)
        left = share_out(estimator, left, true);
    /* A stack trace that is made, and that no handler pays for, stays where it was counted. */
    omit_constructions(estimator, estimator->options.omits_traces ? 1 : 1 - left / thrown);
}
