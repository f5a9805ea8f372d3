/* An estimate while it is worked out. Shared by the files of this folder. */
#pragma once

#include "base/name_table.h"
#include "family/jvm/cost/estimate.h"
#include "family/jvm/cost/keys.h"
#include "family/jvm/cost/values.h"

/* A call or an allocation that ran less often is in no code that C2 compiled. */
enum { LEAST_COMPILED_CALLS = 1000 };

struct method {
    struct profiling_info *info;
    step_list steps;
    struct slice signature;  /* "cost(int)int" */
    struct method *namesake; /* the next one with that signature */
    bool is_interpreted;
    double inlined_size; /* its bytes of bytecode, with those of all that it inlines */
    double traced_calls; /* those whose caller is known */
    double omitted_part; /* of its calls, the part that compiled code would not make */
    VECTOR(struct section_entry) entries;
    struct inlined_call *inlined_at;
    const struct inlined_call *searched_for; /* a mark of recursion.c */
    value_list *operands;                    /* read them with operand_of() */
};

/* A place where C2 would inline a method. */
struct inlined_call {
    struct inlined_call *next;
    struct method *caller;
    const struct step *step;
    double calls;
    bool is_guarded;    /* by a test of the receiver's class */
    bool has_any_depth; /* the limit on levels does not hold for the callee */
    bool closes_cycle;  /* a mark of recursion.c */
    double too_deep;    /* of the calls, those that lie past that limit */
};

/* A call with several receiver types. Its cost waits until the callers of its method are known. */
struct mixed_call {
    struct method *caller;
    const struct step *step;
    const char *signature;
    struct call_plan plan;
};

/* Calls whose receivers found no row, so that only their signature is known. */
struct untyped_call {
    struct method *caller, *first_namesake;
    const struct step *step;
    double calls;
};

/* The executions of a check against an interface, for one class that passed it. */
struct interface_check {
    const char *type, *interface;
    struct method *method;
    const struct step *step;
    double executions;
};

struct estimator {
    struct profile *profile;
    struct hierarchy *hierarchy;
    struct c2_options options;
    SPAN(struct method) methods;
    struct name_table by_name, by_signature, names;
    struct buffer signature, text;
    VECTOR(struct untyped_call) untyped_calls;
    VECTOR(struct mixed_call) mixed_calls;
    VECTOR(struct interface_check) checks;
    struct arena scratch;
    bool failed; /* memory ran out */
};

/* Adds to the entry's count. `name` is copied, and may be NULL. Less than a half is left out. */
void count_entry(struct estimator *estimator, struct method *method, struct section_entry entry,
                 double count);

static inline void count_cost(struct estimator *estimator, struct method *method, int32_t index,
                              const char *key, double count)
{
    count_entry(estimator, method, (struct section_entry){SECTION_COST, key, NULL, index, 0},
                count);
}

/* Empties estimator->signature, and spells there the class that the bytecode names. */
void spell_class(struct estimator *estimator, const struct bytecode *code);

/* What its class file says of it, or NULL. */
const struct declared_method *declaration_of(const struct estimator *estimator,
                                             const struct method *method);

/* The method that an entry of SECTION_CALLERS names. NULL for any other entry. */
struct method *caller_of(const struct estimator *estimator, const struct section_entry *entry);

/* These two need the entries in order, as they are from fold_entries() until the next is added. */
static inline section_list entries_so_far(const struct method *method)
{
    return (section_list){method->entries.items, method->entries.length};
}

bool inlines_at(const struct estimator *estimator, const struct method *caller, int32_t bci);

/* calls.c */

void count_call(struct estimator *estimator, struct method *caller, const struct step *step);
void trace_untyped_calls(struct estimator *estimator);
void count_mixed_calls(struct estimator *estimator);

/* inlined.c */

/* See value_list for `place`. */
struct value operand_of(struct estimator *estimator, struct method *method, const struct step *step,
                        size_t place);

/* The share of a virtual call's executions whose target C2 learns from an inlining caller. */
double share_bound_by_callers(struct estimator *estimator, const struct mixed_call *call);

/* lengths.c */

void count_array(struct estimator *estimator, struct method *method, const struct step *step);
void count_copy(struct estimator *estimator, struct method *method, const struct step *step);

/* locks.c */

void count_locks(struct estimator *estimator, struct method *method);

/* For a getter, a setter or a native method, of which the VM keeps no record. */
void count_locks_of_callee(struct estimator *estimator, struct method *caller,
                           const struct step *call, const struct declared_method *callee,
                           double calls);

/* recursion.c */

void count_recursion(struct estimator *estimator);

/* depth.c */

void count_deep_calls(struct estimator *estimator);

/* varargs.c */

void count_passed_elements(struct estimator *estimator);

/* checks.c */

void count_check(struct estimator *estimator, struct method *method, const struct step *step);
void count_cache_misses(struct estimator *estimator);

/* escape.c */

void find_removed_objects(struct estimator *estimator);

/*
 * Follows a value that, before `step`, is on the stack under `*above` others. Returns the first
 * step that takes it or is not understood, and updates `*above`. NULL if paths meet before that.
 */
const struct step *skip_to_use(step_list steps, const struct step *step, uint32_t *above);

bool is_object_constructor(const struct step *call);

/* The VM does not profile a getter, so only its class file shows it. */
bool calls_getter(struct estimator *estimator, const struct step *call);

/* elision.c */

void remove_local_locks(struct estimator *estimator);

/* exceptions.c */

void count_implicit_exceptions(struct estimator *estimator);

/* throws.c */

/* How many of a handler's entries may be left once its local throws are taken off. */
double handler_room(const struct method *method, const struct step *step);

void find_local_throws(const struct estimator *estimator);
void count_throws(struct estimator *estimator);
