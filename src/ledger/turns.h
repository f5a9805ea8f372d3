/*
 * A benchmark that runs for a time makes another number of turns in each run, and fewer when a turn
 * gets slower. A turn is a call, from the workload's own loop or from a harness that was left out.
 */
#pragma once

#include "ledger/ledger.h"

/* All zero unless the sides made different numbers of turns, and most of the cost goes with them.
 */
struct turns {
    const char *method; /* whose calls are the turns; of several loops, the dearest's */
    bool has_several_loops;
    bool keeps_shape; /* what a turn calls costs the same for each turn on both sides */
    bool vary;        /* their number also differs between the runs of one side */
    double shift;     /* what NEW would cost more at OLD's number of turns; may be negative */
};

struct turns ledger_turns(const struct ledger *ledger);
