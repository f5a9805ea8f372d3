#include "findings/explain.h"

#include "findings/callbacks.h"
#include "findings/cost_causes.h"
#include "findings/decide_cost.h"
#include "findings/judge.h"
#include "findings/measure.h"
#include "model/describe.h"

void put_work_evidence(struct buffer *out, const struct comparison *comparison, enum side side)
{
    const struct profiling_info *info = comparison->infos[side];
    if (!info) {
        put_string(out, absence_on(comparison, side));
        return;
    }
    double share = share_of_work(comparison, side, comparison->work[side].mean);
    put_percent(out, (uint32_t)MIN_OF(share * SHARE_ALL + 0.5, SHARE_ALL));
    put_string(out, " of the work (");
    put_grouped(out, profiling_info_work(info) / comparison->headers[side]->runs);
    put_string(out, " a run)");
}

void put_method_reasons(struct buffer *out, const struct comparison *comparison, enum side side)
{
    put_reason_names(out, comparison->infos[side]->deoptimizations);
}

static void put_what_site_saw(struct buffer *out, const struct comparison *comparison,
                              enum side side)
{
    if (comparison->sites[side])
        put_site_evidence(out, comparison->headers[side]->family, comparison->sites[side],
                          comparison->infos[side]->runs);
    else
        put_string(out, absence_on(comparison, side));
}

/* Executions in one run of the method, or of the site. */
static uint64_t executions_on(const struct comparison *comparison, enum side side)
{
    const struct profiling_info *info = comparison->infos[side];
    bool whole_method = !subject_is_site(comparison);
    if (!info || (!whole_method && !comparison->sites[side]))
        return 0;
    return (whole_method ? profiling_info_work(info) : comparison->samples[side]) /
           MAX_OF(info->runs, 1);
}

/* Stable, so that types which OLD lacks stay in NEW's order. */
static void sort_by_old_share(struct outcome *outcomes, size_t length)
{
    for (size_t i = 1; i < length; i++) {
        for (size_t at = i; at && outcomes[at].old_share > outcomes[at - 1].old_share; at--) {
            struct outcome moved = outcomes[at];
            outcomes[at] = outcomes[at - 1];
            outcomes[at - 1] = moved;
        }
    }
}

/* If there are too many to show, the small ones are summed as "other". */
static struct error *copy_outcomes(struct comparison *comparison, struct change *change)
{
    enum { MOST_SHOWN = 12 };
    struct outcome *shown =
        arena_allocate(&comparison->findings->arena, MOST_SHOWN + 1, sizeof *shown);
    TRY_ALLOCATE(change->outcomes.items = shown);
    struct outcome rest = {.label = "other"};
    bool crowded = comparison->outcomes.length > MOST_SHOWN;
    FOR_EACH (outcome, comparison->outcomes) {
        uint32_t most = MAX_OF(outcome->shares[OLD], outcome->shares[NEW]);
        bool came_or_went = most && !MIN_OF(outcome->shares[OLD], outcome->shares[NEW]);
        if (change->outcomes.length < MOST_SHOWN &&
            (!crowded || came_or_went || most >= SHARE_ALL / 50)) {
            shown[change->outcomes.length++] =
                (struct outcome){outcome->label, outcome->shares[OLD], outcome->shares[NEW]};
        } else {
            rest.old_share += outcome->shares[OLD];
            rest.new_share += outcome->shares[NEW];
        }
    }
    if (comparison->outcomes_are_types)
        sort_by_old_share(shown, change->outcomes.length);
    rest.old_share += share_of(site_other(change->old_site), site_total(change->old_site));
    rest.new_share += share_of(site_other(change->new_site), site_total(change->new_site));
    if (rest.old_share || rest.new_share)
        shown[change->outcomes.length++] = rest;
    return NULL;
}

static struct error *add_impact(struct comparison *comparison, const struct claim *claim,
                                struct change *change)
{
    const struct cost_subject *cost = &comparison->cost;
    const struct family *family = comparison->headers[NEW]->family;
    change->line = cost->line;
    change->part = cost->part;
    change->is_about_cost = cost->is_whole_method;
    change->impact = claim->has_impact ? cost->sides[NEW] - cost->sides[OLD] : 0;
    change->own_impact =
        cost->callee ? 0 : change->impact; /* the callees have changes of their own */
    if (cost->is_whole_method)
        TRY(find_costly_place(comparison, change));
    const struct site *sites[SIDES] = {change->old_site, change->new_site};
    for (enum side side = OLD; side < SIDES && claim->has_impact && family->put_decision; side++) {
        /*
         * For a method's cost the site only shows where to look, so it is described only if the
         * compiler logged a decision there.
         */
        if (sites[side] &&
            (!cost->is_whole_method ||
             sections_at(comparison->infos[side]->sections, SECTION_DECISIONS, sites[side]->index)
                 .length))
            family->put_decision(&comparison->text, comparison->headers[side],
                                 comparison->infos[side], sites[side]);
        if (comparison->text.length)
            TRY(buffer_take(&comparison->text, &comparison->findings->arena,
                            &change->decisions[side]));
    }
    return NULL;
}

static struct error *explain_claim(struct comparison *comparison, const struct claim *claim)
{
    const struct rule *rule = claim->rule;
    struct change change = {
        .rule = rule,
        .severity = claim->doubt ? SEVERITY_NOTE : rule->severity,
        .method = subject_name(comparison),
        .old_info = comparison->infos[OLD],
        .new_info = comparison->infos[NEW],
        .old_site = comparison->sites[OLD],
        .new_site = comparison->sites[NEW],
        .moved = comparison->moved,
        .why = claim->doubt ? claim->doubt : rule->why,
        .executions = MAX_OF(executions_on(comparison, OLD), executions_on(comparison, NEW))};
    change.has_index =
        change.new_site || (change.old_site && change.new_info && !comparison->is_edited);
    const char **texts[SIDES] = {&change.old_text, &change.new_text};
    for (enum side side = OLD; side < SIDES; side++) {
        (rule->evidence ? rule->evidence : put_what_site_saw)(&comparison->text, comparison, side);
        TRY(buffer_take(&comparison->text, &comparison->findings->arena, texts[side]));
    }
    if (!rule->evidence && comparison->outcomes.length)
        TRY(copy_outcomes(comparison, &change));
    if (comparison->ledger->has_cost)
        TRY(add_impact(comparison, claim, &change));
    TRY_ALLOCATE(VECTOR_PUSH(&comparison->changes, change));
    return NULL;
}

struct error *explain_claims(struct comparison *comparison)
{
    FOR_EACH (claim, comparison->claims) {
        /* A note on work or cost is kept, since it is shown if a finding turns out to cause it. */
        if (!claim->doubt || comparison->options->all || claim->has_impact ||
            kind_is_about_work(claim->rule->kind))
            TRY(explain_claim(comparison, claim));
    }
    return NULL;
}

static int compare_sites(const struct site *a, const struct site *b)
{
    return a && b ? site_compare(a, b) : COMPARE(a != NULL, b != NULL);
}

static int compare_changes(const void *a_pointer, const void *b_pointer)
{
    const struct change *a = a_pointer, *b = b_pointer;
    int order = COMPARE(a->severity == SEVERITY_NOTE, b->severity == SEVERITY_NOTE);
    order = order ? order : COMPARE(b->impact, a->impact);
    order = order ? order : COMPARE(b->time_share, a->time_share);
    order = order ? order : COMPARE(b->executions, a->executions);
    order = order ? order : COMPARE(a->severity, b->severity);
    order = order ? order
                  : profiling_info_compare(a->new_info ? a->new_info : a->old_info,
                                           b->new_info ? b->new_info : b->old_info);
    order = order ? order : compare_sites(change_site(a), change_site(b));
    order = order ? order : COMPARE(a->rule->kind, b->rule->kind);
    return order ? order : strcmp(a->rule->title, b->rule->title);
}

void sort_changes(struct comparison *comparison)
{
    SORT(comparison->changes, compare_changes);
}

/*
 * Accepting a finding accepts its followers too. A regression beneath a harmless finding would slip
 * through with it, so a regression may follow only another regression.
 */
static bool may_follow(const struct change *change, const struct change *cause)
{
    return change->severity != SEVERITY_REGRESSION || cause->severity == SEVERITY_REGRESSION;
}

struct error *explain_causes(struct comparison *comparison)
{
    sort_changes(comparison);
    if (comparison->ledger->has_cost)
        TRY(find_causes_of_cost(comparison));
    if (comparison->judge->find_causes)
        TRY(comparison->judge->find_causes(comparison));
    FOR_EACH (change, comparison->changes) {
        if (change->cause && !may_follow(change, change->cause))
            change->cause = NULL;
    }
    follow_edited_callbacks(comparison);
    FOR_EACH (change, comparison->changes) {
        while (change->cause && change->cause->cause)
            change->cause = change->cause->cause;
    }
    sum_impacts(comparison);
    return NULL;
}
