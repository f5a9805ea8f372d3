/* An estimate while it is worked out. Shared by the files of this folder. */
#pragma once

#include "base/name_table.h"
#include "family/jvm/cost/estimate.h"
#include "family/jvm/cost/keys.h"

struct method {
    struct profiling_info *info;
    step_list steps;
    struct slice signature;  /* "cost(int)int" */
    struct method *namesake; /* the next one with that signature */
    bool is_interpreted;
    double traced_calls; /* those whose caller is known */
    VECTOR(struct section_entry) entries;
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
    VECTOR(struct interface_check) checks;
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

/* calls.c */

void count_call(struct estimator *estimator, struct method *caller, const struct step *step);
void trace_untyped_calls(struct estimator *estimator);

/* checks.c */

void count_check(struct estimator *estimator, struct method *method, const struct step *step);
void count_cache_misses(struct estimator *estimator);

/* exceptions.c */

void count_implicit_exceptions(struct estimator *estimator);
