#include "family/jvm/cost/estimator.h"

#include "base/escape.h"
#include "family/jvm/family.h"
#include "family/jvm/name.h"
#include "model/run_facts.h"

/* The bytecodes of a call or a loop turn in a method that was too cold to count at its branches. */
enum { TYPICAL_BYTECODES = 4 };

/* How many elements an intrinsic's loop takes at once, where its bytecodes take one. */
enum { INTRINSIC_SPEEDUP = 8 };

static void estimator_deinit(struct estimator *estimator)
{
    FOR_EACH (method, estimator->methods)
        vector_release(&method->entries);
    memory_free(estimator->methods.items);
    name_table_deinit(&estimator->by_name);
    name_table_deinit(&estimator->by_signature);
    name_table_deinit(&estimator->names);
    buffer_deinit(&estimator->signature);
    buffer_deinit(&estimator->text);
    vector_release(&estimator->untyped_calls);
    vector_release(&estimator->mixed_calls);
    vector_release(&estimator->checks);
    arena_deinit(&estimator->scratch);
}

void count_entry(struct estimator *estimator, struct method *method, struct section_entry entry,
                 double count)
{
    if (count < 0.5)
        return;
    entry.count = round_count(count);
    if (entry.name && *entry.name) {
        entry.name = name_table_intern(&estimator->names, &estimator->profile->arena, entry.name,
                                       strlen(entry.name));
        estimator->failed |= !entry.name;
    } else {
        entry.name = NULL;
    }
    estimator->failed |= !VECTOR_PUSH(&method->entries, entry);
}

struct method *caller_of(const struct estimator *estimator, const struct section_entry *entry)
{
    const struct name_entry *found =
        entry->name && !strcmp(entry->tag, SECTION_CALLERS)
            ? name_table_find(&estimator->by_name, entry->name, strlen(entry->name))
            : NULL;
    return found ? found->pointer : NULL;
}

bool inlines_at(const struct estimator *estimator, const struct method *caller, int32_t bci)
{
    section_list costs = sections_at(entries_so_far(caller), SECTION_COST, bci);
    FOR_EACH (entry, costs) {
        const struct cost_weight *weight =
            cost_weight_of(estimator->profile->header.family, entry->key);
        if (weight && weight->part == COST_INLINING)
            return false;
    }
    return !caller->is_interpreted && !sections_total(costs, KEY_VTABLE) &&
           !sections_total(costs, KEY_ITABLE);
}

static void fold_entries(struct estimator *estimator)
{
    FOR_EACH (method, estimator->methods) {
        section_list entries = entries_so_far(method);
        sections_fold(&entries);
        method->entries.length = 0;
        FOR_EACH (entry, entries) {
            if (entry->count) /* all the locks of a place may have been removed */
                method->entries.items[method->entries.length++] = *entry;
        }
    }
}

static void find_sole_callees(const struct estimator *estimator)
{
    FOR_EACH (method, estimator->methods) {
        FOR_EACH (entry, method->entries) {
            const struct method *caller = caller_of(estimator, entry);
            struct step *call = caller ? step_at(caller->steps, entry->index) : NULL;
            if (call && (double)entry->count + 1 >= call->executions)
                call->callee = method;
        }
    }
}

static struct error *index_method(struct estimator *estimator, struct method *method)
{
    const char *name = method->info->name;
    struct jvm_method_name parts;
    method->signature = slice_of(name);
    if (jvm_name_split(name, &parts))
        method->signature.start = parts.name.start;
    method->is_interpreted = c2_never_compiles(&estimator->options, method->info);
    struct name_entry *entry = name_table_add(&estimator->by_name, NULL, name, strlen(name));
    TRY_ALLOCATE(entry);
    if (entry->pointer) /* a copy of a class; the first one is called for all of them */
        return NULL;
    entry->pointer = method;
    TRY_ALLOCATE(entry = name_table_add(&estimator->by_signature, NULL, method->signature.start,
                                        slice_length(method->signature)));
    method->namesake = entry->pointer;
    entry->pointer = method;
    return NULL;
}

/* C2 folds method handles away, and count_call() prices a concatenation of strings as a whole. */
static bool is_plumbing(const char *name)
{
    static const char *const prefixes[] = {"java.lang.invoke.LambdaForm$",
                                           "java.lang.invoke.DirectMethodHandle",
                                           "java.lang.invoke.DelegatingMethodHandle",
                                           "java.lang.invoke.Invokers",
                                           "java.lang.invoke.VarHandleGuards",
                                           "java.lang.StringConcatHelper.",
                                           "java.lang.String$$StringConcat",
                                           NULL};
    if (slice_starts_with_any(slice_of(name), prefixes))
        return true;
    return strstr(name, ".get$Lambda("); /* JDK 11's factory; the object counts at invokedynamic */
}

/*
 * Testing a call's boolean result is free too: once the callee is inlined, it folds into the branch
 * that made the result. So extracting a condition into a method costs nothing. A constructor's
 * stores to fields are part of the object's weight, and go with the object if C2 removes it.
 */
static bool takes_time(const struct method *method, const struct step *step)
{
    struct slice before = step > method->steps.items ? step[-1].code.descriptor : slice_of("");
    if (step->code.opcode == OPCODE_PUTFIELD)
        return !slice_starts_with(method->signature, "<init>(");
    if (step->kind == STEP_IF)
        return !take_suffix(&before, ")Z") && !c2_folds_null_test(step->code.opcode, step->site);
    return step->kind == STEP_WORK || step->kind == STEP_SWITCH || step->kind == STEP_CHECK;
}

const struct declared_method *declaration_of(const struct estimator *estimator,
                                             const struct method *method)
{
    struct slice holder = {method->info->name, method->signature.start};
    return take_suffix(&holder, ".")
               ? hierarchy_resolve(estimator->hierarchy, holder, method->signature)
               : NULL;
}

static bool is_vectorised(const struct estimator *estimator, const struct method *method)
{
    const struct declared_method *declared =
        method->info->backedges ? declaration_of(estimator, method) : NULL;
    return declared && declared->is_intrinsic;
}

void spell_class(struct estimator *estimator, const struct bytecode *code)
{
    estimator->text.length = estimator->signature.length = 0;
    put_bytecode_class(&estimator->text, code->holder);
    put_unescaped(&estimator->signature, slice_of(buffer_string(&estimator->text)));
}

static void count_objects(struct estimator *estimator, struct method *method)
{
    FOR_EACH (step, method->steps) {
        if (step->kind != STEP_NEW || step->executions <= 0)
            continue;
        spell_class(estimator, &step->code);
        struct section_entry entry = {SECTION_COST, KEY_OBJECT,
                                      buffer_string(&estimator->signature), step->code.bci, 0};
        count_entry(estimator, method, entry, step->executions * (1 - step->removed_part));
        entry.key = KEY_LOCAL;
        count_entry(estimator, method, entry, step->executions * step->removed_part);
    }
}

static void count_step(struct estimator *estimator, struct method *method, const struct step *step)
{
    if (step->kind == STEP_CALL)
        count_call(estimator, method, step);
    else if (step->kind == STEP_CHECK)
        count_check(estimator, method, step);
    else if (step->kind == STEP_NEW_ARRAY)
        count_array(estimator, method, step);
}

static void count_method(struct estimator *estimator, struct method *method)
{
    const char *key = method->is_interpreted ? KEY_INTERPRETED : KEY_BYTECODES;
    double bytecodes = 0;
    if (is_plumbing(method->info->name))
        return;
    if (!flow_count(method->info, method->steps)) {
        /*
         * A method too large to compile may have no branch counts even when it is hot. Without a
         * loop, take each call to run half of its bytecodes.
         */
        double each = method->is_interpreted && !method->info->backedges
                          ? (double)method->steps.length / 2
                          : TYPICAL_BYTECODES;
        count_cost(estimator, method, WHOLE, key, each * (double)profiling_info_work(method->info));
        return;
    }
    FOR_EACH (step, method->steps) {
        if (step->executions <= 0)
            continue;
        if (method->is_interpreted || takes_time(method, step))
            bytecodes += step->executions;
        count_step(estimator, method, step);
    }
    count_cost(estimator, method, WHOLE, key,
               is_vectorised(estimator, method) ? bytecodes / INTRINSIC_SPEEDUP : bytecodes);
}

/* fold_entries() removes what has no count. */
static void drop_costs(const struct estimator *estimator)
{
    FOR_EACH (method, estimator->methods) {
        FOR_EACH (entry, method->entries) {
            if (!strcmp(entry->tag, SECTION_COST))
                entry->count = 0;
        }
    }
}

static struct error *store_sections(struct estimator *estimator, bool has_cost)
{
    static const char *const tags[] = {SECTION_ARRIVAL, SECTION_CALLERS, SECTION_COST,
                                       SECTION_DISPATCH, NULL};
    static const char *const tags_without_cost[] = {SECTION_ARRIVAL, SECTION_CALLERS,
                                                    SECTION_DISPATCH, NULL};
    struct profile *profile = estimator->profile;
    struct producer *producer = &profile->header.producer;
    TRY_ALLOCATE(!estimator->failed && !estimator->text.failed && !estimator->signature.failed);
    TRY(hierarchy_status(estimator->hierarchy));
    FOR_EACH (method, estimator->methods) {
        FOR_EACH (entry, method->info->sections) /* what its reader gave it, such as its tier */
            TRY_ALLOCATE(VECTOR_PUSH(&method->entries, *entry));
    }
    fold_entries(estimator);
    FOR_EACH (method, estimator->methods) {
        section_list entries = entries_so_far(method);
        TRY_ALLOCATE(ARENA_COPY_LIST(&profile->arena, &method->info->sections, entries));
    }
    if (estimator->hierarchy)
        TRY(producer_add(&profile->arena, &producer->records, RECORDS_CLASSES));
    if (has_cost)
        TRY(profile_note_estimate(profile));
    return producer_state(&profile->arena, producer, NULL, has_cost ? tags : tags_without_cost);
}

struct error *estimate_cost(struct profile *profile, step_list steps, const size_t *step_counts,
                            struct hierarchy *hierarchy, bool only_predicts)
{
    CLEANUP(estimator_deinit)
    struct estimator estimator = {.profile = profile,
                                  .hierarchy = hierarchy,
                                  .options = c2_options_of(&profile->header.producer)};
    TRY_ALLOCATE(estimator.methods.items =
                     memory_allocate(profile->methods.length, sizeof *estimator.methods.items));
    size_t first = 0;
    FOR_EACH (info, profile->methods) {
        size_t count = step_counts[estimator.methods.length];
        struct method *method = &estimator.methods.items[estimator.methods.length++];
        *method = (struct method){info, .steps = {count ? steps.items + first : NULL, count}};
        first += count;
        TRY(index_method(&estimator, method));
    }
    FOR_EACH (method, estimator.methods) {
        count_method(&estimator, method);
        count_locks(&estimator, method);
    }
    trace_untyped_calls(&estimator);
    count_mixed_calls(&estimator);
    if (only_predicts) {
        drop_costs(&estimator);
        return store_sections(&estimator, false);
    }
    count_cache_misses(&estimator);
    fold_entries(&estimator);
    find_local_throws(&estimator);
    find_sole_callees(&estimator);
    find_removed_objects(&estimator);
    remove_local_locks(&estimator);
    FOR_EACH (method, estimator.methods)
        count_objects(&estimator, method);
    count_throws(&estimator);
    count_implicit_exceptions(&estimator);
    count_recursion(&estimator);
    count_deep_calls(&estimator);
    count_passed_elements(&estimator);
    return store_sections(&estimator, true);
}
