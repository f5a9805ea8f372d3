/*
 * Less work is no gain. An optimisation makes a method call less of what it calls. When a worker
 * dies or an input shrinks, the fall begins at the top instead: in a loop that nobody edited, or in
 * calls from outside the profile.
 */
#include "ledger/steps.h"

const struct ledger_line *caller_on(const struct ledger *ledger, const struct ledger_line *line,
                                    enum side side)
{
    const struct ledger_line *busiest = NULL;
    const struct profiling_info *info = info_on(&line->methods, side);
    uint64_t known = 0, most = 0;
    if (!info)
        return NULL;
    FOR_EACH (caller, sections_tagged(info->sections, SECTION_CALLERS)) {
        const struct ledger_line *from = ledger_line_named(ledger, side, caller->name);
        if (!from || from == line || !from->methods.new_info)
            continue;
        known = saturating_add(known, caller->count);
        busiest = caller->count > most ? from : busiest;
        most = MAX_OF(most, caller->count);
    }
    return known > info->invocations / 2 ? busiest : NULL;
}

/* A baseline may have dropped the caller, so both sides are searched for it. */
static const struct ledger_line *known_caller(const struct ledger *ledger,
                                              const struct ledger_line *line)
{
    const struct ledger_line *caller = caller_on(ledger, line, OLD);
    return caller ? caller : caller_on(ledger, line, NEW);
}

bool drives_the_run(const struct ledger *ledger, const struct ledger_line *line)
{
    for (int step = 0; line && step < MOST_CALLERS_FOLLOWED; step++) {
        if ((line->is_edited && !line->is_unlisted) ||
            calls_in_one_run(ledger, line, OLD) > MOST_DRIVER_ENTRIES)
            return false;
        line = known_caller(ledger, line);
    }
    return true;
}

/* How many times as often OLD did what the amounts count, if that is clearly more; or else 1. */
static double shrinkage(double was, double now)
{
    return now > 0 && now < was * (1 - LEAST_CHANGE_IN_CALLS) ? was / now : 1;
}

static double shrinkage_of_calls(const struct ledger_line *line)
{
    return shrinkage(line->calls[OLD], line->calls[NEW]);
}

/* Whether some edited method runs as often as it did. */
static bool has_steady_edit(const struct ledger *ledger)
{
    FOR_EACH (line, ledger->lines) {
        if (line->is_edited && !line->is_platform && line->calls[OLD] > 0 && line->calls[NEW] > 0 &&
            shrinkage_of_calls(line) <= 1)
            return true;
    }
    return false;
}

/*
 * A callback, such as the comparator of a sort, has no caller in the profile. If it runs less
 * while an edited method runs as often as before, that method may well be the one that passes it,
 * or the hashCode() that spares it.
 */
static bool is_called_from_outside(const struct ledger *ledger, const struct ledger_line *line,
                                   bool edit_is_steady)
{
    const struct profiling_info *info = line->methods.old_info;
    bool (*is_comparison)(const char *) = ledger->priced.name_is_comparison;
    bool is_callback = !main_caller(info) || (is_comparison && is_comparison(info->name));
    return !known_caller(ledger, line) && !(edit_is_steady && is_callback);
}

/* For a line whose calls did not change because of another's. */
static double shrinkage_at_top(const struct ledger *ledger, const struct ledger_line *top,
                               bool edit_is_steady)
{
    if (!top->methods.old_info || !top->methods.new_info)
        return 1;
    double of_calls = shrinkage_of_calls(top),
           of_turns =
               shrinkage((double)profiling_info_work(top->methods.old_info) * ledger->scale[OLD],
                         (double)profiling_info_work(top->methods.new_info) * ledger->scale[NEW]);
    of_calls = of_calls > 1 && is_called_from_outside(ledger, top, edit_is_steady) ? of_calls : 1;
    return of_turns > of_calls && drives_the_run(ledger, top) ? of_turns : of_calls;
}

/* By a caller that NEW still has: a loop that ends very early is too cold to leave a record. */
static bool is_called_less(const struct ledger_line *line)
{
    return line->main_call.caller && line->main_call.side == OLD &&
           line->main_call.caller->methods.new_info;
}

double cost_of_work_not_done(const struct ledger *ledger)
{
    double missing = 0;
    if (ledger->options->per || ledger->is_upgrade) /* releases count calls in different ways */
        return 0;
    bool edit_is_steady = has_steady_edit(ledger);
    FOR_EACH (line, ledger->lines) {
        const struct ledger_line *top = line;
        for (int step = 0; step < MOST_CALLERS_FOLLOWED && is_called_less(top); step++)
            top = top->main_call.caller;
        double factor = shrinkage_at_top(ledger, top, edit_is_steady);
        /* A method that fell further than the workload did has been optimised as well. */
        if (top != line)
            factor = MIN_OF(factor, shrinkage_of_calls(line));
        missing += cost_total(&line->costs[NEW]) * (factor - 1);
    }
    return missing;
}
