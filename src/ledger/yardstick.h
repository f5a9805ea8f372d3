/* The change in time between two sampled runs that were not timed together. */
#pragma once

#include "gate/sampled.h"
#include "ledger/ledger.h"

/* Whether a run of each side is the same work, as far as the options say. */
bool ledger_has_equal_runs(const struct ledger *ledger);

/* `samples` are as in model/time_spent.h. Nothing is known if one is NULL. */
MUST_CHECK struct error *measure_by_yardstick(const struct ledger *ledger,
                                              const struct profile *const samples[SIDES],
                                              struct sampled_change *change);
