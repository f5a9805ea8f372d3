#include "ledger/yardstick.h"

#include "model/kept_samples.h"

static const struct {
    double same_work;          /* the factor by which a yardstick's counts may differ */
    double least_microseconds; /* less has too few samples, and is mostly warming up */
    double least_of_estimate;  /* a sampled run that took less has skipped the counted work */
} limits = {.same_work = 1.05, .least_microseconds = 5000, .least_of_estimate = 0.05};

bool ledger_has_equal_runs(const struct ledger *ledger)
{
    const double same = 1.001;
    return !ledger->options->per ||
           are_within_factor(ledger->scale[OLD] * (double)ledger->profiles[OLD]->header.runs,
                             ledger->scale[NEW] * (double)ledger->profiles[NEW]->header.runs, same);
}

static bool is_same_work(const struct cost costs[SIDES])
{
    return are_within_factor(cost_total(&costs[OLD]), cost_total(&costs[NEW]), limits.same_work);
}

/* A method that a baseline does not list may have been edited, which the gate allows for. */
static bool is_yardstick(const struct ledger_line *line)
{
    return line && (line->is_unlisted || (!line->is_edited && is_same_work(line->costs)));
}

static double in_one_run(const struct profile *samples, section_list entries, const char *key)
{
    return (double)sections_total(entries, key) / (double)samples->header.runs;
}

static double busy_in(const struct profile *samples, section_list entries)
{
    return in_one_run(samples, entries, KEY_RUNNING) + in_one_run(samples, entries, KEY_COLLECTOR);
}

static void add_up(const struct profile *samples, double *busy, double *collector, double *pace)
{
    *busy = busy_in(samples, samples->header.sections);
    *collector = in_one_run(samples, samples->header.sections, KEY_COLLECTOR);
    *pace = in_one_run(samples, samples->header.sections, KEY_PACE);
    FOR_EACH (info, samples->methods) {
        *busy += busy_in(samples, info->sections);
        *collector += in_one_run(samples, info->sections, KEY_COLLECTOR);
    }
}

static bool is_same_processor(const struct profile *const samples[SIDES])
{
    for (enum side side = OLD; side < SIDES; side++) {
        FOR_EACH (entry, sections_tagged(samples[side]->header.sections, SECTION_SAMPLING)) {
            if (!sections_find(samples[!side]->header.sections, *entry))
                return false;
        }
    }
    return true;
}

/* A second run may find its results in a cache. */
static bool did_the_work(const struct profile *counted, double busy_microseconds)
{
    struct cost cost = cost_of_profile(counted);
    return busy_microseconds * 1000 >= cost_total(&cost) * limits.least_of_estimate;
}

struct error *measure_by_yardstick(const struct ledger *ledger,
                                   const struct profile *const samples[SIDES],
                                   struct sampled_change *change)
{
    CLEANUP(vector_release) VECTOR(struct time_pair) yardsticks = {0};
    *change = (struct sampled_change){0};
    if (!samples[OLD] || !samples[NEW] || !ledger->has_cost || ledger->is_upgrade ||
        !ledger_has_equal_runs(ledger))
        return NULL;
    struct sampled_runs runs = {.is_same_processor = is_same_processor(samples)};
    add_up(samples[OLD], &runs.busy.old, &runs.collector.old, &runs.pace.old);
    add_up(samples[NEW], &runs.busy.new, &runs.collector.new, &runs.pace.new);
    if (!did_the_work(ledger->profiles[OLD], runs.busy.old) ||
        !did_the_work(ledger->profiles[NEW], runs.busy.new))
        return NULL;
    FOR_EACH (now, samples[NEW]->methods) {
        struct time_pair time = {.new = in_one_run(samples[NEW], now->sections, KEY_RUNNING)};
        const struct ledger_line *line = ledger_line_named(ledger, NEW, now->name);
        if (time.new < limits.least_microseconds || !is_yardstick(line))
            continue;
        const struct profiling_info *named = line->methods.old_info ? line->methods.old_info : now,
                                    *was = profile_find(samples[OLD], named->name);
        time.old = was ? in_one_run(samples[OLD], was->sections, KEY_RUNNING) : 0;
        TRY_ALLOCATE(time.old < limits.least_microseconds || VECTOR_PUSH(&yardsticks, time));
    }
    runs.yardsticks.items = yardsticks.items;
    runs.yardsticks.length = yardsticks.length;
    *change = sampled_measure(&runs);
    return NULL;
}
