/* The few counts of left-out code that keep a name on their way to the calls that lead to them. */
#pragma once

#include "base/name_table.h"
#include "model/profile.h"

struct tracer {
    const char *key;  /* of calls that are not inlined; NULL for the calls of a callback */
    const char *name; /* of the method that is called */
    double calls;
};

typedef VECTOR(struct tracer) tracer_vector;

/* Whether the entry counts calls that are not inlined, and names their callee. */
bool names_uninlined_callee(const struct family *family, const struct section_entry *entry);

/*
 * The methods that left-out code calls most without inlining them, and the callbacks, which are the
 * kept methods that it calls most. `records` gives each name's first record, counted from 1.
 */
MUST_CHECK struct error *choose_tracers(const struct profile *profile, const bool *is_kept,
                                        const struct name_table *records, tracer_vector *tracers);
