/* One cause, one finding: which changes merely follow from another. */
#include "family/jvm/judge/stages.h"

#include "diff/cost_causes.h"
#include "diff/measure.h"
#include "family/jvm/name.h"

/* Findings are traced costliest first, until this many pairs have been looked at. */
enum { MOST_STEPS = 20000000 };

/* A method whose work changed. */
struct callee {
    struct change *change;
    struct jvm_method_name name;
};

struct tracer {
    VECTOR(struct callee) callees;
    VECTOR(const struct change *) queue; /* followers whose own calls are still to be traced */
    double runs[SIDES];
    size_t steps;
};

static void tracer_deinit(struct tracer *tracer)
{
    vector_release(&tracer->callees);
    vector_release(&tracer->queue);
}

/* Goes by the op's member name and the receivers seen, since the class hierarchy is unknown. */
static bool may_call(const struct site *site, const struct jvm_method_name *callee)
{
    if (!site || !jvm_site_is_call(site))
        return false;
    if (site->op) {
        struct slice holder = slice_of(site->op), opcode, member;
        if (!take_until(&holder, " ", &opcode) || !take_after_last(&holder, '.', &member) ||
            !slice_same(member, callee->name))
            return false;
        if (slice_same(holder, callee->holder) || site_other(site))
            return true;
    }
    FOR_EACH (row, site->rows) {
        if (slice_same(row_name_unnumbered(row->name), callee->holder))
            return true;
    }
    return false;
}

static double calls_per_run(struct tracer *tracer, const struct profiling_info *caller,
                            enum side side, const struct jvm_method_name *callee)
{
    double calls = 0;
    if (!caller)
        return 0;
    tracer->steps += caller->sites.length;
    FOR_EACH (site, caller->sites) {
        if (may_call(site, callee))
            calls += (double)site->count;
    }
    return calls / tracer->runs[side];
}

/* Whether the method of `change` calls the callee more often than it did, or less. */
static bool calls_changed(struct tracer *tracer, const struct change *change,
                          const struct callee *callee)
{
    return !are_within_factor(calls_per_run(tracer, change->old_info, OLD, &callee->name),
                              calls_per_run(tracer, change->new_info, NEW, &callee->name), 1.2);
}

static bool explains(struct tracer *tracer, const struct change *change,
                     const struct callee *callee)
{
    tracer->steps++;
    if (change->rule->kind == CHANGE_MORPHISM || change->rule->kind == CHANGE_RECEIVER ||
        change->rule->kind == CHANGE_SITE)
        return may_call(change->old_site, &callee->name) ||
               may_call(change->new_site, &callee->name);
    if (change->rule->kind == CHANGE_BRANCH || change->rule->kind == CHANGE_SWITCH)
        return callee->change->new_info == change->new_info ||
               calls_changed(tracer, change, callee);
    return kind_is_about_work(change->rule->kind) && calls_changed(tracer, change, callee);
}

static struct error *trace_callees(struct tracer *tracer, const struct change *finding)
{
    tracer->queue.length = 0;
    TRY_ALLOCATE(VECTOR_PUSH(&tracer->queue, finding));
    for (size_t i = 0; i < tracer->queue.length && tracer->steps < MOST_STEPS; i++) {
        FOR_EACH (callee, tracer->callees) {
            if (callee->change->cause || callee->change == finding ||
                !explains(tracer, tracer->queue.items[i], callee))
                continue;
            callee->change->cause = finding;
            TRY_ALLOCATE(VECTOR_PUSH(&tracer->queue, callee->change));
        }
    }
    return NULL;
}

static bool same_types(const struct site *a, const struct site *b)
{
    enum { MOST_COMPARED = 16 };
    if (!a || !b || a->rows.length != b->rows.length || a->rows.length > MOST_COMPARED)
        return false;
    FOR_EACH (row, a->rows) {
        if (!row->name || !rows_find(b->rows, row->name))
            return false;
    }
    return true;
}

/*
 * Whether `echo` is a second view of the event behind `finding`: the trap of an exception, the arm
 * that died as another woke, or a cast that sees the same new types as a call.
 */
static bool echoes(const struct change *echo, const struct change *finding)
{
    if ((!echo->new_site && !echo->old_site) || echo->is_about_cost)
        return false;
    if (echo->old_site == finding->old_site && echo->new_site == finding->new_site)
        return echo->rule->kind == finding->rule->kind
                   ? echo->severity > finding->severity
                   : echo->rule->kind > finding->rule->kind && echo->rule->kind >= CHANGE_EXCEPTION;
    return echo->rule->kind == finding->rule->kind && echo->rule->kind <= CHANGE_RECEIVER &&
           echo->severity == finding->severity && site_is_type_check(change_site(echo)) &&
           !site_is_type_check(change_site(finding)) &&
           same_types(echo->old_site, finding->old_site) &&
           same_types(echo->new_site, finding->new_site);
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
    if (comparison->diff->has_cost) {
        TRY(group_by_new_type(changes));
        TRY(group_events(changes));
    }
    FOR_EACH (change, *changes) {
        struct callee callee = {.change = change};
        if (kind_is_about_work(change->rule->kind) && !change->cause &&
            jvm_name_split(change->method, &callee.name))
            TRY_ALLOCATE(VECTOR_PUSH(&tracer.callees, callee));
    }
    /* Findings at sites go first: they say why a callee's work changed, and a method's do not. */
    for (int of_sites = 1; of_sites >= 0; of_sites--) {
        FOR_EACH (finding, *changes) {
            if (!is_finding(finding) || (change_site(finding) != NULL) != of_sites ||
                tracer.steps >= MOST_STEPS)
                continue;
            TRY(trace_callees(&tracer, finding));
            tracer.steps += changes->length;
            FOR_EACH (echo, *changes) {
                if (of_sites && is_finding(echo) && echoes(echo, finding))
                    echo->cause = finding;
            }
        }
    }
    return NULL;
}
