/* Charging the cost of methods that are left out to the calls through which a run reaches them. */
#pragma once

#include "model/profile.h"

/* `is_kept` has a flag for each record. Adds to the kept records' outside sections. */
MUST_CHECK struct error *charge_left_out(struct profile *profile, const bool *is_kept);
