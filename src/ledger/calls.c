/* Which call explains each change in a method's calls, and which methods changed together. */
#include "ledger/steps.h"

#include "model/prune.h"

#include <math.h>

static struct ledger_line *cluster_of(struct ledger_line *line)
{
    for (; line->cluster != line; line = line->cluster)
        line->cluster = line->cluster->cluster;
    return line;
}

static void join(struct ledger_line *a, struct ledger_line *b)
{
    cluster_of(a)->cluster = cluster_of(b);
}

struct call {
    struct ledger_line *caller; /* NULL if unknown */
    enum side side;
    int32_t index;
    double calls;
};

typedef VECTOR(struct call) call_vector;

static int compare_calls(const void *a_pointer, const void *b_pointer)
{
    const struct call *a = a_pointer, *b = b_pointer;
    int order = COMPARE(a->caller, b->caller);
    order = order ? order : COMPARE(a->calls, b->calls);
    order = order ? order : COMPARE(a->side, b->side);
    return order ? order : COMPARE(b->index, a->index);
}

/*
 * A baseline leaves out a small wrapper, and records its calls as made by the wrapper's caller. The
 * other side must skip the wrapper too, or the call would seem to have moved.
 */
static struct call pass_over_unlisted(const struct ledger *ledger, struct call call)
{
    for (int passed = 0; passed < PRUNED_MOST_WRAPPERS && call.caller && call.caller->is_unlisted;
         passed++) {
        const struct section_entry *main = main_caller(info_on(&call.caller->methods, call.side));
        call.caller = main ? ledger_line_named(ledger, call.side, main->name) : NULL;
        call.index = main ? main->index : 0;
    }
    call.caller = call.caller && call.caller->is_unlisted ? NULL : call.caller;
    return call;
}

/* A pruned side drops the callers that make few of the calls, so its silence on one says nothing.
 */
static bool may_be_pruned_there(const struct ledger *ledger, const struct ledger_line *line,
                                struct call call)
{
    const struct profiling_info *there = info_on(&line->methods, !call.side);
    if (!there || !profile_is_pruned(&ledger->profiles[!call.side]->header) ||
        call.calls >= 2 * PRUNED_LEAST_CALLER * line->calls[call.side])
        return false;
    section_list callers = sections_tagged(there->sections, SECTION_CALLERS);
    FOR_EACH (caller, callers) {
        if (ledger_line_named(ledger, !call.side, caller->name) == call.caller)
            return false;
    }
    return true;
}

static struct error *list_calls(const struct ledger *ledger, const struct ledger_line *line,
                                call_vector *calls)
{
    calls->length = 0;
    for (enum side side = OLD; side < SIDES; side++) {
        const struct profiling_info *info = info_on(&line->methods, side);
        section_list callers =
            info ? sections_tagged(info->sections, SECTION_CALLERS) : (section_list){0};
        struct call unknown = {NULL, side, 0, line->calls[side]};
        FOR_EACH (entry, callers) {
            struct call call = pass_over_unlisted(
                ledger, (struct call){ledger_line_named(ledger, side, entry->name), side,
                                      entry->index, (double)entry->count * ledger->scale[side]});
            if (!call.caller || may_be_pruned_there(ledger, line, call))
                continue;
            unknown.calls -= call.calls;
            TRY_ALLOCATE(call.caller == line || VECTOR_PUSH(calls, call));
        }
        TRY_ALLOCATE(unknown.calls <= 0 || VECTOR_PUSH(calls, unknown));
    }
    SORT(*calls, compare_calls);
    return NULL;
}

/*
 * A VM keeps no record of a trivial method, such as a getter. When one grows, it seems to be new,
 * but the caller's own count shows that it was called all along.
 */
static bool was_called_all_along(const struct ledger *ledger, const struct ledger_line *line)
{
    const struct ledger_line *caller = line->main_call.caller;
    const struct method_pair *pair = caller ? &caller->methods : NULL;
    if (!pair || line->calls[!line->main_call.side] > 0 || caller->is_edited)
        return false;
    const struct site *was = profiling_info_site_at(pair->old_info, line->main_call.index),
                      *now = profiling_info_site_at(pair->new_info, line->main_call.index);
    const double *scale = ledger->scale;
    /* A pruned side lacks small methods and their calls, which is no sign that they never ran. */
    if ((!was || !now) && profile_is_pruned(&ledger->profiles[!line->main_call.side]->header))
        return !line->is_platform;
    if (!was || !now ||
        !are_within_factor((double)was->count * scale[OLD], (double)now->count * scale[NEW], 1.1))
        return false;
    FOR_EACH (type, now->rows) {
        if (type->name && was->rows.length && !rows_find(was->rows, type->name))
            return false;
    }
    return was->rows.length <= now->rows.length || !now->rows.length;
}

/* Whether both were edited, and one lost cost on the scale of what the other gained. */
static bool traded_code(const struct ledger_line *a, const struct ledger_line *b)
{
    double a_impact = cost_rise(a->costs), b_impact = cost_rise(b->costs);
    return a_impact * b_impact < 0 &&
           -MIN_OF(a_impact, b_impact) >= MAX_OF(a_impact, b_impact) / 10 &&
           MAX_OF(a_impact, b_impact) >= -MIN_OF(a_impact, b_impact) / 100 && a->is_edited &&
           b->is_edited;
}

/*
 * Methods whose number of calls changed under unknown callers all join one cluster, since those
 * callers may be one and the same method.
 */
static void link_to_callers(const struct ledger *ledger, struct ledger_line *line,
                            const call_vector *calls, struct ledger_line **of_unknown_callers)
{
    double least = LEAST_CHANGE_IN_CALLS * MAX_OF(line->calls[OLD], line->calls[NEW]);
    enum side more = line->calls[NEW] >= line->calls[OLD] ? NEW : OLD;
    double most = least;
    for (size_t start = 0, end = 0; start < calls->length; start = end) {
        struct ledger_line *caller = calls->items[start].caller;
        double sums[SIDES] = {0};
        int32_t busiest = 0;
        for (; end < calls->length && calls->items[end].caller == caller; end++) {
            sums[calls->items[end].side] += calls->items[end].calls;
            busiest = calls->items[end].side == more ? calls->items[end].index : busiest;
        }
        bool has_changed = fabs(sums[NEW] - sums[OLD]) > least;
        if (has_changed && !caller && !*of_unknown_callers)
            *of_unknown_callers = line;
        if (has_changed || (caller && traded_code(line, caller)))
            join(line, caller ? caller : *of_unknown_callers);
        double claim = sums[more] - sums[!more];
        if (line->is_platform) /* if its calls did not change, their input did */
            claim = claim > least ? least + claim + line->calls[more] : least + sums[more];
        if (claim <= most)
            continue;
        most = claim;
        line->main_call = (struct main_call){caller, {sums[OLD], sums[NEW]}, more, busiest};
    }
    if (was_called_all_along(ledger, line))
        line->main_call.caller = NULL;
}

/* Version 1 did not divide a library's cost by what is passed to it, so cost seems to move. */
static void join_passers(struct ledger *ledger)
{
    struct ledger_line *first = NULL;
    FOR_EACH (line, ledger->lines) {
        bool passes = false;
        for (enum side side = OLD; side < SIDES; side++) {
            const struct profiling_info *info = info_on(&line->methods, side);
            passes |= info && sections_tagged(info->sections, SECTION_PASSED).length;
        }
        first = first || !passes ? first : line;
        if (passes)
            join(line, first);
    }
}

struct error *link_calls(struct ledger *ledger)
{
    CLEANUP(vector_release) call_vector calls = {0};
    struct ledger_line *of_unknown_callers = NULL;
    FOR_EACH (line, ledger->lines) {
        if (line->is_unlisted)
            continue;
        TRY(list_calls(ledger, line, &calls));
        link_to_callers(ledger, line, &calls, &of_unknown_callers);
    }
    if (ledger->is_recounted)
        join_passers(ledger);
    FOR_EACH (line, ledger->lines) {
        line->cluster = cluster_of(line);
        line->cluster->net_has_edit |= line->is_edited && !line->is_platform;
        cost_add(&line->cluster->net, &line->costs[NEW], 1);
        cost_add(&line->cluster->net, &line->costs[OLD], -1);
    }
    return NULL;
}

/*
 * Whether the change in the line's own calls explains at least half of the change in `amounts`.
 * What changes in the platform's code is always its caller's doing.
 */
static bool follows_calls(const struct ledger_line *line, const double amounts[SIDES])
{
    if (line->is_platform || !are_within_factor(line->calls[OLD], line->calls[NEW], 10))
        return true;
    if (line->calls[OLD] <= 0)
        return false;
    double by_calls = amounts[OLD] * (line->calls[NEW] / line->calls[OLD] - 1),
           change = amounts[NEW] - amounts[OLD];
    return by_calls * change > 0 && fabs(by_calls) >= fabs(change) / 2;
}

const struct ledger_line *first_called_differently(const struct ledger_line *line)
{
    double costs[SIDES] = {cost_total(&line->costs[OLD]), cost_total(&line->costs[NEW])};
    if (!line->main_call.caller || !follows_calls(line, costs))
        return NULL;
    for (int step = 0; step < MOST_CALLERS_FOLLOWED; step++) {
        const struct ledger_line *caller = line->main_call.caller;
        if (!caller->main_call.caller || !follows_calls(caller, line->main_call.calls))
            break;
        line = caller;
    }
    return line;
}
