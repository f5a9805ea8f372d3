#include "ledger/turns.h"

#include "ledger/steps.h"

#include <math.h>

static const struct {
    double same;        /* the factor within which two counts are equal */
    double least_turns; /* in one run */
    double least_share; /* of the run's cost, for the turns to be what the run is about */
    double leeway;      /* how much of a change may be left over by what explains it */
} limits = {.same = 1.001, .least_turns = 10, .least_share = 0.5, .leeway = 0.25};

static bool is_on_both_sides(const struct ledger_line *line)
{
    return line->calls[OLD] > 0 && line->calls[NEW] > 0;
}

static bool is_called_unequally(const struct ledger *ledger, const struct ledger_line *line)
{
    double was = calls_in_one_run(ledger, line, OLD), now = calls_in_one_run(ledger, line, NEW);
    return MIN_OF(was, now) >= limits.least_turns && !are_within_factor(was, now, limits.same);
}

/* A baseline may be without the method of a turn, which often only passes the call on. */
static bool may_be_called_unequally(const struct ledger *ledger, const struct ledger_line *line)
{
    return line->is_unlisted ? calls_in_one_run(ledger, line, NEW) > MOST_DRIVER_ENTRIES
                             : is_called_unequally(ledger, line);
}

/* NEW comes first, since a baseline passes over the callers that it does not list. */
static const struct ledger_line *nearest_caller(const struct ledger *ledger,
                                                const struct ledger_line *line)
{
    return caller_on(ledger, line, line->methods.new_info ? NEW : OLD);
}

struct turn {
    const struct ledger_line *line;    /* NULL if there is none */
    const struct ledger_line *counted; /* the nearest below it that both sides have */
};

static double growth_of(struct turn turn)
{
    return turn.counted->calls[NEW] / turn.counted->calls[OLD];
}

/* The turn that leads to the line: the topmost of its callers that is called more or less. */
static struct turn turn_above(const struct ledger *ledger, const struct ledger_line *line)
{
    bool (*is_comparison)(const char *) = ledger->priced.name_is_comparison;
    struct turn turn = {0};
    if (!is_on_both_sides(line)) /* an edit added or removed it */
        line = nearest_caller(ledger, line);
    for (int step = 0; step < MOST_CALLERS_FOLLOWED; step++) {
        if (!line || !may_be_called_unequally(ledger, line))
            break;
        turn = (struct turn){line, is_on_both_sides(line) ? line : turn.counted};
        line = nearest_caller(ledger, line);
    }
    bool is_turn = turn.counted && drives_the_run(ledger, line) &&
                   !(is_comparison && is_comparison(latest_info(&turn.line->methods)->name));
    return is_turn ? turn : (struct turn){0};
}

static struct turn dearest_turn(const struct ledger *ledger)
{
    struct turn dearest = {0};
    double most = 0;
    FOR_EACH (line, ledger->lines) {
        double cost = cost_total(&line->costs[NEW]);
        struct turn turn = cost > most ? turn_above(ledger, line) : (struct turn){0};
        if (turn.line) {
            dearest = turn;
            most = cost;
        }
    }
    return dearest;
}

static bool varies_within_a_side(const struct ledger_line *line)
{
    for (enum side side = OLD; side < SIDES; side++) {
        struct count_range work = profiling_info_work_range(info_on(&line->methods, side));
        if (!are_within_factor((double)work.low, (double)work.high, limits.same))
            return true;
    }
    return false;
}

struct tally {
    double shift;
    double moving;        /* NEW's cost that goes with the turns */
    double change, error; /* beneath the turns: in all, and what their number does not explain */
};

static void add_beneath_turn(struct tally *tally, const struct cost costs[SIDES], double growth)
{
    double was = cost_total(&costs[OLD]), now = cost_total(&costs[NEW]);
    tally->shift += now / growth - now;
    tally->moving += now;
    tally->change += fabs(now - was);
    tally->error += fabs(now / growth - was);
}

/* A harness has a fixed cost and one for each turn, so its change counts up to that of the turns.
 */
static void add_harness(struct tally *tally, const struct cost costs[SIDES], double growth)
{
    double most = cost_total(&costs[OLD]) * (growth - 1),
           explained = fmax(fmin(most, 0), fmin(cost_rise(costs), fmax(most, 0)));
    tally->shift -= explained;
    tally->moving += fabs(explained) > fabs(most) * limits.leeway ? cost_total(&costs[NEW]) : 0;
}

struct turns ledger_turns(const struct ledger *ledger)
{
    struct turn dearest = ledger->is_upgrade ? (struct turn){0} : dearest_turn(ledger);
    struct tally tally = {0};
    if (!dearest.line)
        return (struct turns){0};
    struct turns turns = {latest_info(&dearest.line->methods)->name,
                          .vary = varies_within_a_side(dearest.counted)};
    double growth = growth_of(dearest);
    FOR_EACH (line, ledger->lines) {
        if (line->is_unlisted)
            continue;
        struct turn turn = turn_above(ledger, line);
        if (turn.line) {
            add_beneath_turn(&tally, line->costs, growth_of(turn));
            turns.has_several_loops |= cost_total(&line->costs[NEW]) > ledger->options->budget &&
                                       !are_within_factor(growth_of(turn), growth, limits.same);
        } else if (!line->is_edited) {
            add_harness(&tally, line->costs, growth);
        }
    }
    add_harness(&tally, ledger->untraced, growth);
    add_harness(&tally, ledger->rest, growth);
    turns.shift = tally.shift;
    turns.keeps_shape = tally.error <= tally.change * limits.leeway;
    return tally.moving >= cost_total(&ledger->totals[NEW]) * limits.least_share
               ? turns
               : (struct turns){0};
}
