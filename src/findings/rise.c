#include "findings/rise.h"

#include "findings/accept.h"
#include "findings/callbacks.h"
#include "findings/explain.h"

enum { MOST_ADDED = 5 };

const struct rule rise_rules[RISE_RULE_COUNT] = {
    [UNTRACED_ROSE] = {"untraced-rose", CHANGE_WORK, SEVERITY_REGRESSION,
                       "more cost outside the included methods",
                       "It is called from code that ran too rarely to be profiled, such as main(), "
                       "so that line is not known.",
                       NULL, NULL},
    [SMALL_METHODS_ROSE] =
        {"small-methods-rose", CHANGE_WORK, SEVERITY_REGRESSION, "many small rises",
         "No single method explains the rise. This is the largest of those that share it.", NULL,
         NULL},
    [CALLBACK_EDITED] = {"callback-edited", CHANGE_WORK, SEVERITY_REGRESSION,
                         "an edit makes a library do more",
                         "The library calls this method back, and the calls of it that stand below "
                         "now cost more, although their own code is the same.",
                         NULL, NULL}};

/* `shares` are fractions of the old run. */
static struct error *add_finding(struct comparison *comparison, struct change change,
                                 const double shares[SIDES])
{
    const char **texts[SIDES] = {&change.old_text, &change.new_text};
    for (enum side side = OLD; side < SIDES; side++) {
        put_format(&comparison->text, "%.1f%% of the old run", shares[side] * 100);
        TRY(buffer_take(&comparison->text, &comparison->findings->arena, texts[side]));
    }
    change.severity = change.rule->severity;
    change.why = change.rule->why;
    change.method = change.new_info->name;
    change.is_about_cost = true;
    change.impact = change.own_impact = shares[NEW] - shares[OLD];
    TRY_ALLOCATE(VECTOR_PUSH(&comparison->changes, change));
    return NULL;
}

/* The left-out method where untraced cost grew most, or NULL if each is too small to be named. */
static const char *dearest_untraced(const struct comparison *comparison)
{
    section_list entries = sections_tagged(comparison->headers[NEW]->sections, SECTION_UNTRACED);
    const char *dearest = NULL;
    double most = 0;
    FOR_EACH (entry, entries) {
        struct section_entry *was =
            (struct section_entry *)sections_find(comparison->headers[OLD]->sections, *entry);
        struct cost costs[SIDES] = {
            ledger_price(comparison->ledger, OLD, (section_list){was, was != NULL}),
            ledger_price(comparison->ledger, NEW, (section_list){entry, 1})};
        if (entry->name && cost_rise(costs) > most) {
            most = cost_rise(costs);
            dearest = entry->name;
        }
    }
    return dearest;
}

static struct error *add_untraced(struct comparison *comparison)
{
    const struct cost *untraced = comparison->ledger->untraced;
    const char *name = dearest_untraced(comparison);
    struct profiling_info left_out = {.name = name ? name : "(methods that are left out)",
                                      .runs = 1};
    struct change change = {
        &rise_rules[UNTRACED_ROSE],
        .new_info = arena_copy(&comparison->findings->arena, &left_out, 1, sizeof left_out)};
    TRY_ALLOCATE(change.new_info);
    return add_finding(comparison, change,
                       (double[]){cost_total(&untraced[OLD]), cost_total(&untraced[NEW])});
}

/* `rise` is what no other finding explains. */
static struct error *add_small_methods(struct comparison *comparison, double rise)
{
    const struct ledger_line *largest = NULL;
    double most = 0;
    FOR_EACH (line, comparison->ledger->lines) {
        double own = cost_rise(line->costs) - cost_total(&line->accepted);
        if (line->methods.new_info && (!largest || own > most)) {
            largest = line;
            most = own;
        }
    }
    if (!largest)
        return NULL;
    struct change change = {&rise_rules[SMALL_METHODS_ROSE], .old_info = largest->methods.old_info,
                            .new_info = largest->methods.new_info};
    return add_finding(comparison, change, (double[]){1, 1 + rise});
}

/* What of the change's impact is neither accepted nor offset within its cluster. */
static double net_rise(const struct change *change)
{
    const struct ledger_line *cluster = change->line ? change->line->cluster : NULL;
    return cluster ? MIN_OF(change->impact, cost_total(&cluster->net) - cluster->net_accepted)
                   : change->impact;
}

static bool counts_have_failed(const struct comparison *comparison)
{
    const struct ledger *ledger = comparison->ledger;
    return comparison->verdict->ruling == RULING_FAIL &&
           ledger->impact - ledger->accepted.low > comparison->options->budget;
}

/* A rise may be spread over changes that are each too small for a finding, and so are notes. */
struct error *show_where_cost_rose(struct comparison *comparison)
{
    const struct ledger *ledger = comparison->ledger;
    double rise = ledger->impact - ledger->accepted.low, explained = 0;
    bool has_failed = counts_have_failed(comparison);
    size_t added = 0;
    if (cost_rise(ledger->untraced) >
        (has_failed ? MIN_OF(comparison->options->budget, rise / 4) : comparison->options->budget))
        TRY(add_untraced(comparison));
    if (!has_failed)
        return add_edited_callbacks(comparison);
    sort_changes(comparison);
    FOR_EACH (change, comparison->changes) {
        if (change->rule->severity != SEVERITY_REGRESSION || net_rise(change) <= 0 ||
            cost_is_accepted(comparison, change))
            continue;
        if (change->severity == SEVERITY_NOTE && explained < rise / 2 && added++ < MOST_ADDED) {
            change->severity = SEVERITY_REGRESSION;
            change->why = change->rule->why;
        }
        explained += change->severity == SEVERITY_REGRESSION ? net_rise(change) : 0;
    }
    return explained > 0 ? add_edited_callbacks(comparison) : add_small_methods(comparison, rise);
}

/*
 * Whether the change alone exceeds the budget. A fall in related methods is normally set against
 * it, but a call that now sees more types is worth fixing even if its method does less work.
 */
static bool is_large_alone(const struct comparison *comparison, const struct change *change)
{
    bool is_worse_call = change->rule->kind == CHANGE_MORPHISM && !change->is_about_cost &&
                         change->old_site && change->new_site;
    return (is_worse_call ? change->own_impact : net_rise(change)) > comparison->options->budget;
}

void mark_brief_findings(struct comparison *comparison)
{
    bool has_risen = counts_have_failed(comparison) ||
                     (comparison->verdict->ruling == RULING_UNJUDGED &&
                      comparison->ledger->impact > comparison->options->budget);
    double largest = 0;
    FOR_EACH (change, comparison->changes) {
        change->is_brief = change->cause || change->severity != SEVERITY_REGRESSION ||
                           change->impact <= 0 ||
                           !(has_risen || is_large_alone(comparison, change));
        largest = MAX_OF(largest, change->is_brief ? 0 : change->impact);
    }
    FOR_EACH (change, comparison->changes)
        change->is_brief |= change->impact < largest / 10;
}
