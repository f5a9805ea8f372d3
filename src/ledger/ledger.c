#include "ledger/steps.h"

#include "ledger/reading.h"
#include "model/kept_samples.h"
#include "model/prune.h"
#include "model/run_facts.h"
#include "model/selection.h"

void ledger_deinit(struct ledger *ledger)
{
    for (enum side side = OLD; side < SIDES; side++) {
        name_table_deinit(&ledger->by_name[side]);
        profile_deinit(&ledger->kept_samples[side]);
    }
    arena_deinit(&ledger->arena);
}

struct ledger_line *ledger_line_named(const struct ledger *ledger, enum side side, const char *name)
{
    const struct name_entry *entry =
        name ? name_table_find(&ledger->by_name[side], name, strlen(name)) : NULL;
    return entry ? entry->pointer : NULL;
}

struct cost ledger_price(const struct ledger *ledger, enum side side, section_list entries)
{
    struct cost cost = {0};
    cost_add_entries(&cost, &ledger->priced, entries, ledger->scale[side] / ledger->base);
    return cost;
}

double ledger_least_listed(const struct ledger *ledger, enum side side)
{
    return pruned_least_method(&ledger->profiles[side]->header) * cost_total(&ledger->totals[side]);
}

enum change_kind kind_of_part(enum cost_part part)
{
    static const enum change_kind kinds[COST_PART_COUNT] = {
        [COST_WORK] = CHANGE_WORK,
        [COST_DISPATCH] = CHANGE_MORPHISM,
        [COST_INLINING] = CHANGE_INLINING,
        [COST_ALLOCATION] = CHANGE_ALLOCATION,
        [COST_EXCEPTIONS] = CHANGE_EXCEPTION,
        [COST_DEOPTIMIZATION] = CHANGE_DEOPTIMIZATION,
        [COST_LOCKING] = CHANGE_LOCKING,
    };
    return kinds[part];
}

static void choose_weights(struct ledger *ledger)
{
    struct count_range was = profile_estimates(&ledger->profiles[OLD]->header),
                       now = profile_estimates(&ledger->profiles[NEW]->header);
    ledger->priced = *ledger->profiles[NEW]->header.family;
    ledger->is_recounted = MIN_OF(was.low, now.low) < MAX_OF(was.high, now.high);
    if (ledger->is_recounted)
        ledger->priced.weights = ledger->priced.first_weights;
}

/* Sets has_cost, and if so the scales, the base and the totals. */
static struct error *price_runs(struct ledger *ledger)
{
    const struct diff_options *options = ledger->options;
    for (enum side side = OLD; side < SIDES; side++) {
        const struct profile *profile = ledger->profiles[side];
        const char *name = side == OLD ? options->old_name : options->new_name;
        struct cost run = cost_of_profile_in(&ledger->priced, profile);
        if (!profile_has_cost(&profile->header) || cost_total(&run) <= 0)
            return options->has_budget || options->per ? no_cost_error(profile, name) : NULL;
        double units = profile_units(profile, options->per);
        if (units <= 0)
            return error_new("%s: no method that matches '%s' was called, so cost cannot be given "
                             "for each call; a name looks like 'pkg.Class.method(*'",
                             name, options->per);
        double runs_a_unit = (double)profile->header.runs / units;
        ledger->scale[side] = 1 / units;
        ledger->base = side == OLD ? cost_total(&run) * runs_a_unit : ledger->base;
        cost_add(&ledger->totals[side], &run, runs_a_unit / ledger->base);
    }
    ledger->has_cost =
        producer_records(&ledger->profiles[OLD]->header.producer, SECTION_DECISIONS) ==
        producer_records(&ledger->profiles[NEW]->header.producer, SECTION_DECISIONS);
    return NULL;
}

static struct error *enter_side(struct ledger *ledger, enum side side)
{
    const struct profile *profile = ledger->profiles[side];
    double least = ledger_least_listed(ledger, !side);
    TRY_ALLOCATE(ledger->by_record[side] =
                     arena_allocate(&ledger->arena, profile->methods.length, sizeof(void *)));
    ledger->rest[side] =
        ledger_price(ledger, side, sections_tagged(profile->header.sections, SECTION_REST));
    ledger->untraced[side] =
        ledger_price(ledger, side, sections_tagged(profile->header.sections, SECTION_UNTRACED));
    FOR_EACH (line, ledger->lines) {
        const struct profiling_info *info = info_on(&line->methods, side);
        if (!info)
            continue;
        struct name_entry *entry =
            name_table_add(&ledger->by_name[side], NULL, info->name, strlen(info->name));
        TRY_ALLOCATE(entry);
        entry->pointer = entry->pointer ? entry->pointer : line;
        ledger->by_record[side][info - profile->methods.items] = line;
        line->calls[side] = (double)info->invocations * ledger->scale[side];
        cost_add_method(&line->costs[side], &ledger->priced, info,
                        ledger->scale[side] / ledger->base);
        /*
         * A method that a baseline lacks counts as new or gone only from twice the size at which it
         * would be listed. Otherwise one near that size would come and go by chance.
         */
        line->is_unlisted =
            !info_on(&line->methods, !side) && cost_total(&line->costs[side]) < 2 * least;
        if (line->is_unlisted)
            cost_add(&ledger->rest[side], &line->costs[side], 1);
    }
    return NULL;
}

/* A call that is too big to inline is the callee's doing, so its cost goes there. */
static void charge_callees(const struct ledger *ledger, enum side side, struct ledger_line *line)
{
    const struct profiling_info *info = info_on(&line->methods, side);
    section_list own = info && !line->is_unlisted ? sections_tagged(info->sections, SECTION_COST)
                                                  : (section_list){0};
    FOR_EACH (entry, own) {
        double cost =
            entry->name ? ledger_price(ledger, side, (section_list){entry, 1}).parts[COST_INLINING]
                        : 0;
        struct ledger_line *callee = cost > 0 ? ledger_line_named(ledger, side, entry->name) : NULL;
        if (callee && !callee->is_unlisted) {
            line->costs[side].parts[COST_INLINING] -= cost;
            callee->costs[side].parts[COST_INLINING] += cost;
        }
    }
}

/*
 * With a cost per call, a fixed cost such as the JVM's start seems to shrink in a longer run, while
 * that of a harness's loop stays the same. These costs may be of either sort, so only a change that
 * neither would explain is counted.
 */
static void allow_for_fixed_part(struct ledger *ledger, struct cost costs[SIDES])
{
    double runs[SIDES] = {(double)ledger->profiles[OLD]->header.runs * ledger->scale[OLD],
                          (double)ledger->profiles[NEW]->header.runs * ledger->scale[NEW]};
    for (enum cost_part part = 0; part < COST_PART_COUNT; part++) {
        double same = costs[OLD].parts[part], fixed = same * runs[NEW] / runs[OLD],
               now = costs[NEW].parts[part];
        double explained = MAX_OF(MIN_OF(same, fixed), MIN_OF(now, MAX_OF(same, fixed))) - same;
        costs[NEW].parts[part] -= explained;
        ledger->totals[NEW].parts[part] -= explained;
    }
}

/* A method that is called as often in a longer run sets that run up, or holds its loop. */
static void allow_for_fixed_cost(struct ledger *ledger)
{
    allow_for_fixed_part(ledger, ledger->untraced);
    allow_for_fixed_part(ledger, ledger->rest);
    FOR_EACH (line, ledger->lines) {
        if (!line->is_edited &&
            calls_in_one_run(ledger, line, OLD) == calls_in_one_run(ledger, line, NEW))
            allow_for_fixed_part(ledger, line->costs);
    }
}

static struct error *find_samples(struct ledger *ledger, enum side side)
{
    const struct reading *reading = ledger->options->reading;
    ledger->samples[side] = reading ? reading->samples[side] : NULL;
    if (ledger->samples[side] || !profile_has_samples(&ledger->profiles[side]->header))
        return NULL;
    ledger->samples[side] = &ledger->kept_samples[side];
    return profile_get_samples(&ledger->profiles[side]->header, &ledger->kept_samples[side]);
}

struct error *ledger_build(struct ledger *ledger, const struct pairing *pairing,
                           const struct diff_options *options)
{
    const struct family *family = pairing->profiles[NEW]->header.family;
    *ledger = (struct ledger){.profiles = {pairing->profiles[OLD], pairing->profiles[NEW]},
                              .options = options};
    ledger->is_upgrade = producers_differ_in_release(&ledger->profiles[OLD]->header.producer,
                                                     &ledger->profiles[NEW]->header.producer);
    TRY_ALLOCATE(ledger->is_entry_used = arena_allocate(
                     &ledger->arena, options->policy ? options->policy->acceptances.length : 0,
                     sizeof(bool)));
    choose_weights(ledger);
    TRY(price_runs(ledger));
    if (!ledger->has_cost)
        return NULL;
    TRY_ALLOCATE(ledger->lines.items = arena_allocate(&ledger->arena, pairing->pairs.length,
                                                      sizeof *ledger->lines.items));
    FOR_EACH (pair, pairing->pairs) {
        struct ledger_line *line = &ledger->lines.items[ledger->lines.length++];
        line->methods = *pair;
        line->cluster = line;
        line->is_edited =
            !pair->old_info || !pair->new_info || code_was_edited(pair->old_info, pair->new_info);
        line->is_platform = family->is_platform && family->is_platform(latest_info(pair)->name);
        line->is_generated = family->is_generated && family->is_generated(latest_info(pair));
    }
    for (enum side side = OLD; side < SIDES; side++) {
        TRY(enter_side(ledger, side));
        TRY(find_samples(ledger, side));
        FOR_EACH (line, ledger->lines)
            charge_callees(ledger, side, line);
    }
    if (options->per)
        allow_for_fixed_cost(ledger);
    if (ledger->is_upgrade)
        discount_upgrade(ledger);
    ledger->impact = cost_rise(ledger->totals);
    ledger_add_bytes(ledger);
    TRY(link_calls(ledger));
    if (options->has_budget)
        accept_rises(ledger);
    return NULL;
}
