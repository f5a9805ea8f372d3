/* The steps of ledger_build(), in their order, and of ledger_evidence(). */
#pragma once

#include "ledger/ledger.h"

/* Gives OLD the costs of NEW where only the release of the VM differs. */
void discount_upgrade(struct ledger *ledger);

/* Sets `bytes`, and adds it to the totals. */
void ledger_add_bytes(struct ledger *ledger);

/* Sets each line's main_call and cluster. */
MUST_CHECK struct error *link_calls(struct ledger *ledger);

/* Sets what the policy accepts, of each line and in all. */
void accept_rises(struct ledger *ledger);

/* What NEW would cost more, had its workload been as large as OLD's. */
double cost_of_work_not_done(const struct ledger *ledger);

/* The line that makes most of its calls on that side, or NULL. */
const struct ledger_line *caller_on(const struct ledger *ledger, const struct ledger_line *line,
                                    enum side side);

/*
 * Whether its loop is the workload's own: it is entered only a few times, through code that nobody
 * edited. A search that is called often turns less when a hash gets better, and that is a gain.
 * NULL stands for a caller outside the profile.
 */
bool drives_the_run(const struct ledger *ledger, const struct ledger_line *line);
enum { MOST_DRIVER_ENTRIES = 100 };

/* Whatever the cost is divided by. */
static inline double calls_in_one_run(const struct ledger *ledger, const struct ledger_line *line,
                                      enum side side)
{
    const struct profiling_info *info = info_on(&line->methods, side);
    return info ? (double)info->invocations / (double)ledger->profiles[side]->header.runs : 0;
}

/* Counts are scaled up from the part of a run that was profiled, which moves them a little. */
#define LEAST_CHANGE_IN_CALLS 0.02

/* Recursion leads round in a circle, so a walk up the callers ends after this many. */
enum { MOST_CALLERS_FOLLOWED = 64 };
