#include "ledger/time.h"

#include "ledger/yardstick.h"
#include "model/time_spent.h"

#include <math.h>

static const struct {
    double calls;      /* an edit to code that runs less often, such as set-up, takes no blame */
    double more_calls; /* a method is called more or less if its calls change by this factor */
    double slop;       /* how far the samples may be off about an accepted rise */
} limits = {.calls = 100, .more_calls = 1.1, .slop = 1.25};

void time_ledger_deinit(struct time_ledger *times)
{
    vector_release(&times->accounts);
}

static double busy_microseconds(section_list entries)
{
    return (double)sections_total(entries, KEY_RUNNING) +
           (double)sections_total(entries, KEY_COLLECTOR) +
           (double)sections_total(entries, KEY_LOCK);
}

static double included_microseconds(const struct profile *samples)
{
    double total = 0;
    FOR_EACH (info, samples->methods)
        total += busy_microseconds(info->sections);
    return total;
}

/* A program that keeps its compiler as busy as itself shows about half of a warm change. */
double reading_warm_share(const struct reading *reading, bool at_best)
{
    const struct profile *samples = reading->samples[OLD];
    double seconds = reading->seconds[OLD], included = at_best;
    if (samples)
        included = included_microseconds(samples) / 1e6 / (double)samples->header.runs / seconds;
    return fmin(included, 1) * seconds / (seconds + reading->compiling);
}

/* In one run, as a fraction of the old side's time. */
static double time_on_locks(const struct reading *reading, enum side side)
{
    const struct profile *samples = reading->samples[side];
    double total = 0;
    FOR_EACH (info, samples->methods)
        total += (double)sections_total(info->sections, KEY_LOCK);
    return total / 1e6 / (double)samples->header.runs / reading->seconds[OLD];
}

/*
 * Idle threads wait all through a run, so waiting counts only if the clock saw it change. Locks
 * have the first claim to that, since whoever waits for the blocked threads waits longer too.
 */
static void set_scales(struct time_ledger *times, const struct reading *reading)
{
    double factors[SIDES] = {1, exp(reading->timing.ratios.mean)};
    double waited = (reading->waiting[NEW] - reading->waiting[OLD]) / reading->seconds[OLD],
           blocked = time_on_locks(reading, NEW) - time_on_locks(reading, OLD);
    bool waiting_changed =
        fabs(waited) > fabs(reading->seconds[NEW] / reading->seconds[OLD] - 1) / 4;
    bool is_by_locks = waiting_changed && blocked / waited > 0.5;
    for (enum side side = OLD; side < SIDES; side++) {
        const struct profile *samples = reading->samples[side];
        double busy = included_microseconds(samples) + busy_microseconds(samples->header.sections) +
                      (double)sections_total(samples->header.sections, KEY_STARTING),
               each = 1e-6 / (double)samples->header.runs / reading->seconds[OLD];
        times->busy_scale[side] =
            factors[side] * (1 - reading->waiting[side] / reading->seconds[side]) / fmax(busy, 1);
        times->waiting_scale[side] = waiting_changed && !is_by_locks ? each : 0;
        times->lock_scale[side] =
            times->busy_scale[side] + (is_by_locks ? each * waited / blocked : 0);
    }
}

/* Without the clock, nothing tells whether a wait is the program's or the machine's. */
static void set_sampled_scales(struct time_ledger *times)
{
    for (enum side side = OLD; side < SIDES; side++) {
        const struct profile *samples = times->samples[side];
        double busy = included_microseconds(samples) + busy_microseconds(samples->header.sections);
        FOR_EACH (info, samples->methods)
            busy -= (double)sections_total(info->sections, KEY_LOCK);
        times->busy_scale[side] = (side == NEW ? 1 + times->sampled.impact : 1) / fmax(busy, 1);
    }
}

double time_of_entry(const struct time_ledger *times, enum side side,
                     const struct section_entry *entry)
{
    if (!strcmp(entry->key, KEY_CALLEE) || !strcmp(entry->key, KEY_STARTING))
        return 0;
    return (double)entry->count * (!strcmp(entry->key, KEY_WAITING) ? times->waiting_scale
                                   : !strcmp(entry->key, KEY_LOCK)  ? times->lock_scale
                                                                    : times->busy_scale)[side];
}

static bool is_edited(const struct ledger_line *line)
{
    return line && line->is_edited && !line->is_platform && line->methods.old_info &&
           line->methods.new_info;
}

/* `numbers` has each account's place, from 1, under its latest name. */
static struct error *open_account(struct time_ledger *times, struct name_table *numbers,
                                  const struct ledger_line *line, const char *name,
                                  struct time_account **account)
{
    const char *latest = line ? latest_info(&line->methods)->name : name;
    struct name_entry *entry = name_table_add(numbers, NULL, latest, strlen(latest));
    TRY_ALLOCATE(entry);
    if (!entry->number) {
        TRY_ALLOCATE(VECTOR_PUSH(&times->accounts, (struct time_account){0}));
        entry->number = times->accounts.length;
    }
    *account = &times->accounts.items[entry->number - 1];
    (*account)->line = line ? line : (*account)->line;
    (*account)->is_edited = is_edited((*account)->line);
    for (enum side side = OLD; line && side < SIDES; side++) {
        if (info_on(&line->methods, side))
            (*account)->names[side] = info_on(&line->methods, side)->name;
    }
    return NULL;
}

static void enter(const struct time_ledger *times, struct time_account *account, enum side side,
                  section_list entries)
{
    account->entries[side] = sections_tagged(entries, SECTION_TIME);
    FOR_EACH (entry, account->entries[side])
        account->own[side] += time_of_entry(times, side, entry);
}

static bool is_warm_edit(const struct ledger_line *line)
{
    return is_edited(line) && fmax(line->calls[OLD], line->calls[NEW]) >= limits.calls;
}

/* An edited method has an account even without samples: a bad hashCode() takes no time itself. */
static struct error *open_accounts(struct time_ledger *times, const struct ledger *ledger)
{
    CLEANUP(name_table_deinit) struct name_table numbers = {0};
    struct time_account outside = {0}, *account = &outside;
    for (enum side side = OLD; side < SIDES; side++) {
        FOR_EACH (info, times->samples[side]->methods) {
            TRY(open_account(times, &numbers, ledger_line_named(ledger, side, info->name),
                             info->name, &account));
            account->names[side] = info->name;
            enter(times, account, side, info->sections);
        }
        enter(times, &outside, side, times->samples[side]->header.sections);
    }
    FOR_EACH (line, ledger->lines)
        TRY(is_warm_edit(line) ? open_account(times, &numbers, line, NULL, &account) : NULL);
    TRY_ALLOCATE(VECTOR_PUSH(&times->accounts, outside));
    return NULL;
}

bool account_calls(const struct time_account *caller, const struct time_account *callee)
{
    for (enum side side = OLD; side < SIDES; side++) {
        FOR_EACH (entry, caller->entries[side]) {
            if (callee->names[side] && entry->name && !strcmp(entry->name, callee->names[side]))
                return true;
        }
    }
    return false;
}

/*
 * Code that was not edited changes its time because of code that was: its caller, if it is called
 * more or less, or else the only edit that there is, or the only one next to it.
 */
static const struct time_account *find_cause(const struct time_ledger *times,
                                             const struct time_account *account)
{
    const struct ledger_line *line = account->line;
    const struct ledger_line *first = line ? first_called_differently(line) : NULL;
    first = first && is_warm_edit(first->main_call.caller) ? first : NULL;
    const struct time_account *any = NULL, *neighbour = NULL;
    size_t edits = 0, neighbours = 0;
    bool is_one_sided = line && (!line->methods.old_info || !line->methods.new_info);
    bool is_called_differently =
        line && !are_within_factor(line->calls[OLD], line->calls[NEW], limits.more_calls);
    if (account->is_edited)
        return account;
    FOR_EACH (edit, times->accounts) {
        if (!is_warm_edit(edit->line))
            continue;
        bool is_caller = account_calls(edit, account);
        if (is_called_differently && (first ? first->main_call.caller == edit->line : is_caller))
            return edit;
        any = edit;
        edits++;
        if (is_caller || account_calls(account, edit)) {
            neighbour = edit;
            neighbours++;
        }
    }
    return is_one_sided ? account : edits == 1 ? any : neighbours == 1 ? neighbour : account;
}

/* Whoever accepts a method's rise in the estimate has accepted the time that comes with it. */
static const char *reason_to_accept(const struct ledger *ledger, const struct time_account *account)
{
    for (enum cost_part part = 0; account->line && part < COST_PART_COUNT; part++) {
        if (account->line->reasons[part])
            return account->line->reasons[part];
    }
    if (ledger->bytes.accepted &&
        !compare_optional_names(account->names[NEW], ledger->bytes.methods[NEW]->name))
        return ledger->bytes.accepted;
    struct acceptable rise = {account_name(account), NULL, CHANGE_TIME, SEVERITY_REGRESSION};
    return rise.method ? policy_accepts(ledger->options->policy, rise, ledger->is_entry_used)
                       : NULL;
}

static void accept_time(struct time_ledger *times, const struct ledger *ledger)
{
    FOR_EACH (account, times->accounts) {
        if (account_rise(account) <= 0)
            continue;
        account->accepted = reason_to_accept(ledger, account);
        account->accepted =
            account->accepted ? account->accepted : reason_to_accept(ledger, account->cause);
        /* A call that is no longer inlined moves its time into the callee. */
        FOR_EACH (caller, times->accounts) {
            if (!account->accepted && caller->line && caller->line->reasons[COST_DISPATCH] &&
                account_calls(caller, account))
                account->accepted = caller->line->reasons[COST_DISPATCH];
        }
        times->accepted += account->accepted ? account_rise(account) * limits.slop : 0;
    }
}

struct error *time_ledger_build(struct time_ledger *times, const struct ledger *ledger)
{
    const struct reading *reading = ledger->options->reading;
    for (enum side side = OLD; side < SIDES; side++)
        times->samples[side] =
            reading_has_pairs(reading) ? reading->samples[side] : ledger->samples[side];
    if (!reading_has_pairs(reading)) {
        TRY(measure_by_yardstick(ledger, times->samples, &times->sampled));
        if (!times->sampled.is_known)
            return NULL;
        set_sampled_scales(times);
    } else if (times->samples[OLD] && times->samples[NEW]) {
        set_scales(times, reading);
    } else {
        /* Nothing can then tell an accepted rise from another. */
        times->accepted = ledger->accepted.high > 0 && reading->why_unsampled ? HUGE_VAL : 0;
        return NULL;
    }
    TRY(open_accounts(times, ledger));
    FOR_EACH (account, times->accounts)
        account->cause = find_cause(times, account);
    if (ledger->options->policy)
        accept_time(times, ledger);
    return NULL;
}
