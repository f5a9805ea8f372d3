#include "family/jvm/compiler/decisions.h"

#include "family/jvm/compiler/claims.h"
#include "family/jvm/cost/keys.h"
#include "family/jvm/family.h"

/* C2 inlines a method of this size wherever it is called (MaxInlineSize). */
enum { SMALL_METHOD_BYTES = 35 };

/*
 * A trap makes C2 compile again without it, at the latest after this many (PerMethodTrapLimit). So
 * up to here traps belong to warming up, however long the run, and are no part of the estimate.
 */
enum { WARM_UP_TRAPS = 100 };

/* A site that ran less often than this is not hot, and not worth a line in a baseline. */
enum { WARM_EXECUTIONS = 100 };

/* An entry whose count is still a sum of parts. */
struct part {
    size_t record;
    struct section_entry entry;
    double count;
};

struct parts {
    VECTOR(struct part) list;
    bool failed;
};

static void parts_deinit(struct parts *parts)
{
    vector_release(&parts->list);
}

static void add(struct parts *parts, size_t record, struct section_entry entry, double count)
{
    if (count > 0)
        parts->failed |= !VECTOR_PUSH(&parts->list, (struct part){record, entry, count});
}

static struct section_entry decision(const char *key, const char *reason, int32_t bci)
{
    return (struct section_entry){SECTION_DECISIONS, key, reason, bci, 0};
}

static struct section_entry cost(const char *key, const char *name, int32_t bci)
{
    return (struct section_entry){SECTION_COST, key, name, bci, 0};
}

/* The count breaks ties, so that fractions are added in one order. */
static int compare_parts(const void *a_pointer, const void *b_pointer)
{
    const struct part *a = a_pointer, *b = b_pointer;
    int order = COMPARE(a->record, b->record);
    order = order ? order : section_entry_compare(&a->entry, &b->entry);
    return order ? order : COMPARE(a->count, b->count);
}

static uint64_t rounded(double count)
{
    return count < (double)UINT64_MAX ? (uint64_t)(count + 0.5) : UINT64_MAX;
}

/* Adds the parts to the sections of their records. */
static struct error *store(struct parts *parts, struct profile *profile)
{
    CLEANUP(vector_release) VECTOR(struct section_entry) entries = {0};
    CLEANUP(name_table_deinit) struct name_table names = {0};
    TRY_ALLOCATE(!parts->failed);
    SORT(parts->list, compare_parts);
    size_t next = 0;
    for (size_t record = 0; record < profile->methods.length; record++) {
        struct profiling_info *info = &profile->methods.items[record];
        entries.length = 0;
        while (next < parts->list.length && parts->list.items[next].record == record) {
            struct section_entry entry = parts->list.items[next].entry;
            double sum = 0;
            for (; next < parts->list.length && parts->list.items[next].record == record &&
                   !section_entry_compare(&entry, &parts->list.items[next].entry);
                 next++)
                sum += parts->list.items[next].count;
            entry.count = rounded(sum);
            TRY_ALLOCATE(!entry.name ||
                         (entry.name = name_table_intern(&names, &profile->arena, entry.name,
                                                         strlen(entry.name))));
            TRY_ALLOCATE(!entry.count || VECTOR_PUSH(&entries, entry));
        }
        FOR_EACH (entry, info->sections)
            TRY_ALLOCATE((!entry->count && !strcmp(entry->tag, SECTION_COST)) ||
                         VECTOR_PUSH(&entries, *entry));
        TRY_ALLOCATE(ARENA_COPY_LIST(&profile->arena, &info->sections, entries));
        sections_fold(&info->sections);
    }
    return producer_add(&profile->arena, &profile->header.producer.records, SECTION_DECISIONS);
}

static const char *outcome_key(enum call_outcome outcome)
{
    return outcome == CALL_INLINED     ? KEY_INLINED
           : outcome == CALL_INTRINSIC ? KEY_INTRINSIC
                                       : KEY_CALLED;
}

/* A call that the user's own flags keep from being inlined costs the same. */
static bool is_too_big(struct slice reason)
{
    static const char *const reasons[] = {"hot method too big",
                                          "already compiled into a big method",
                                          "size > DesiredMethodLimit",
                                          "NodeCountInliningCutoff",
                                          "too big",
                                          "already compiled into a medium method",
                                          "disallowed by CompileCommand",
                                          NULL};
    return slice_find_word(reason, reasons) >= 0;
}

/* NULL if the call costs nothing, or the estimate has no key for why C2 did not inline it. */
static const char *key_of_refusal(const struct call_target *target)
{
    if (target->outcome != CALL_DIRECT || !target->reason)
        return NULL;
    struct slice reason = slice_of(target->reason);
    if (slice_equals(reason, "recursive inlining is too deep"))
        return KEY_RECURSIVE;
    if (slice_equals(reason, "inlining too deep") || slice_equals(reason, "MaxForceInlineLevel"))
        return KEY_TOO_DEEP;
    return is_too_big(reason) ? KEY_TOO_BIG : NULL;
}

static void add_call_decisions(struct parts *parts, size_t record, const struct compiled_step *call,
                               const struct site *site, double executions, bool keeps_small)
{
    double shares[MOST_TARGETS], table = call_divide(call, site, shares);
    add(parts, record, decision(KEY_TABLE, NULL, call->bci), executions * table);
    for (size_t i = 0; i < MOST_TARGETS; i++) {
        const struct call_target *target = &call->targets[i];
        if (target->method && (keeps_small || target->outcome != CALL_INLINED ||
                               target->method->code_size > SMALL_METHOD_BYTES))
            add(parts, record, decision(outcome_key(target->outcome), target->reason, call->bci),
                executions * shares[i]);
    }
}

static void add_call_costs(struct parts *parts, size_t record, const struct compiled_step *call,
                           const struct site *site)
{
    double shares[MOST_TARGETS], table = call_divide(call, site, shares);
    add(parts, record, cost(call->is_interface ? KEY_ITABLE : KEY_VTABLE, NULL, call->bci),
        call->executions * table);
    if (call->guards > 1) /* as in the prediction: only the rarer type takes a second test */
        add(parts, record, cost(KEY_GUARD, NULL, call->bci),
            2 * call->executions * MIN_OF(shares[0], shares[1]));
    for (size_t i = 0; i < MOST_TARGETS; i++) {
        const struct call_target *target = &call->targets[i];
        const char *key = target->method ? key_of_refusal(target) : NULL;
        if (key && site->count >= WARM_EXECUTIONS)
            add(parts, record,
                cost(key, strcmp(key, KEY_TOO_BIG) ? NULL : target->method->name, call->bci),
                call->executions * shares[i]);
    }
}

static bool is_allocation(const struct section_entry *entry)
{
    return !strcmp(entry->key, KEY_OBJECT) || !strcmp(entry->key, KEY_ARRAY);
}

static bool is_about_a_call(const struct section_entry *entry)
{
    static const char *const keys[] = {KEY_VTABLE,    KEY_ITABLE,   KEY_GUARD, KEY_TOO_BIG,
                                       KEY_RECURSIVE, KEY_TOO_DEEP, NULL};
    return slice_find_word(slice_of(entry->key), keys) >= 0;
}

static void add_removal(struct parts *parts, size_t record, const struct compiled_step *step,
                        section_list sections)
{
    section_list entries = step->bci == WHOLE ? sections_tagged(sections, SECTION_COST)
                                              : sections_at(sections, SECTION_COST, step->bci);
    FOR_EACH (entry, entries) {
        if (is_allocation(entry))
            add(parts, record, decision(KEY_REMOVED, NULL, entry->index),
                (double)entry->count * step->frame->share);
    }
}

static void add_step(struct parts *parts, const struct code_claims *claims,
                     const struct compiled_step *step, enum decision_detail detail)
{
    const struct claimed_record *claimed = claims->by_method[step->frame->method->number];
    if (!claimed)
        return;
    size_t record = (size_t)(claimed - claims->records);
    const struct site *site = profiling_info_site_at(claimed->info, step->bci);
    if (step->is_removed)
        add_removal(parts, record, step, claimed->info->sections);
    if (!step->is_call || !site)
        return;
    if (detail == DECISIONS_ALL || site->count >= WARM_EXECUTIONS)
        add_call_decisions(parts, record, step, site, step->executions,
                           detail == DECISIONS_ALL || site->kind == SITE_TYPE);
    add_call_costs(parts, record, step, site);
}

static void add_trap(struct parts *parts, const struct code_claims *claims,
                     const struct taken_trap *trap, enum decision_detail detail)
{
    const struct claimed_record *claimed = claims->by_method[trap->method->number];
    bool recurs = trap->count > WARM_UP_TRAPS;
    if (!claimed)
        return;
    size_t record = (size_t)(claimed - claims->records);
    if (recurs || detail == DECISIONS_ALL)
        add(parts, record, decision(KEY_TRAP, trap->reason, trap->bci), (double)trap->count);
    if (recurs)
        add(parts, record, cost(KEY_TRAP, NULL, trap->bci), (double)trap->count);
}

/* Cuts the predicted costs of calls down to the executions that no compilation claimed. */
static void withdraw_prediction(const struct claimed_record *claimed)
{
    const struct profiling_info *info = claimed->info;
    section_list costs = sections_tagged(info->sections, SECTION_COST);
    FOR_EACH (entry, costs) {
        const struct site *site = profiling_info_site_at(info, entry->index);
        double part = site ? claimed->claimed_sites[site - info->sites.items] : 0;
        if (part > 0 && is_about_a_call(entry))
            entry->count = rounded((double)entry->count * MAX_OF(1 - part, 0));
    }
}

/* Takes the removed allocations out of the cost, and notes those that compiled code still makes. */
static void settle_allocations(struct parts *parts, size_t record,
                               const struct claimed_record *claimed)
{
    section_list sections = claimed->info->sections,
                 costs = sections_tagged(sections, SECTION_COST);
    FOR_EACH (entry, costs) {
        if (!is_allocation(entry))
            continue;
        uint64_t removed =
            sections_total(sections_at(sections, SECTION_DECISIONS, entry->index), KEY_REMOVED);
        if (entry->count >= WARM_EXECUTIONS)
            add(parts, record, decision(KEY_KEPT, NULL, entry->index),
                (double)entry->count * (1 - claimed->unclaimed) - (double)removed);
        entry->count -= MIN_OF(removed, entry->count);
    }
}

/* The log alone says which objects are removed. */
static void restore_local_objects(struct profiling_info *info)
{
    section_list costs = sections_tagged(info->sections, SECTION_COST);
    FOR_EACH (entry, costs) {
        if (!strcmp(entry->key, KEY_LOCAL))
            entry->key = KEY_OBJECT;
    }
    sections_fold(&info->sections);
}

struct error *decisions_apply(struct compiler_log *log, enum decision_detail detail,
                              struct profile *profile)
{
    CLEANUP(code_claims_deinit) struct code_claims claims = {0};
    CLEANUP(parts_deinit) struct parts parts = {0};
    FOR_EACH (info, profile->methods)
        restore_local_objects(info);
    TRY(claims_settle(&claims, log, profile));
    FOR_EACH (compilation, log->compilations) {
        for (const struct compiled_step *step = compilation->steps; step; step = step->next)
            add_step(&parts, &claims, step, detail);
    }
    FOR_EACH (trap, log->traps)
        add_trap(&parts, &claims, trap, detail);
    for (size_t i = 0; i < profile->methods.length; i++)
        withdraw_prediction(&claims.records[i]);
    TRY(store(&parts, profile));
    parts.list.length = 0;
    for (size_t i = 0; i < profile->methods.length; i++)
        settle_allocations(&parts, i, &claims.records[i]);
    return store(&parts, profile);
}

static struct error *record_for(struct name_table *records, struct profile *profile,
                                const struct logged_method *method, size_t *record)
{
    struct name_entry *entry =
        name_table_add(records, &profile->arena, method->name, strlen(method->name));
    TRY_ALLOCATE(entry);
    if (!entry->number) {
        struct profiling_info info = {.name = entry->name,
                                      .code_size = (uint32_t)method->code_size,
                                      .known = method->code_size ? INFO_HAS_CODE_SIZE : 0};
        TRY_ALLOCATE(VECTOR_PUSH(&profile->methods, info));
        entry->number = profile->methods.length;
    }
    *record = entry->number - 1;
    return NULL;
}

struct error *decisions_list(const struct compiler_log *log, struct profile *profile)
{
    CLEANUP(name_table_deinit) struct name_table records = {0};
    CLEANUP(parts_deinit) struct parts parts = {0};
    size_t record = 0;
    FOR_EACH (compilation, log->compilations) {
        TRY(record_for(&records, profile, compilation->frames.items[0]->method, &record));
        for (const struct compiled_step *step = compilation->steps; step; step = step->next) {
            TRY(record_for(&records, profile, step->frame->method, &record));
            if (step->is_call)
                add_call_decisions(&parts, record, step, NULL, MAX_OF(step->count, 1), true);
            if (step->is_removed)
                add(&parts, record, decision(KEY_REMOVED, NULL, step->bci),
                    MAX_OF(step->frame->uses, 1));
        }
    }
    FOR_EACH (trap, log->traps) {
        TRY(record_for(&records, profile, trap->method, &record));
        add(&parts, record, decision(KEY_TRAP, trap->reason, trap->bci), (double)trap->count);
    }
    return store(&parts, profile);
}
