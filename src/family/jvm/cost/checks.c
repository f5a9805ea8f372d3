/*
 * Type checks that take the slow path. A check against a class is one comparison, whatever types
 * reach it. One against an interface asks a cache in the object's class, which remembers only the
 * last interface that the class passed.
 */
#include "family/jvm/cost/estimator.h"

#include "family/jvm/family.h"

void count_check(struct estimator *estimator, struct method *method, const struct step *step)
{
    const struct site *site = step->site;
    if (!site || site->kind != SITE_TYPE || method->is_interpreted ||
        !c2_check_uses_cache(&estimator->options, site))
        return;
    struct slice target = slice_of(site->op), opcode;
    if (!take_until(&target, " ", &opcode) ||
        hierarchy_is_secondary_super(estimator->hierarchy, target) != TRI_TRUE)
        return;
    /* The counts leave out nulls, so they are scaled only if no null was seen. */
    double profiled = (double)site->count + (double)site->failed,
           each = tristate_is_true(site->null_seen) ? 1 : step->executions / MAX_OF(profiled, 1),
           failures = (double)site->failed;
    FOR_EACH (type, site->rows) {
        struct interface_check check = {type->name, target.start, method, step,
                                        each * (double)type->count};
        if (hierarchy_is_subtype(estimator->hierarchy, slice_of(type->name), target) == TRI_FALSE)
            failures += site->failed ? 0 : (double)type->count;
        else
            estimator->failed |= !VECTOR_PUSH(&estimator->checks, check);
    }
    /* A failure is never cached. */
    count_cost(estimator, method, step->code.bci, KEY_SCAN, each * failures);
}

static int compare_checks(const void *a_pointer, const void *b_pointer)
{
    const struct interface_check *a = a_pointer, *b = b_pointer;
    int order = strcmp(a->type, b->type);
    order = order ? order : strcmp(a->interface, b->interface);
    return order ? order : COMPARE(a->step, b->step);
}

/* The order of the checks is not recorded, so each is taken to follow a random other one. */
static void count_misses_of_class(struct estimator *estimator, const struct interface_check *first,
                                  const struct interface_check *end)
{
    double all = 0;
    for (const struct interface_check *check = first; check < end; check++)
        all += check->executions;
    while (first < end && all > 0) {
        const struct interface_check *next = first;
        double same = 0;
        for (; next < end && !strcmp(next->interface, first->interface); next++)
            same += next->executions;
        for (; first < next; first++)
            count_cost(estimator, first->method, first->step->code.bci, KEY_SCAN,
                       first->executions * (1 - same / all));
    }
}

void count_cache_misses(struct estimator *estimator)
{
    const struct interface_check *checks = estimator->checks.items;
    SORT(estimator->checks, compare_checks);
    for (size_t start = 0, end = 0; start < estimator->checks.length; start = end) {
        while (end < estimator->checks.length && !strcmp(checks[end].type, checks[start].type))
            end++;
        count_misses_of_class(estimator, checks + start, checks + end);
    }
}
