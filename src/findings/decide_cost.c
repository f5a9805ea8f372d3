#include "findings/decide_cost.h"

#include "findings/measure.h"
#include "findings/weigh.h"
#include "model/describe.h"
#include "model/tracers.h"

#include <math.h>

void measure_site_cost(struct comparison *comparison)
{
    struct cost_subject *cost = &comparison->cost;
    enum side shown = comparison->infos[NEW] ? NEW : OLD;
    *cost = (struct cost_subject){
        ledger_line_of(comparison->ledger, shown, comparison->infos[shown]), .part = COST_DISPATCH};
    for (enum side side = OLD; side < SIDES; side++) {
        const struct site *site = comparison->sites[side];
        if (site && comparison->infos[side])
            cost->sides[side] = ledger_price(comparison->ledger, side,
                                             sections_at(comparison->infos[side]->sections,
                                                         SECTION_COST, site->index))
                                    .parts[COST_DISPATCH];
    }
    if (cost->line->follows_vm)
        cost->sides[OLD] = cost->sides[NEW];
}

static struct cost_subject measure_part(const struct comparison *comparison,
                                        const struct ledger_line *line, enum cost_part part)
{
    struct cost_subject cost = {line, .part = part, .is_whole_method = true};
    for (enum side side = OLD; side < SIDES; side++) {
        const struct profiling_info *info = info_on(&line->methods, side);
        cost.sides[side] = part != COST_DISPATCH ? line->costs[side].parts[part]
                           : info                ? ledger_price(comparison->ledger, side,
                                                                sections_tagged(info->sections, SECTION_OUTSIDE))
                                        .parts[part]
                                  : 0;
    }
    if (part == COST_DISPATCH && comparison->ledger->is_upgrade &&
        (line->follows_vm || !line->is_edited))
        cost.sides[OLD] = cost.sides[NEW];
    return cost;
}

static struct error *judge_cost(struct comparison *comparison, struct cost_subject cost,
                                subject_judge *judge)
{
    if (fabs(cost.sides[NEW] - cost.sides[OLD]) < LEAST_IMPACT)
        return NULL;
    struct subject subject = subject_of_methods(&cost.line->methods);
    comparison->cost = cost;
    return judge(comparison, &subject);
}

struct error *for_each_cost_subject(struct comparison *comparison, subject_judge *judge)
{
    const struct ledger_line *lines = comparison->ledger->lines.items;
    size_t count = comparison->ledger->lines.length;
    CLEANUP(memory_release) struct cost_subject *callers = memory_allocate(count, sizeof *callers);
    CLEANUP(memory_release) double *largest = memory_allocate(count, sizeof *largest);
    TRY_ALLOCATE(callers && largest);
    for (const struct ledger_line *line = lines; line < lines + count; line++) {
        if (line->is_unlisted)
            continue;
        const struct ledger_line *first = first_call_to_show(line);
        double sums[SIDES] = {0};
        for (enum cost_part part = 0; part < COST_PART_COUNT; part++) {
            struct cost_subject cost = measure_part(comparison, line, part);
            sums[OLD] += cost.sides[OLD];
            sums[NEW] += cost.sides[NEW];
            TRY(judge_cost(comparison, cost, judge));
        }
        if (!first)
            continue;
        size_t number = (size_t)(first->main_call.caller - lines);
        struct cost_subject *caller = &callers[number];
        caller->line = first->main_call.caller;
        caller->sides[OLD] += sums[OLD];
        caller->sides[NEW] += sums[NEW];
        /* A call that NEW still makes is the better place to show. */
        double size = fabs(sums[NEW] - sums[OLD]) * (first->main_call.side == NEW ? 2 : 1);
        caller->callee = !caller->callee || size > largest[number] ? first : caller->callee;
        largest[number] = MAX_OF(largest[number], size);
    }
    for (size_t i = 0; i < count; i++) {
        callers[i].is_whole_method = true;
        TRY(callers[i].callee ? judge_cost(comparison, callers[i], judge) : NULL);
    }
    return NULL;
}

double cost_left_out(const struct comparison *comparison, enum side side)
{
    const struct profiling_info *info = comparison->infos[side];
    if (!info || !comparison->cost.is_whole_method)
        return 0;
    return ledger_price(comparison->ledger, side, sections_tagged(info->sections, SECTION_OUTSIDE))
        .parts[comparison->cost.part];
}

bool is_charged_to_callee(const struct comparison *comparison, enum side side,
                          const struct section_entry *entry)
{
    const struct ledger_line *callee = ledger_line_named(comparison->ledger, side, entry->name);
    return callee && !callee->is_unlisted && !strcmp(entry->tag, SECTION_COST) &&
           names_uninlined_callee(&comparison->ledger->priced, entry);
}

double inlining_lost_at_calls(const struct comparison *comparison, enum side side)
{
    const struct profiling_info *info = comparison->infos[side];
    section_list own = info ? sections_tagged(info->sections, SECTION_COST) : (section_list){0};
    double cost = cost_left_out(comparison, side);
    FOR_EACH (entry, own) {
        if (!is_charged_to_callee(comparison, side, entry))
            cost += ledger_price(comparison->ledger, side, (section_list){entry, 1})
                        .parts[COST_INLINING];
    }
    return cost;
}

static double subject_impact(const struct comparison *comparison)
{
    return comparison->cost.sides[NEW] - comparison->cost.sides[OLD];
}

/* The cluster's net impact in the subject's part; positive if it goes the subject's way. */
static double net_impact(const struct comparison *comparison)
{
    const struct ledger_line *callee = comparison->cost.callee;
    /*
     * Methods that pass work between them form a cluster, within which rises and falls cancel. A
     * callee that is called as often as before is not in its caller's cluster, so no fall there is
     * set against its rise.
     */
    if (callee && callee->cluster != comparison->cost.line->cluster)
        return fabs(subject_impact(comparison));
    const struct cost *net = &comparison->cost.line->cluster->net;
    double impact = comparison->cost.callee ? cost_total(net) : net->parts[comparison->cost.part];
    return subject_impact(comparison) > 0 ? impact : -impact;
}

/*
 * The least change that is worth a finding. Work and allocation move with any change of input, so
 * they must move further than costs that good code does not have at all, such as slow dispatch.
 */
static double least_impact(const struct comparison *comparison)
{
    const struct diff_options *options = comparison->options;
    enum cost_part part = comparison->cost.part;
    double least = comparison->thresholds[METHOD_SHARE] /
                   (part == COST_WORK || part == COST_ALLOCATION ? 1 : 10);
    return options->has_budget ? MIN_OF(least, options->budget / 2) : least;
}

const char *doubt_if_cost_only_moved(const struct comparison *comparison, const struct claim *claim)
{
    (void)claim;
    double impact = fabs(subject_impact(comparison));
    return net_impact(comparison) <
                   MIN_OF(impact / 2, MAX_OF(least_impact(comparison), impact / 20))
               ? "The cost only moved between methods."
               : NULL;
}

const char *doubt_if_impact_is_small(const struct comparison *comparison, const struct claim *claim)
{
    (void)claim;
    return MIN_OF(fabs(subject_impact(comparison)), net_impact(comparison)) <
                   least_impact(comparison)
               ? "It is too small a part of the cost to matter."
               : NULL;
}

/* Whether the same code costs as much as before for each call and loop turn. */
static bool only_ran_more_or_less(const struct comparison *comparison)
{
    const struct cost_subject *cost = &comparison->cost;
    const struct profiling_info *const *infos = comparison->infos;
    if (!infos[OLD] || !infos[NEW] || cost->line->is_edited)
        return false;
    const double *scale = comparison->ledger->scale;
    return are_within_factor(
        cost->sides[OLD] * (double)profiling_info_work(infos[NEW]) * scale[NEW],
        cost->sides[NEW] * (double)profiling_info_work(infos[OLD]) * scale[OLD], 1.25);
}

const char *doubt_if_run_is_longer(const struct comparison *comparison, const struct claim *claim)
{
    const double *sides = comparison->cost.sides;
    (void)claim;
    if (comparison->options->has_budget || !only_ran_more_or_less(comparison))
        return NULL;
    return are_within_factor(sides[OLD] * (1 + comparison->ledger->impact), sides[NEW],
                             comparison->thresholds[HOTNESS_FACTOR])
               ? "Its share of the run is much the same; a budget judges the run's whole cost."
               : NULL;
}

const char *doubt_if_work_varied(const struct comparison *comparison, const struct claim *claim)
{
    const struct profiling_info *more = comparison->infos[claim->side],
                                *less = comparison->infos[!claim->side];
    if (!more || !less || comparison->options->per || !only_ran_more_or_less(comparison))
        return NULL;
    struct count_range high = profiling_info_work_range(more),
                       low = profiling_info_work_range(less);
    return high.low <= low.high && (high.low < high.high || low.low < low.high) ? DOUBT_VARIED
                                                                                : NULL;
}

const char *doubt_if_run_is_short(const struct comparison *comparison, const struct claim *claim)
{
    (void)claim;
    return comparison->work_per_run[NEW] < comparison->thresholds[MIN_SAMPLES]
               ? "The run is too short to judge."
               : NULL;
}

/* Without a budget, the same table call must run much more or much less, as a hot method must. */
const char *doubt_if_site_is_steady(const struct comparison *comparison, const struct claim *claim)
{
    const double *costs = comparison->cost.sides;
    (void)claim;
    return !comparison->options->has_budget &&
                   are_within_factor(costs[OLD], costs[NEW], comparison->thresholds[HOTNESS_FACTOR])
               ? "It runs about as often as it did."
               : NULL;
}

static void put_amount(struct buffer *out, double amount, const char *noun)
{
    if (amount >= 10 || amount == floor(amount))
        put_counted(out, round_count(amount), noun);
    else
        put_format(out, "%.2f %ss", amount, noun);
}

static void put_counts(struct buffer *out, const struct comparison *comparison, enum side side)
{
    const struct cost_subject *cost = &comparison->cost;
    section_list all = comparison->infos[side]->sections, own = sections_tagged(all, SECTION_COST),
                 outside = sections_tagged(all, SECTION_OUTSIDE);
    double elsewhere = cost_left_out(comparison, side);
    bool is_shared = elsewhere > 0 && elsewhere >= cost->sides[side] / 100;
    /* What a left-out method costs each of its callers is not counted, only divided among them. */
    put_string(out, is_shared ? "about " : "");
    size_t start = out->length;
    if (comparison->sites[side])
        own = sections_at(all, SECTION_COST, comparison->sites[side]->index);
    FOR_EACH (weight, comparison->ledger->priced.weights) {
        double count = (cost->is_whole_method && cost->part == COST_DISPATCH
                            ? 0
                            : (double)sections_total(own, weight->key)) +
                       (cost->is_whole_method ? (double)sections_total(outside, weight->key) : 0);
        if (weight->part != cost->part || count * weight->nanoseconds <= 0)
            continue;
        put_string(out, out->length > start ? ", " : "");
        put_amount(out, count * comparison->ledger->scale[side], weight->noun);
    }
    put_string(out, out->length == start       ? "none"
                    : comparison->options->per ? " a call"
                                               : " a run");
    if (!is_shared)
        return;
    put_string(out, " (");
    put_percent(out, share_of_fraction(elsewhere / MAX_OF(cost->sides[side], elsewhere)));
    put_string(out, " in methods that are left out)");
}

static double calls_not_inlined(const struct comparison *comparison, enum side side,
                                const char *callee)
{
    const struct profiling_info *info = comparison->infos[side];
    section_list all = info ? info->sections : (section_list){0};
    double calls = 0;
    FOR_EACH (entry, all) {
        if (names_uninlined_callee(&comparison->ledger->priced, entry) &&
            !strcmp(entry->name, callee))
            calls += (double)entry->count * comparison->ledger->scale[side];
    }
    return calls;
}

void put_uninlined_callee(struct buffer *out, const struct comparison *comparison, enum side side)
{
    const char *callee = NULL;
    double most = 0;
    FOR_EACH (entry, comparison->infos[side]->sections) {
        if (!names_uninlined_callee(&comparison->ledger->priced, entry) ||
            is_charged_to_callee(comparison, side, entry))
            continue;
        double more = calls_not_inlined(comparison, side, entry->name) -
                      calls_not_inlined(comparison, !side, entry->name);
        callee = more > most ? entry->name : callee;
        most = MAX_OF(most, more);
    }
    if (!callee)
        return;
    put_string(out, "; ");
    put_amount(out, calls_not_inlined(comparison, side, callee), "call");
    put_format(out, " of %s", callee);
    /* The name of a callee that has no record ends with its size. */
    const struct ledger_line *line = ledger_line_named(comparison->ledger, side, callee);
    if (line) {
        put_string(out, ", ");
        put_counted(out, info_on(&line->methods, side)->code_size, "byte");
    }
}

void put_cost_evidence(struct buffer *out, const struct comparison *comparison, enum side side)
{
    const struct ledger_line *callee = comparison->cost.callee;
    if (!comparison->infos[side]) {
        put_string(out, absence_on(comparison, side));
    } else if (callee) {
        const struct method_pair *methods = &callee->methods;
        const char *name = latest_info(methods)->name;
        if (!info_on(methods, side) && profile_is_pruned(comparison->headers[side]))
            put_string(out, "no listed calls");
        else
            put_amount(out, callee->main_call.calls[side], "call");
        put_format(out, " of %s", name);
    } else {
        put_counts(out, comparison, side);
    }
}
