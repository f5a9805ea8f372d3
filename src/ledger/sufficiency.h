/* Whether the two sides hold enough for a pass to mean anything, under either gate. */
#pragma once

#include "ledger/ledger.h"

/* One of the obstacles that say a side is too short or incomplete, or none. */
enum obstacle find_shortfall(const struct ledger *ledger, const struct pairing *pairing);

/* Whether nothing in it has enough samples to be judged. `policy` may be NULL. */
bool profile_is_too_short(const struct profile *profile, const struct policy *policy);

/* The method's sites that have enough samples. */
size_t count_warm_sites(const struct policy *policy, const struct profiling_info *info);
