#include "clock/series.h"

#include <math.h>
#include <sys/wait.h>

static const struct {
    double demand; /* a program with more threads at work than this, in the mean, needs cores */
    double least_waiting, least_waiting_seconds;
    double most_waiting; /* more may be work in a daemon, which both sides would queue for */
    double first_factor; /* what a single pair can prove */
    double hang_factor;  /* a pair that takes this many times as long as the last one is stuck */
} limits = {.demand = 1.3,
            .least_waiting = 0.03,
            .least_waiting_seconds = 0.025,
            .most_waiting = 0.25,
            .first_factor = 3,
            .hang_factor = 5};

static const char *const side_names[SIDES] = {"old", "new"};

static bool succeeded(const struct lap *lap)
{
    return !lap->was_cut && WIFEXITED(lap->status) && !WEXITSTATUS(lap->status);
}

static double waiting_of(const struct series *series, const struct usage *usage)
{
    return series->counts_waiting ? usage->waiting : 0;
}

static double seconds_of(const struct series *series, const struct usage *usage)
{
    const double least = 0.001;
    double seconds = series->by_wall ? usage->wall - usage->tool_wall
                                     : usage->cpu - usage->compiler_cpu - usage->tool_cpu +
                                           waiting_of(series, usage);
    return fmax(seconds, least);
}

static void add_laps(struct series *series, const struct lap laps[SIDES])
{
    struct reading *reading = &series->reading;
    double seconds[SIDES], whole[SIDES];
    for (enum side side = OLD; side < SIDES; side++) {
        seconds[side] = seconds_of(series, &laps[side].usage);
        whole[side] = seconds[side] + (series->by_wall ? 0 : laps[side].usage.compiler_cpu);
    }
    samples_add(&reading->timing.ratios, log(seconds[NEW] / seconds[OLD]));
    samples_add(&reading->timing.whole_ratios, log(whole[NEW] / whole[OLD]));
    double weight = 1 / reading->timing.ratios.count;
    for (enum side side = OLD; side < SIDES; side++) {
        const struct usage *usage = &laps[side].usage;
        reading->seconds[side] += (seconds[side] - reading->seconds[side]) * weight;
        reading->waiting[side] += (waiting_of(series, usage) - reading->waiting[side]) * weight;
    }
    reading->compiling += (laps[OLD].usage.compiler_cpu - reading->compiling) * weight;
}

/* A NULL reason means that memory ran out. */
static struct error *take_turns(struct series *series, const char *why)
{
    TRY_ALLOCATE(why);
    series->reading.timing = (struct timing){.is_in_turns = true};
    series->reading.why_in_turns = why;
    return NULL;
}

static struct error *give_up(struct series *series, const char *why)
{
    TRY_ALLOCATE(why);
    series->is_over = true;
    series->reading.why_not = reading_has_pairs(&series->reading) ? NULL : why;
    return NULL;
}

static struct error *give_up_on(struct series *series, const struct lap *lap, enum side side)
{
    if (lap->was_cut)
        return give_up(series, "the command takes too long for the time allowed; raise --time or "
                               "'time', or shorten the workload");
    struct error *failure =
        process_check(&(struct process){.arguments = lap->command->words, .status = lap->status});
    const char *why = arena_format(series->arena, "on the %s side, %s when it was not recorded",
                                   side_names[side], error_message(failure));
    error_destroy(failure);
    return give_up(series, why);
}

static struct error *choose_manner(struct series *series, const struct lap laps[SIDES])
{
    const char *clash = NULL;
    bool mostly_waits = false;
    for (enum side side = OLD; side < SIDES; side++) {
        const struct usage *usage = &laps[side].usage;
        double work = usage->cpu - usage->compiler_cpu - usage->tool_cpu;
        series->by_wall |= usage->demand > limits.demand * usage->busy && available_cores() > 1;
        series->counts_waiting |=
            usage->waiting > fmax(limits.least_waiting * work, limits.least_waiting_seconds);
        mostly_waits |= usage->waiting > limits.most_waiting * (work + usage->waiting);
    }
    if (series->by_wall)
        return take_turns(series, "it has threads, which need the cores");
    if (!laps[OLD].claims->are_known || !laps[NEW].claims->are_known)
        return take_turns(series, "this system does not show which files and ports it uses");
    TRY(claims_find_clash(laps[OLD].claims, laps[NEW].claims, &clash));
    if (clash)
        return take_turns(series, arena_format(series->arena, "both sides use %s", clash));
    return mostly_waits ? take_turns(series, "it spends much of its time waiting") : NULL;
}

static bool has_time_for_pair(const struct series *series)
{
    return seconds_now() + series->pair_seconds < series->deadline;
}

static struct error *run_alone(struct series *series, struct lap *lap, double seconds)
{
    return laps_run(&lap, 1, &series->options, fmin(seconds_now() + seconds, series->deadline));
}

/* If the tests ran in the build tool's own VM, its time is all that there is. */
static void keep_tools_if_alone(struct series *series, struct lap laps[SIDES])
{
    if (laps[OLD].usage.saw_program && laps[NEW].usage.saw_program)
        return;
    series->options.keeps_build_tools = true;
    for (enum side side = OLD; side < SIDES; side++) {
        struct usage *usage = &laps[side].usage;
        usage->waiting += usage->tool_waiting;
        usage->tool_cpu = usage->tool_wall = usage->tool_waiting = 0;
    }
}

/*
 * Uses the rehearsal as the only pair. A side that the deadline cut off takes at least that long,
 * which is enough if the other is far faster.
 */
static struct error *make_do_with_rehearsal(struct series *series)
{
    const struct lap *laps = series->rehearsal;
    for (enum side side = OLD; side < SIDES; side++) {
        if (laps[side].was_cut &&
            (laps[!side].was_cut ||
             seconds_of(series, &laps[side].usage) <
                 limits.first_factor * seconds_of(series, &laps[!side].usage)))
            return give_up_on(series, &laps[side], side);
    }
    TRY(take_turns(series, laps[OLD].was_cut || laps[NEW].was_cut
                               ? "one side was stopped for time, so the change is larger still"
                               : "there was time for just one run of each side"));
    add_laps(series, laps);
    series->is_over = true;
    return NULL;
}

struct error *series_rehearse(struct series *series)
{
    CLEANUP(claims_deinit) struct claims old_claims = {0};
    CLEANUP(claims_deinit) struct claims new_claims = {0};
    struct lap laps[SIDES] = {{.command = &series->commands[OLD], .claims = &old_claims},
                              {.command = &series->commands[NEW], .claims = &new_claims}};
    double started = seconds_now(), seconds = (series->deadline - started) / 2;
    for (enum side side = OLD; side < SIDES; side++) {
        TRY(run_alone(series, &laps[side], seconds));
        /*
         * Watching its files and ports may itself have failed the run, as it does for a setuid
         * program. So try again unwatched.
         */
        if (!laps[side].was_cut && !succeeded(&laps[side])) {
            laps[side].claims->are_known = false;
            struct lap unwatched = {.command = laps[side].command};
            TRY(run_alone(series, &unwatched, seconds));
            unwatched.claims = laps[side].claims;
            laps[side] = unwatched;
        }
        if (!laps[side].was_cut && !succeeded(&laps[side]))
            return give_up_on(series, &laps[side], side);
        seconds = laps[side].was_cut ? seconds / limits.first_factor : HUGE_VAL;
    }
    if (!laps[OLD].usage.saw_vm || !laps[NEW].usage.saw_vm)
        return give_up(series, "its VM ran outside the command's process group");
    keep_tools_if_alone(series, laps);
    TRY(choose_manner(series, laps));
    series->pair_seconds = seconds_now() - started;
    if (!series->reading.timing.is_in_turns) {
        series->pair_seconds =
            fmax(series->pair_seconds, laps[OLD].usage.cpu + laps[NEW].usage.cpu);
    }
    for (enum side side = OLD; side < SIDES; side++) {
        series->rehearsal[side] = laps[side];
        series->rehearsal[side].claims = NULL;
    }
    if (laps[OLD].was_cut || laps[NEW].was_cut || !has_time_for_pair(series))
        return make_do_with_rehearsal(series);
    return NULL;
}

struct error *series_add_pair(struct series *series)
{
    const double least_patience = 5;
    struct lap laps[SIDES] = {{.command = &series->commands[OLD]},
                              {.command = &series->commands[NEW]}};
    series->options.pair = (unsigned)series->reading.timing.ratios.count;
    enum side first = series->options.pair % 2 ? NEW : OLD;
    struct lap *order[SIDES] = {&laps[first], &laps[!first]};
    bool is_together = !series->reading.timing.is_in_turns;
    double started = seconds_now(),
           stuck = started + fmax(series->pair_seconds * limits.hang_factor, least_patience);
    if (reading_has_pairs(&series->reading) && !has_time_for_pair(series))
        return give_up(series, "");
    if (is_together)
        TRY(laps_run(order, SIDES, &series->options, fmin(stuck, series->deadline)));
    for (size_t i = 0; !is_together && i < SIDES && (!i || succeeded(order[0])); i++)
        TRY(run_alone(series, order[i], HUGE_VAL));
    for (enum side side = OLD; side < SIDES; side++) {
        if (succeeded(&laps[side]))
            continue;
        if (is_together && seconds_now() < series->deadline)
            return take_turns(series, "it failed when both sides ran at once");
        return laps[side].was_cut && !reading_has_pairs(&series->reading)
                   ? make_do_with_rehearsal(series)
                   : give_up_on(series, &laps[side], side);
    }
    add_laps(series, laps);
    series->pair_seconds = seconds_now() - started;
    return NULL;
}
