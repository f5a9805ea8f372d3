/* What a call costs, and which methods it reaches. */
#include "family/jvm/cost/estimator.h"

#include "base/escape.h"
#include "family/jvm/family.h"
#include "family/jvm/name.h"

/* A call that ran less often than this says nothing worth a line in a baseline. */
enum { LEAST_NOTED_CALLS = 100 };

struct call {
    struct estimator *estimator;
    struct method *caller;
    const struct step *step;
    struct slice holder, signature;
};

/* Either may be NULL: a cold method has no record, and a generated one no class file. */
struct target {
    struct method *method;
    const struct declared_method *declared;
};

enum route { ROUTE_TABLE, ROUTE_GUARDED, ROUTE_BOUND };

static struct method *find_in(const struct name_table *table, struct slice name)
{
    const struct name_entry *entry = name_table_find(table, name.start, slice_length(name));
    return entry ? entry->pointer : NULL;
}

static struct method *find_method(const struct call *call, struct slice class_name)
{
    struct buffer *name = &call->estimator->text;
    name->length = 0;
    put_slice(name, class_name);
    put_char(name, '.');
    put_slice(name, call->signature);
    return find_in(&call->estimator->by_name, slice_of(buffer_string(name)));
}

/* The only record with the call's signature, if it ran often enough to have taken all the calls. */
static struct method *find_sole_namesake(const struct call *call)
{
    struct method *method = find_in(&call->estimator->by_signature, call->signature);
    return method && !method->namesake &&
                   (double)method->info->invocations >= 0.9 * call->step->executions
               ? method
               : NULL;
}

/* Without class files, a class that has no such record is taken to inherit the method. */
static struct target find_target(const struct call *call, struct slice class_name)
{
    struct estimator *estimator = call->estimator;
    struct target target = {
        find_method(call, class_name),
        hierarchy_select(estimator->hierarchy, call->holder, class_name, call->signature)};
    if (!target.method && target.declared)
        target.method = find_in(&estimator->by_name, slice_of(target.declared->name));
    else if (!target.method && !(target.method = find_method(call, call->holder))) {
        struct method *namesake = find_sole_namesake(call);
        /* A method that names another class, as with super, does not call itself. */
        target.method = namesake == call->caller ? NULL : namesake;
    }
    return target;
}

static void note_caller(struct estimator *estimator, struct method *callee,
                        const struct method *caller, const struct step *step, double calls)
{
    callee->traced_calls += calls;
    count_entry(
        estimator, callee,
        (struct section_entry){SECTION_CALLERS, KEY_CALLS, caller->info->name, step->code.bci, 0},
        calls);
}

/*
 * A native method has no bytecodes to count. Most of the intrinsic ones are a single instruction.
 */
static void count_native(const struct call *call, const struct declared_method *callee,
                         double calls)
{
    static const struct {
        const char *name, *key;
    } natives[] = {{"java.lang.Throwable.fillInStackTrace(", KEY_TRACE},
                   {"java.lang.Object.clone(", KEY_ARRAY},
                   {"java.lang.reflect.Array.newArray(", KEY_ARRAY},
                   {"java.lang.System.arraycopy(", KEY_NATIVE}};
    const char *key = callee->is_intrinsic ? NULL : KEY_NATIVE;
    for (size_t i = 0; i < LENGTH_OF(natives); i++)
        key = slice_starts_with(slice_of(callee->name), natives[i].name) ? natives[i].key : key;
    count_cost(call->estimator, call->caller, key ? call->step->code.bci : WHOLE,
               key ? key : KEY_BYTECODES, calls);
}

static void note_inlining(const struct call *call, struct method *callee, double calls,
                          enum route route, const struct direct_call *direct)
{
    struct inlined_call *inlined = arena_allocate(&call->estimator->scratch, 1, sizeof *inlined);
    call->estimator->failed |= !inlined;
    if (!inlined)
        return;
    *inlined = (struct inlined_call){callee->inlined_at,
                                     call->caller,
                                     call->step,
                                     calls,
                                     route == ROUTE_GUARDED,
                                     .has_any_depth = c2_inlines_at_any_depth(direct)};
    callee->inlined_at = inlined;
}

static void count_target(const struct call *call, struct target target, double calls,
                         enum route route)
{
    struct estimator *estimator = call->estimator;
    const struct declared_method *declared = target.declared;
    if (target.method)
        note_caller(estimator, target.method, call->caller, call->step, calls);
    else if (declared)
        count_locks_of_callee(estimator, call->caller, call->step, declared, calls);
    if (declared && declared->is_native) {
        count_native(call, declared, calls);
        return;
    }
    if (!declared && slice_equals(call->signature, "fillInStackTrace(int)java.lang.Throwable"))
        count_cost(estimator, call->caller, call->step->code.bci, KEY_TRACE, calls);
    if (route == ROUTE_TABLE || !target.method || call->caller->is_interpreted)
        return;
    struct direct_call direct = {target.method->info->name,
                                 target.method->info->code_size,
                                 call->step->executions,
                                 (double)call->caller->info->invocations,
                                 declared && declared->is_intrinsic,
                                 declared && declared->force_inline};
    if (!c2_refuses_to_inline(&estimator->options, &direct))
        note_inlining(call, target.method, calls, route, &direct);
    else if (calls >= LEAST_NOTED_CALLS)
        count_entry(estimator, call->caller,
                    (struct section_entry){SECTION_COST, KEY_TOO_BIG, direct.callee,
                                           call->step->code.bci, 0},
                    calls);
}

static struct call_plan plan_call(const struct call *call, bool is_interface)
{
    struct hierarchy *hierarchy = call->estimator->hierarchy;
    const struct site *site = call->step->site;
    struct virtual_call facts = {site->rows, site_other(site), false, false};
    const struct c2_options *options = &call->estimator->options;
    /* Asking the hierarchy is slow, and changes no cost where one type is inlined anyway. */
    if (c2_plan_call(options, &facts).dispatch == DISPATCH_ONE)
        return (struct call_plan){DISPATCH_ONE, NULL};
    if (hierarchy_is_interface(hierarchy, call->holder) == TRI_UNKNOWN)
        facts.has_one_target = !is_interface && (!site->rows.length || find_sole_namesake(call));
    else if (is_interface)
        facts.has_one_implementor =
            hierarchy_implementor_target(hierarchy, call->holder, call->signature);
    else
        facts.has_one_target = hierarchy_unique_target(hierarchy, call->holder, call->signature);
    return c2_plan_call(options, &facts);
}

static double typed_calls(const struct site *site)
{
    return (double)rows_total(site->rows) + (double)site_other(site);
}

/* Up to JDK 21, a call that C1 bound after inlining its method is counted without a type. */
static double share_bound_by_c1(const struct site *site)
{
    return 1 - typed_calls(site) / MAX_OF((double)site->count, typed_calls(site));
}

static void count_dispatch(struct estimator *estimator, const struct mixed_call *call)
{
    const struct step *step = call->step;
    row_list types = step->site->rows;
    enum dispatch dispatch = call->plan.dispatch;
    int32_t bci = step->code.bci;
    double by_callers = dispatch == DISPATCH_BOUND ? 1 : share_bound_by_callers(estimator, call);
    /* C2 binds every call that C1 does, so take the larger share and not their sum. */
    double bound = step->executions * MAX_OF(by_callers, share_bound_by_c1(step->site)),
           calls = step->executions - bound, each = calls / typed_calls(step->site);
    count_entry(estimator, call->caller,
                (struct section_entry){SECTION_DISPATCH, KEY_BOUND, NULL, bci, 0}, bound);
    count_entry(estimator, call->caller,
                (struct section_entry){SECTION_DISPATCH, dispatch_keys[dispatch], NULL, bci, 0},
                calls);
    if (call->caller->is_interpreted)
        return;
    if (dispatch == DISPATCH_TWO) /* only the rarer type takes a second test */
        count_cost(estimator, call->caller, bci, KEY_GUARD,
                   2 * each * (double)MIN_OF(types.items[0].count, types.items[1].count));
    if (dispatch < DISPATCH_MAJOR)
        return;
    count_cost(estimator, call->caller, bci,
               step->code.opcode == OPCODE_INVOKEINTERFACE ? KEY_ITABLE : KEY_VTABLE,
               calls - (call->plan.major ? each * (double)call->plan.major->count : 0));
    if (calls < LEAST_NOTED_CALLS)
        return;
    for (size_t i = 0; i < MIN_OF(types.length, estimator->options.type_rows); i++)
        count_entry(estimator, call->caller,
                    (struct section_entry){SECTION_ARRIVAL, KEY_ROW, types.items[i].name, bci, 0},
                    1);
}

void count_mixed_calls(struct estimator *estimator)
{
    FOR_EACH (call, estimator->mixed_calls)
        count_dispatch(estimator, call);
}

static void count_virtual_call(const struct call *call)
{
    struct estimator *estimator = call->estimator;
    const struct step *step = call->step;
    const struct site *site = step->site;
    struct call_plan plan = plan_call(call, step->code.opcode == OPCODE_INVOKEINTERFACE);
    /* The calls that were counted without a type are taken to reach the same methods. */
    double each = step->executions / typed_calls(site), untyped = each * (double)site_other(site);
    enum route direct = plan.dispatch == DISPATCH_BOUND ? ROUTE_BOUND : ROUTE_GUARDED;
    FOR_EACH (type, site->rows)
        count_target(call, find_target(call, slice_of(type->name)), each * (double)type->count,
                     plan_is_direct_for(plan, type) ? direct : ROUTE_TABLE);
    if (plan.dispatch != DISPATCH_ONE) {
        struct mixed_call mixed = {call->caller, step,
                                   name_table_intern(&estimator->names, &estimator->profile->arena,
                                                     call->signature.start,
                                                     slice_length(call->signature)),
                                   plan};
        estimator->failed |= !mixed.signature || !VECTOR_PUSH(&estimator->mixed_calls, mixed);
    }
    struct untyped_call rest = {call->caller, find_in(&estimator->by_signature, call->signature),
                                step, untyped};
    if (untyped >= 1 && rest.first_namesake)
        estimator->failed |= !VECTOR_PUSH(&estimator->untyped_calls, rest);
}

/* JDK 21 does not show the call's name, so there it comes from the class file. */
static struct slice dynamic_signature(const struct call *call)
{
    if (!slice_is_empty(call->step->code.member))
        return call->signature;
    const struct declared_method *declared = declaration_of(call->estimator, call->caller);
    for (size_t i = 0; declared && i < declared->dynamic_calls.length; i++) {
        if (declared->dynamic_calls.items[i].bci == call->step->code.bci)
            return slice_of(declared->dynamic_calls.items[i].signature);
    }
    return slice_of("");
}

static void count_concatenation(const struct call *call, struct slice parameters)
{
    enum { BYTECODES_OF_NUMBER = 80 }; /* as String.valueOf() takes for five digits */
    static const char *const numeric[] = {"byte", "short", "int", "long", "float", "double", NULL};
    int32_t bci = call->step->code.bci;
    double calls = call->step->executions, parts = 1, numbers = 0;
    for (struct slice part; take_item(&parameters, ",", &part); parts++)
        numbers += slice_find_word(part, numeric) >= 0;
    count_cost(call->estimator, call->caller, bci, KEY_ARRAY, calls);
    count_cost(call->estimator, call->caller, bci, KEY_NATIVE, calls * parts);
    count_cost(call->estimator, call->caller, bci, KEY_BYTECODES,
               calls * numbers * BYTECODES_OF_NUMBER);
}

/*
 * The VM runs these through method handles, whose targets a dump does not show. A concatenation
 * makes a string and its array, and copies each part. A lambda that captures something is an
 * object.
 */
static void count_dynamic_call(const struct call *call)
{
    struct slice rest = dynamic_signature(call), name, parameters;
    if (!take_until(&rest, "(", &name) || !take_until(&rest, ")", &parameters) ||
        slice_is_empty(parameters))
        return;
    if (slice_starts_with(name, "makeConcat"))
        count_concatenation(call, parameters);
    /* The other uses, a record's methods and a switch on types, give a primitive or a string. */
    bool is_lambda = !slice_equals(rest, "int") && !slice_equals(rest, "boolean");
    count_cost(call->estimator, call->caller, call->step->code.bci,
               is_lambda ? KEY_OBJECT : KEY_NATIVE, call->step->executions);
}

void count_call(struct estimator *estimator, struct method *caller, const struct step *step)
{
    struct buffer *names = &estimator->signature;
    spell_class(estimator, &step->code);
    size_t holder_length = names->length;
    estimator->text.length = 0;
    bool is_dynamic = step->code.opcode == OPCODE_INVOKEDYNAMIC;
    if (!put_bytecode_signature(&estimator->text, &step->code) && !is_dynamic)
        return;
    put_unescaped(names, slice_of(buffer_string(&estimator->text)));
    if (!names->length && !is_dynamic)
        return;
    struct slice all = buffer_slice(names);
    struct call call = {estimator,
                        caller,
                        step,
                        {all.start, all.start + holder_length},
                        {all.start + holder_length, all.end}};
    const struct site *site = step->site;
    if (slice_equals(call.holder, "java.lang.System") &&
        slice_starts_with(call.signature, "arraycopy("))
        count_copy(estimator, caller, step);
    if (is_dynamic)
        count_dynamic_call(&call);
    else if (site && site->kind == SITE_TYPE && (rows_total(site->rows) || site_other(site)))
        count_virtual_call(&call);
    else
        count_target(&call, find_target(&call, call.holder), step->executions, ROUTE_BOUND);
}

static double untraced_calls(const struct method *method)
{
    return MAX_OF((double)method->info->invocations - method->traced_calls, 0);
}

/*
 * A call that was counted without a receiver type names no target. Such calls go to the methods of
 * the same signature that had more calls than their known callers explain.
 */
void trace_untyped_calls(struct estimator *estimator)
{
    enum { MOST_CANDIDATES = 1000 };
    FOR_EACH (call, estimator->untyped_calls) {
        double untraced = 0;
        size_t count = 0;
        for (const struct method *callee = call->first_namesake; callee && count < MOST_CANDIDATES;
             callee = callee->namesake, count++)
            untraced += untraced_calls(callee);
        double share = call->calls / MAX_OF(untraced, call->calls);
        for (struct method *callee = call->first_namesake; callee && count;
             callee = callee->namesake, count--) {
            double calls = share * untraced_calls(callee);
            if (calls >= (double)callee->info->invocations / 100)
                note_caller(estimator, callee, call->caller, call->step, calls);
        }
    }
}
