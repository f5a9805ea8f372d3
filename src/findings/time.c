#include "findings/time.h"

#include "findings/cost_causes.h"
#include "findings/remarks.h"
#include "findings/time_lines.h"
#include "model/describe.h"
#include "model/kept_samples.h"

#include <math.h>

enum { MOST_PLACES = 6 };

static const struct {
    double least_part; /* of the measured change, for any place but the first */
    double drift;      /* how far the time of unedited code moves between runs */
    /* The part of a change in time that an estimate must reach to explain it. */
    double by_decision, by_count;
} limits = {.least_part = 0.1, .drift = 0.08, .by_decision = 0.05, .by_count = 0.25};

/* By the side that takes longer. */
static const struct rule own_rules[SIDES] = {
    {"time-fell", CHANGE_TIME, SEVERITY_IMPROVEMENT, "less time",
     "Samples under the real JIT show less time here.", NULL, NULL},
    {"time-rose", CHANGE_TIME, SEVERITY_REGRESSION, "more time",
     "Samples under the real JIT show the extra time here, and the counts do not explain it.", NULL,
     NULL}};
static const struct rule caused_rules[SIDES] = {
    {"edit-saves-time", CHANGE_TIME, SEVERITY_IMPROVEMENT, "an edit saves time elsewhere",
     "This method was edited, and code that was not now takes less time.", NULL, NULL},
    {"edit-costs-time", CHANGE_TIME, SEVERITY_REGRESSION, "an edit costs time elsewhere",
     "This method was edited, and code that was not now takes more time.", NULL, NULL}};

struct explanation {
    struct comparison *comparison;
    enum side dearer;
    double impact, sign; /* of the change in time */
    size_t counted;      /* the changes that came from the counts */
};

struct error *make_room_for_time(struct comparison *comparison)
{
    change_vector *changes = &comparison->changes;
    while (comparison->times->accounts.length &&
           changes->capacity < changes->length + (size_t)2 * MOST_PLACES)
        TRY_ALLOCATE(vector_grow(changes, sizeof *changes->items));
    return NULL;
}

static bool is_in(const struct change *change, const struct time_account *account)
{
    return account_name(account) && !strcmp(change->method, account_name(account));
}

/* Inlining moves time from a callee to its caller, and the end of inlining moves it back. */
static bool is_in_neighbour(const struct explanation *explanation, const struct change *change,
                            const struct time_account *account)
{
    FOR_EACH (other, explanation->comparison->times->accounts) {
        if (is_in(change, other) &&
            (account_calls(other, account) || account_calls(account, other)))
            return true;
    }
    return false;
}

/* Which way a branch goes follows from the data, and is no decision that costs time by itself. */
static bool is_decision(const struct change *change)
{
    enum change_kind kind = change->rule->kind;
    return !change->is_about_cost && !kind_is_about_work(kind) && kind != CHANGE_BRANCH &&
           kind != CHANGE_SWITCH;
}

/*
 * A count explains the time if it is at the cause, and large enough. A decision of the compiler
 * does so where it was taken, and in code that was not edited however little it was estimated to
 * cost.
 */
static bool explains(const struct explanation *explanation, const struct change *change,
                     const struct time_account *account, const struct time_account *cause)
{
    const struct change *head = change->cause ? change->cause : change;
    double part = head->impact / account_rise(account);
    if (head->severity != own_rules[explanation->dearer].severity ||
        (head->line && head->line->is_generated))
        return false;
    if (is_decision(head) && account->is_edited && is_in(change, account))
        return part >= limits.by_decision;
    if (is_decision(head) && !account->is_edited && head->old_site && head->new_site &&
        (is_in(change, account) || is_in_neighbour(explanation, change, account)))
        return true;
    return part >= limits.by_count &&
           (is_in(head, cause) || (is_in(change, cause) && head->line && head->line->is_edited));
}

static struct change *find_counted(const struct explanation *explanation,
                                   const struct time_account *account,
                                   const struct time_account *cause)
{
    struct change *changes = explanation->comparison->changes.items, *best = NULL;
    for (struct change *change = changes; change < changes + explanation->counted; change++) {
        struct change *head = change->cause ? changes + (change->cause - changes) : change;
        if (head < changes + explanation->counted &&
            (!best || fabs(head->impact) > fabs(best->impact)) &&
            explains(explanation, change, account, cause))
            best = head;
    }
    return best;
}

static void put_time(struct buffer *out, const struct time_ledger *times,
                     const struct time_account *account, enum side side, int32_t line)
{
    static const char *const keys[] = {KEY_RUNNING, KEY_COLLECTOR, KEY_LOCK, KEY_WAITING, NULL},
                             *const words[] = {"", " in the collector", " blocked on a lock",
                                               " waiting"};
    const struct section_entry *entry = dearest_entry(times, account, side, line);
    put_format(out, "%.1f%% of the old run's time", account->own[side] * 100);
    int key = entry ? slice_find_word(slice_of(entry->key), keys) : -1;
    if (key < 0 || (line == WHOLE && !key && !entry->name))
        return;
    put_format(out, "; %.1f%%%s", time_of_entry(times, side, entry) * 100, words[key]);
    if (entry->name)
        put_format(out, " in %s", entry->name);
    if (line != WHOLE)
        put_format(out, " at line %d", line);
}

static uint32_t line_in_new(const struct explanation *explanation,
                            const struct time_account *account)
{
    int32_t lines[SIDES];
    find_dearest_lines(explanation->comparison->times, account, explanation->dearer, lines);
    return lines[NEW] > 0 ? (uint32_t)lines[NEW] : 0;
}

/*
 * Changes point to their causes, so the vector must not grow into new memory here;
 * make_room_for_time() has reserved enough.
 */
static struct error *add_finding(struct explanation *explanation,
                                 const struct time_account *account, struct change **added)
{
    struct comparison *comparison = explanation->comparison;
    struct arena *arena = &comparison->findings->arena;
    const struct ledger_line *line = account->line;
    struct change change = {&caused_rules[explanation->dearer],
                            .severity = caused_rules[explanation->dearer].severity,
                            .method =
                                account_name(account) ? account_name(account) : OUTSIDE_METHODS,
                            .old_info = line ? line->methods.old_info : NULL,
                            .new_info = line ? line->methods.new_info : NULL,
                            .why = caused_rules[explanation->dearer].why,
                            .is_about_cost = true,
                            .sampled_line = line_in_new(explanation, account)};
    if (!change.new_info && (account->names[NEW] || !change.old_info))
        TRY_ALLOCATE(change.new_info = arena_copy(
                         arena,
                         &(struct profiling_info){
                             .name = change.method, .runs = 1, .line = change.sampled_line},
                         1, sizeof *change.new_info));
    int32_t lines[SIDES];
    find_dearest_lines(comparison->times, account, explanation->dearer, lines);
    for (enum side side = OLD; side < SIDES; side++) {
        put_time(&comparison->text, comparison->times, account, side, lines[side]);
        TRY(buffer_take(&comparison->text, arena,
                        side == OLD ? &change.old_text : &change.new_text));
    }
    TRY_ALLOCATE(VECTOR_PUSH(&comparison->changes, change));
    *added = &comparison->changes.items[comparison->changes.length - 1];
    return NULL;
}

static struct error *find_or_add_head(struct explanation *explanation,
                                      const struct time_account *cause, struct change **head)
{
    change_vector *changes = &explanation->comparison->changes;
    for (*head = changes->items + explanation->counted; *head < changes->items + changes->length;
         ++*head) {
        if (!(*head)->cause && is_in(*head, cause))
            return NULL;
    }
    return add_finding(explanation, cause, head);
}

static void put_beneath(change_vector *changes, struct change *symptom, const struct change *head)
{
    FOR_EACH (change, *changes) {
        if (change == symptom || change->cause == symptom)
            change->cause = head;
    }
}

/* `leading` is the decision that explains the most time, or NULL. */
static struct error *explain_account(struct explanation *explanation,
                                     const struct time_account *account, struct change *leading)
{
    struct change *head = find_counted(explanation, account, account->cause), *own;
    /* The VM's own helpers, as for a megamorphic access, may hide who called them. */
    head = head || account_name(account) ? head : leading;
    if (head) {
        head->measured += account_rise(account);
        if (is_in(head, account))
            head->sampled_line = line_in_new(explanation, account);
        return NULL;
    }
    TRY(find_or_add_head(explanation, account->cause, &head));
    own = head;
    if (account->cause != account) {
        struct change *symptom = find_counted(explanation, account, account);
        if (symptom && fabs(symptom->measured) <= 0)
            put_beneath(&explanation->comparison->changes, symptom, head);
        TRY(add_finding(explanation, account, &own));
        own->cause = head;
        own->impact = account_rise(account);
    }
    own->rule = &own_rules[explanation->dearer];
    own->why = own->rule->why;
    own->own_impact = account_rise(account);
    head->impact = head->measured += account_rise(account);
    return NULL;
}

/* How far its time moved the way that the whole did, beyond what chance does to unedited code. */
static double weight_of(const struct explanation *explanation, const struct time_account *account)
{
    return explanation->sign * account_rise(account) -
           (account->is_edited ? 0 : limits.drift * fmin(account->own[OLD], account->own[NEW]));
}

/*
 * The sum of the methods that are too small for a baseline to list. A full profile lists them one
 * by one, so the sum always seems to have changed.
 */
static bool is_remainder(const struct time_account *account)
{
    return !compare_optional_names(account_name(account), OTHER_METHODS);
}

static size_t choose_largest(const struct explanation *explanation,
                             const struct time_account *chosen[MOST_PLACES])
{
    const struct comparison *comparison = explanation->comparison;
    double least = -HUGE_VAL, last = HUGE_VAL;
    for (size_t count = 0; count < MOST_PLACES; count++) {
        const struct time_account *next = NULL;
        FOR_EACH (account, comparison->times->accounts) {
            double weight = weight_of(explanation, account);
            if (!account->accepted && !is_remainder(account) &&
                explanation->sign * account_rise(account) > 0 && weight < last &&
                weight > (next ? weight_of(explanation, next) : least))
                next = account;
        }
        if (!next)
            return count;
        chosen[count] = next;
        last = weight_of(explanation, next);
        least = limits.least_part * fabs(explanation->impact);
    }
    return MOST_PLACES;
}

static struct error *explain_largest(struct explanation *explanation)
{
    const struct time_account *chosen[MOST_PLACES];
    size_t count = choose_largest(explanation, chosen), first = 0;
    while (first + 1 < count && !account_name(chosen[first]))
        first++;
    struct change *leading = count ? find_counted(explanation, chosen[first], chosen[first]) : NULL;
    for (size_t i = 0; i < count; i++)
        TRY(explain_account(explanation, chosen[i],
                            leading && is_decision(leading) ? leading : NULL));
    return NULL;
}

/* A cost that is too small to explain its method's time is still part of the same finding. */
static void gather_estimates(const struct explanation *explanation)
{
    change_vector *changes = &explanation->comparison->changes;
    struct change *timed = changes->items + explanation->counted;
    for (struct change *head = timed; head < changes->items + changes->length; head++) {
        for (struct change *change = changes->items; !head->cause && change < timed; change++) {
            if (!change->cause && change->is_about_cost && change->severity == head->severity &&
                fabs(change->measured) <= 0 && !strcmp(change->method, head->method))
                put_beneath(changes, change, head);
        }
    }
}

/* An estimate that goes against the clock stands only if the samples show it in that method. */
static void doubt_estimates(const struct explanation *explanation)
{
    struct comparison *comparison = explanation->comparison;
    double budget = comparison->options->budget;
    double against = comparison->verdict->ruling == RULING_FAIL ? -1 : 1;
    FOR_EACH (change, comparison->changes) {
        bool is_seen = false;
        if (!is_finding(change) || against * change->impact <= budget)
            continue;
        FOR_EACH (account, comparison->times->accounts)
            is_seen |= is_in(change, account) &&
                       against * account_rise(account) >
                           fmax(budget, against * change->impact * limits.by_count);
        if (!is_seen) {
            change->severity = SEVERITY_NOTE;
            change->why = comparison->verdict->is_by_clock
                              ? "The clock does not bear this estimate out."
                              : "The samples do not bear this estimate out.";
        }
    }
}

static struct error *remark(struct comparison *comparison, const char *lead, const char *why)
{
    if (!why)
        return NULL;
    put_format(&comparison->text, "%s %s", lead, why);
    return take_remark(comparison);
}

static struct error *remark_on_reading(struct comparison *comparison, const struct reading *reading)
{
    TRY(reading_has_pairs(reading)
            ? remark(comparison, "timed in turns, which is less exact:", reading->why_in_turns)
            : remark(comparison, "not timed:", reading->why_not));
    return remark(comparison, "the time could not be sampled:", reading->why_unsampled);
}

struct error *explain_time(struct comparison *comparison)
{
    const struct verdict *verdict = comparison->verdict;
    const struct reading *reading = comparison->options->reading;
    if (!verdict)
        return NULL;
    TRY(reading ? remark_on_reading(comparison, reading) : NULL);
    if (!(verdict->is_by_clock || verdict->samples_agree) || !comparison->times->accounts.length)
        return NULL;
    bool has_risen = verdict->ruling != RULING_PASS;
    struct explanation explanation = {comparison, has_risen ? NEW : OLD,
                                      verdict->is_by_clock ? verdict->measured.impact
                                                           : comparison->times->sampled.impact,
                                      has_risen ? 1 : -1, comparison->changes.length};
    if (verdict->is_by_clock || verdict->is_by_samples)
        doubt_estimates(&explanation);
    TRY(has_risen || verdict->has_gain ? explain_largest(&explanation) : NULL);
    gather_estimates(&explanation);
    FOR_EACH (change, comparison->changes)
        change->is_brief = fabs(change->measured) <= 0;
    return NULL;
}
