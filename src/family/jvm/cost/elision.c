/*
 * The plainest of the locks that C2 removes: those on an object that stays within the method that
 * makes it and what that inlines, such as a local StringBuffer. This asks less than escape.c, since
 * the object itself may still be needed. In doubt, a lock stays.
 */
#include "family/jvm/cost/estimator.h"

#include "family/jvm/cost/operands.h"

enum {
    MOST_DEPTH = 48,    /* of copies, locals and calls, one within another */
    MOST_STEPS = 20000, /* that are looked at for one allocation */
};

struct lock {
    const struct method *method;
    int32_t bci;
    double count;
};

/* For the objects of one `new`. */
struct search {
    struct estimator *estimator;
    VECTOR(struct lock) locks;
    long steps_left;
};

/* Where a reference to the object is. */
struct trail {
    struct search *search;
    const struct method *method;
    double share; /* of the method's calls, those that have this object */
    int depth;
    const struct trail *caller; /* NULL in the method that makes it */
    const struct step *call;    /* in that caller */
};

static bool stays_as_operand(struct trail trail, const struct step *step, uint32_t above);

static bool may_look_at(struct trail trail, size_t steps)
{
    trail.search->steps_left -= (long)MIN_OF(steps, MOST_STEPS);
    return trail.search->steps_left > 0 && trail.depth < MOST_DEPTH;
}

static bool note_lock(struct trail trail, const struct method *method, int32_t bci,
                      const struct step *step)
{
    struct lock lock = {method, bci, trail.share * step->executions};
    trail.search->estimator->failed |= !VECTOR_PUSH(&trail.search->locks, lock);
    return true;
}

/* `store` must be the only one that runs, or NULL for a parameter. C2 leaves out what never ran. */
/* NOLINTNEXTLINE(misc-no-recursion): at most MOST_DEPTH deep */
static bool stays_in_local(struct trail trail, int32_t local, const struct step *store)
{
    if (local < 0 || !may_look_at(trail, trail.method->steps.length))
        return false;
    bool is_set = !store;
    FOR_EACH (step, trail.method->steps) {
        if (step->executions <= 0)
            continue;
        if (step != store && local_named_by(&step->code, OPCODE_ASTORE) == local)
            return false;
        if (store && step->is_jump_target && step->first_source < store->code.bci)
            is_set = false;
        is_set |= step == store;
        if (local_named_by(&step->code, OPCODE_ALOAD) == local &&
            !(is_set && stays_as_operand(trail, step + 1, 0)))
            return false;
    }
    return true;
}

/* NOLINTNEXTLINE(misc-no-recursion): at most MOST_DEPTH deep */
static bool stays_as_argument(struct trail trail, const struct step *call, uint32_t position)
{
    struct estimator *estimator = trail.search->estimator;
    const struct method *callee = call->callee;
    if (is_object_constructor(call))
        return true;
    if (!callee || !callee->steps.length || callee->steps.items[0].executions <= 0)
        return position == 0 && calls_getter(estimator, call) &&
               note_lock(trail, trail.method, call->code.bci, call);
    if (callee == trail.method || !inlines_at(estimator, trail.method, call->code.bci))
        return false;
    if (position == 0 && count_receivers(&call->code))
        note_lock(trail, callee, WHOLE, call);
    double share = trail.share * call->executions / (double)MAX_OF(callee->info->invocations, 1);
    struct trail inner = {trail.search, callee, share, trail.depth, &trail, call};
    return stays_in_local(inner, local_of_argument(&call->code, position), NULL);
}

/* A builder's methods return their receiver, which must be their only result. */
/* NOLINTNEXTLINE(misc-no-recursion): at most MOST_DEPTH deep */
static bool stays_as_result(struct trail trail)
{
    size_t returns = 0;
    FOR_EACH (step, trail.method->steps)
        returns += step->kind == STEP_RETURN && step->executions > 0;
    if (!trail.caller || returns > 1)
        return false;
    struct trail outer = *trail.caller;
    outer.depth = trail.depth;
    return stays_as_operand(outer, trail.call + 1, 0);
}

/* The step takes the reference as its operand number `position`. */
/* NOLINTNEXTLINE(misc-no-recursion): at most MOST_DEPTH deep */
static bool stays_in_use(struct trail trail, const struct step *step, uint32_t position)
{
    enum opcode opcode = step->code.opcode;
    if (opcode == OPCODE_GETFIELD || opcode == OPCODE_PUTFIELD)
        return position == 0;
    if (opcode == OPCODE_POP || opcode == OPCODE_MONITOREXIT)
        return true;
    if (opcode == OPCODE_MONITORENTER)
        return note_lock(trail, trail.method, step->code.bci, step);
    if (opcode == OPCODE_DUP)
        return stays_as_operand(trail, step + 1, 0) && stays_as_operand(trail, step + 1, 1);
    if (step->kind == STEP_CALL)
        return stays_as_argument(trail, step, position);
    if (step->kind == STEP_RETURN)
        return stays_as_result(trail);
    return stays_in_local(trail, local_named_by(&step->code, OPCODE_ASTORE), step);
}

/* Before `step`, the reference is on the stack, under `above` other values. */
/* NOLINTNEXTLINE(misc-no-recursion): at most MOST_DEPTH deep */
static bool stays_as_operand(struct trail trail, const struct step *step, uint32_t above)
{
    struct stack_effect effect;
    const struct step *use = skip_to_use(trail.method->steps, step, &above);
    trail.depth++;
    if (!use || !may_look_at(trail, (size_t)(use - step) + 1))
        return false;
    /* In cells[count++], this slips a copy of the count beneath the object that holds it. */
    if (use->code.opcode == OPCODE_DUP_X1)
        return above && stays_as_operand(trail, use + 1, above == 1 ? 1 : above + 1);
    return stack_effect_of(&use->code, &effect) &&
           stays_in_use(trail, use, effect.pops - above - 1);
}

/* A place that takes no lock has no entry. */
static void remove_lock(const struct lock *lock)
{
    section_list costs = sections_at(entries_so_far(lock->method), SECTION_COST, lock->bci);
    FOR_EACH (entry, costs) {
        if (!strcmp(entry->key, KEY_MONITOR))
            entry->count -= MIN_OF(round_count(lock->count), entry->count);
    }
}

static void search_from(struct estimator *estimator, const struct method *method,
                        const struct step *allocation)
{
    struct search search = {estimator, .steps_left = MOST_STEPS};
    if (stays_as_operand((struct trail){&search, method, .share = 1}, allocation + 1, 0)) {
        FOR_EACH (lock, search.locks)
            remove_lock(lock);
    }
    vector_release(&search.locks);
}

void remove_local_locks(struct estimator *estimator)
{
    if (!estimator->options.analyses_escapes || !estimator->options.removes_locks)
        return;
    FOR_EACH (method, estimator->methods) {
        FOR_EACH (step, method->steps) {
            if (step->kind == STEP_NEW && step->executions >= LEAST_COMPILED_CALLS &&
                !method->is_interpreted)
                search_from(estimator, method, step);
        }
    }
}
