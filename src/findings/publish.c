/* Copies the changes that a report shows into the findings. */
#include "findings/publish.h"

#include "findings/decide_cost.h"
#include "findings/origins.h"

#include <math.h>

/*
 * Findings stand before notes. Among them come what was measured, then the rises that matter, then
 * the rest by size, up or down. Ties keep the order of sort_changes(), which is that of addresses.
 */
static int compare_by_cause(const void *a_pointer, const void *b_pointer)
{
    const struct change *a = *(const struct change *const *)a_pointer,
                        *b = *(const struct change *const *)b_pointer;
    const struct change *a_head = a->cause ? a->cause : a, *b_head = b->cause ? b->cause : b;
    int order = COMPARE(a_head->severity == SEVERITY_NOTE && !a_head->accepted,
                        b_head->severity == SEVERITY_NOTE && !b_head->accepted);
    order = order ? order : COMPARE(fabs(b_head->measured), fabs(a_head->measured));
    order = order ? order : COMPARE(b_head->is_urgent, a_head->is_urgent);
    order = order ? order : COMPARE(fabs(b_head->impact), fabs(a_head->impact));
    order = order ? order : COMPARE(a_head, b_head);
    order = order ? order : COMPARE(a->cause != NULL, b->cause != NULL);
    order = order ? order : COMPARE(fabs(b->impact), fabs(a->impact));
    return order ? order : COMPARE(a, b);
}

/* Generated code has no line to look at, so a copy of its finding stands at the call of it. */
static struct error *add_stand_in(struct comparison *comparison, const struct change *change,
                                  const struct change **added)
{
    struct findings *findings = comparison->findings;
    enum side side = change->new_info ? NEW : OLD;
    struct origin_of_calls call = main_origin(comparison->ledger, side, change->line);
    if (!call.caller)
        return NULL;
    const struct method_pair *caller = &call.caller->methods;
    const struct site *site = site_to_show(&findings->arena, info_on(caller, side), call.index);
    bool is_in_new = side == NEW || !call.caller->is_edited;
    struct change head = {change->rule,
                          change->severity,
                          latest_info(caller)->name,
                          caller->old_info,
                          caller->new_info,
                          .old_site = is_in_new ? NULL : site,
                          .new_site = is_in_new ? site : NULL,
                          .has_index = is_in_new,
                          .old_text = change->old_text,
                          .new_text = change->new_text,
                          .executions = change->executions,
                          .impact = change->impact,
                          .measured = change->measured,
                          .is_about_cost = true,
                          .is_urgent = change->is_urgent,
                          .is_brief = change->is_brief,
                          .line = call.caller,
                          .part = change->part};
    TRY_ALLOCATE(site);
    put_format(&comparison->text, "It happens in generated code that this call leads to. %s",
               change->why);
    TRY(buffer_take(&comparison->text, &findings->arena, &head.why));
    *added = &findings->changes.items[findings->changes.length];
    findings->changes.items[findings->changes.length++] = head;
    findings->totals[head.severity]++;
    return NULL;
}

static bool needs_stand_in(const struct change *change)
{
    return !change->cause && change->severity != SEVERITY_NOTE && change->line &&
           change->line->is_generated;
}

/*
 * A regression whose cost fell, or an improvement whose cost rose, is only a change. Under a gate
 * on findings the label decides the verdict, so there it stays.
 */
static void settle_label(const struct comparison *comparison, struct change *change)
{
    const struct diff_options *options = comparison->options;
    if (options->has_budget && change->severity != SEVERITY_NOTE &&
        change_goes_against_its_rule(change))
        change->severity = SEVERITY_CHANGE;
    change->is_urgent = comparison->ledger->has_cost && change->severity == SEVERITY_REGRESSION &&
                        (!change->is_brief || change->impact > options->budget);
}

struct error *publish_changes(struct comparison *comparison)
{
    struct findings *findings = comparison->findings;
    CLEANUP(vector_release) VECTOR(const struct change *) listed = {0};
    size_t stand_ins = 0;
    FOR_EACH (change, comparison->changes) {
        settle_label(comparison, change);
        stand_ins += needs_stand_in(change);
        bool wanted = comparison->options->all ||
                      (change->cause ? change->cause : change)->severity != SEVERITY_NOTE;
        TRY_ALLOCATE(!wanted || VECTOR_PUSH(&listed, change));
    }
    SORT(listed, compare_by_cause);
    TRY_ALLOCATE(findings->changes.items = arena_allocate(
                     &findings->arena, listed.length + stand_ins, sizeof *findings->changes.items));
    const struct change *cause = NULL;
    FOR_EACH (source, listed) {
        const struct change *stand_in = NULL;
        TRY(needs_stand_in(*source) ? add_stand_in(comparison, *source, &stand_in) : NULL);
        struct change *change = &findings->changes.items[findings->changes.length++];
        *change = **source;
        if (stand_in) {
            cause = stand_in;
            change->impact = change->own_impact;
            change->measured = 0;
        }
        if (change->cause || stand_in)
            change->cause = cause;
        else
            cause = change;
        if (change->severity != SEVERITY_NOTE)
            ++*(change->cause ? &findings->followers : &findings->totals[change->severity]);
    }
    TRY_ALLOCATE(ARENA_COPY_LIST(&findings->arena, &findings->remarks, comparison->remarks));
    return NULL;
}
