/* Which line of a method a change in its time is at. */
#pragma once

#include "ledger/time.h"

/*
 * The line of that side that takes the most time beyond its counterpart's on the other side, or
 * WHOLE if the side has no samples with a line.
 */
int32_t dearest_line(const struct time_ledger *times, const struct time_account *account,
                     enum side side);

/* What takes the most of a side's time at the line, or with WHOLE anywhere. May be NULL. */
const struct section_entry *dearest_entry(const struct time_ledger *times,
                                          const struct time_account *account, enum side side,
                                          int32_t line);
