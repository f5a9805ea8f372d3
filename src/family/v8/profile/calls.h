/*
 * Which functions a call reaches. V8 logs no targets of calls, so a call is taken to reach the
 * functions of its name, as far as their own counts allow.
 */
#pragma once

#include "family/v8/profile/maker.h"

/* Set `maker`, and zero the rest. */
struct calls {
    struct maker *maker;
    struct name_table groups;
};

void calls_deinit(struct calls *calls);

/* Comes first. It also counts the uncounted regions that call a function of the program's. */
MUST_CHECK struct error *calls_match(struct calls *calls);

/*
 * Lists the token's statement among the callers of what it calls or hands over, and then sets
 * `has_callee`. Sets `others` to the calls that reach no function of the program's.
 */
MUST_CHECK struct error *calls_add(struct calls *calls, const struct script *script, uint32_t token,
                                   double *others, bool *has_callee);

/* How often one of an array's own loops, such as map(), is called there, and calls back. */
double calls_hidden_turns(struct calls *calls, const struct script *script, uint32_t open);
