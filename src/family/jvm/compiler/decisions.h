/* Storing what a compiler log says in a profile's sections. */
#pragma once

#include "family/jvm/compiler/log.h"
#include "model/profile.h"

enum decision_detail {
    DECISIONS_TELLING, /* without small inlined direct calls, and the traps of warming up */
    DECISIONS_ALL,
};

/*
 * Adds SECTION_DECISIONS to a profile of the same program, and puts them in place of the prediction
 * in SECTION_COST. The prediction stays for executions that C2 did not compile. A log serves once.
 */
MUST_CHECK struct error *decisions_apply(struct compiler_log *log, enum decision_detail detail,
                                         struct profile *profile);

/* For a log alone: adds a record for each method, with the counts that C2 had when it decided. */
MUST_CHECK struct error *decisions_list(const struct compiler_log *log, struct profile *profile);
