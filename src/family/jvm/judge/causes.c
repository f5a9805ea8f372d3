/* One cause, one finding: which changes merely follow from another. */
#include "family/jvm/judge/stages.h"

#include "diff/cost_causes.h"
#include "diff/measure.h"
#include "family/jvm/judge/callees.h"
#include "family/jvm/judge/echoes.h"

/*
 * Calls that may reach very many methods could make tracing quadratic, so it stops after this many.
 */
enum { MOST_STEPS = 20000000 };

struct tracer {
    struct callee_index index;
    VECTOR(const struct change *) queue; /* followers whose own calls are still to be traced */
    callee_list counted;                 /* what the method that is being traced may call */
    struct name_table traced;            /* by the addresses of a method's two records */
    double runs[SIDES];
    size_t steps;
};

static void tracer_deinit(struct tracer *tracer)
{
    vector_release(&tracer->queue);
    vector_release(&tracer->counted);
    name_table_deinit(&tracer->traced);
    callee_index_deinit(&tracer->index);
}

static struct error *follow(struct tracer *tracer, const struct callee *callee,
                            const struct change *finding)
{
    if (callee->change == finding)
        return NULL;
    callee->change->cause = finding;
    TRY_ALLOCATE(VECTOR_PUSH(&tracer->queue, callee->change));
    return NULL;
}

static struct error *follow_site(struct tracer *tracer, const struct site *site,
                                 const struct change *finding)
{
    TRY(find_callees_of(&tracer->index, site));
    FOR_EACH (callee, tracer->index.found)
        TRY(follow(tracer, *callee, finding));
    return NULL;
}

static struct error *count_calls(struct tracer *tracer, const struct profiling_info *caller,
                                 enum side side)
{
    for (size_t i = 0; caller && i < caller->sites.length && tracer->steps < MOST_STEPS; i++) {
        TRY(find_callees_of(&tracer->index, &caller->sites.items[i]));
        tracer->steps += tracer->index.found.length;
        FOR_EACH (found, tracer->index.found) {
            struct callee *callee = *found;
            if (callee->last_tracing != tracer->traced.length) {
                callee->last_tracing = tracer->traced.length;
                callee->calls[OLD] = callee->calls[NEW] = 0;
                TRY_ALLOCATE(VECTOR_PUSH(&tracer->counted, callee));
            }
            callee->calls[side] += (double)caller->sites.items[i].count / tracer->runs[side];
        }
    }
    return NULL;
}

/*
 * What the method of `change` calls more often than it did, or less. Once is enough for a method.
 */
static struct error *follow_changed_calls(struct tracer *tracer, const struct change *change,
                                          const struct change *finding)
{
    const struct profiling_info *infos[SIDES] = {change->old_info, change->new_info};
    struct name_entry *traced =
        name_table_add(&tracer->traced, &tracer->index.arena, (const char *)infos, sizeof infos);
    TRY_ALLOCATE(traced);
    if (traced->number++)
        return NULL;
    tracer->counted.length = 0;
    for (enum side side = OLD; side < SIDES; side++)
        TRY(count_calls(tracer, infos[side], side));
    FOR_EACH (callee, tracer->counted) {
        if (!are_within_factor((*callee)->calls[OLD], (*callee)->calls[NEW], 1.2))
            TRY(follow(tracer, *callee, finding));
    }
    return NULL;
}

static struct error *follow_change(struct tracer *tracer, const struct change *change,
                                   const struct change *finding)
{
    enum change_kind kind = change->rule->kind;
    if (kind == CHANGE_MORPHISM || kind == CHANGE_RECEIVER || kind == CHANGE_SITE) {
        TRY(follow_site(tracer, change->old_site, finding));
        return follow_site(tracer, change->new_site, finding);
    }
    if (kind != CHANGE_BRANCH && kind != CHANGE_SWITCH)
        return kind_is_about_work(kind) ? follow_changed_calls(tracer, change, finding) : NULL;
    TRY(find_callees_named(&tracer->index, change->method));
    FOR_EACH (own, tracer->index.found)
        TRY((*own)->change->new_info == change->new_info ? follow(tracer, *own, finding) : NULL);
    return follow_changed_calls(tracer, change, finding);
}

static struct error *trace_callees(struct tracer *tracer, const struct change *finding)
{
    tracer->queue.length = 0;
    TRY_ALLOCATE(VECTOR_PUSH(&tracer->queue, finding));
    for (size_t i = 0; i < tracer->queue.length; i++)
        TRY(follow_change(tracer, tracer->queue.items[i], finding));
    return NULL;
}

/* An exception or a trap that the VM noted follows from the cost of them in the same method. */
static struct error *group_events(change_vector *changes)
{
    CLEANUP(name_table_deinit) struct name_table costly = {0};
    FOR_EACH (change, *changes) {
        if (change->severity == SEVERITY_NOTE ||
            (change->rule->kind != CHANGE_EXCEPTION && change->rule->kind != CHANGE_DEOPTIMIZATION))
            continue;
        struct name_entry *first =
            name_table_add(&costly, NULL, change->method, strlen(change->method));
        TRY_ALLOCATE(first);
        if (change->is_about_cost && change->impact > 0 && !first->pointer)
            first->pointer = change;
        else if (!change->is_about_cost && change->severity == SEVERITY_REGRESSION &&
                 !change->cause)
            change->cause = first->pointer;
    }
    return NULL;
}

struct error *jvm_find_causes(struct comparison *comparison)
{
    change_vector *changes = &comparison->changes;
    CLEANUP(tracer_deinit)
    struct tracer tracer = {
        .runs = {(double)comparison->headers[OLD]->runs, (double)comparison->headers[NEW]->runs}};
    CLEANUP(echo_index_deinit) struct echo_index echoes = {0};
    if (comparison->diff->has_cost) {
        TRY(group_by_new_type(changes));
        TRY(group_events(changes));
    }
    FOR_EACH (change, *changes) {
        if (kind_is_about_work(change->rule->kind) && !change->cause)
            TRY(callee_index_add(&tracer.index, change));
        TRY(echo_index_add(&echoes, change));
    }
    /* Findings at sites go first: they say why a callee's work changed, and a method's do not. */
    for (int of_sites = 1; of_sites >= 0; of_sites--) {
        FOR_EACH (finding, *changes) {
            if (!is_finding(finding) || (change_site(finding) != NULL) != of_sites)
                continue;
            TRY(trace_callees(&tracer, finding));
            if (of_sites)
                claim_echoes(&echoes, finding);
        }
    }
    return NULL;
}
