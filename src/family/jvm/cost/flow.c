#include "family/jvm/cost/flow.h"

#include "family/jvm/family.h"

static enum step_kind kind_of(const struct bytecode *code)
{
    static const enum step_kind by_group[] = {
        [GROUP_OTHER] = STEP_WORK,    [GROUP_CONSTANT] = STEP_FREE,
        [GROUP_LOAD] = STEP_FREE,     [GROUP_STORE] = STEP_FREE,
        [GROUP_SHUFFLE] = STEP_FREE,  [GROUP_IF] = STEP_IF,
        [GROUP_GOTO] = STEP_GOTO,     [GROUP_SWITCH] = STEP_SWITCH,
        [GROUP_RETURN] = STEP_RETURN, [GROUP_CALL] = STEP_CALL,
        [GROUP_CHECK] = STEP_CHECK,   [GROUP_NEW_ARRAY] = STEP_NEW_ARRAY};
    switch (code->opcode) {
    case OPCODE_ATHROW:
        return STEP_THROW;
    case OPCODE_NEW:
        return STEP_NEW;
    case OPCODE_GETFIELD:
    case OPCODE_GETSTATIC:
    case OPCODE_ARRAYLENGTH:
        return STEP_FREE;
    default:
        return by_group[traits_of(code)->group];
    }
}

static bool is_jump(const struct step *step)
{
    return step->kind == STEP_IF || step->kind == STEP_GOTO || step->kind == STEP_SWITCH;
}

static bool falls_through(const struct step *step)
{
    return step->kind < STEP_GOTO || step->kind > STEP_THROW;
}

static double count_at(const struct step *step)
{
    return step->site ? (double)step->site->count : 0;
}

struct step *step_at(step_list steps, int32_t bci)
{
    size_t low = 0, high = steps.length;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (steps.items[middle].code.bci < bci)
            low = middle + 1;
        else
            high = middle;
    }
    return low < steps.length ? &steps.items[low] : NULL;
}

/* Adds a jump to the bci. Gives `count` if it goes back, as loops do. */
static double add_jump(step_list steps, const struct step *from, int32_t bci, uint64_t count)
{
    struct step *target = bci >= 0 ? step_at(steps, bci) : NULL;
    if (!target)
        return 0;
    if (!target->is_jump_target)
        target->first_source = from->code.bci;
    target->jumps_in += (double)count;
    target->is_jump_target = true;
    return bci <= from->code.bci ? (double)count : 0;
}

static double add_jumps(step_list steps, const struct step *from)
{
    if (from->kind != STEP_SWITCH)
        return add_jump(steps, from, from->code.target, from->site ? from->site->taken : 0);
    row_list arms =
        from->site && from->site->kind == SITE_SWITCH ? from->site->rows : (row_list){0};
    double turns = add_jump(steps, from, from->code.target,
                            arms.length ? arms.items[arms.length - 1].count : 0);
    for (size_t arm = 0; arm < from->code.cases.length; arm++)
        turns += add_jump(steps, from, from->code.cases.items[arm].target,
                          arm < arms.length ? arms.items[arm].count : 0);
    return turns;
}

/*
 * How often control arrived at `first` other than by a jump, going by the next branch, or else by
 * the calls on the way. Negative if nothing there has a count.
 */
static double count_arrivals(step_list steps, const struct step *first, bool trusts_calls)
{
    double jumps_in = 0, by_calls = -1;
    for (const struct step *step = first; steps.length && step < steps.items + steps.length;
         step++) {
        jumps_in += step->jumps_in;
        if (is_jump(step))
            return MAX_OF(count_at(step) - jumps_in, MAX_OF(by_calls, 0));
        if (trusts_calls && step->site && step->site->known & SITE_HAS_COUNT)
            by_calls = MAX_OF(by_calls, MAX_OF(count_at(step) - jumps_in, 0));
        if (step->kind == STEP_THROW && trusts_calls) /* a finally, which passes the exception on */
            return MAX_OF(by_calls, 0);
        if (!falls_through(step))
            break;
    }
    return by_calls;
}

static void attach_sites(const struct profiling_info *info, step_list steps)
{
    size_t next = 0;
    FOR_EACH (step, steps) {
        step->kind = kind_of(&step->code);
        while (next < info->sites.length && info->sites.items[next].index < step->code.bci)
            next++;
        if (next < info->sites.length && info->sites.items[next].index == step->code.bci)
            step->site = &info->sites.items[next];
    }
}

bool flow_count(const struct profiling_info *info, step_list steps)
{
    double turns = 0, all = (double)profiling_info_work(info);
    attach_sites(info, steps);
    FOR_EACH (step, steps)
        turns += is_jump(step) ? add_jumps(steps, step) : 0;
    /* A call that throws never reaches the first branch, so its own count is heeded too. */
    double running = count_arrivals(steps, steps.items, false) < 0
                         ? (double)info->invocations
                         : count_arrivals(steps, steps.items, true);
    if (running + turns <= 0)
        return false;
    double scale = info->wrapped ? 1 : MAX_OF(all / (running + turns), 1);
    FOR_EACH (step, steps) {
        /* Only an exception leads to code that neither a jump nor the step before it reaches. */
        step->is_handler = step > steps.items && !falls_through(step - 1) && !step->is_jump_target;
        if (step->is_handler) {
            running = count_arrivals(steps, step, true);
            step->is_uncounted = running < 0;
            running = MAX_OF(running, 0);
        }
        running = is_jump(step) ? count_at(step) : running + step->jumps_in;
        step->executions = running * scale;
        if (step->kind == STEP_IF && step->site)
            running -= MIN_OF(running, (double)step->site->taken);
        running = falls_through(step) ? running : 0;
    }
    return true;
}
