/* Which line of a method a change in its time is at. */
#pragma once

#include "ledger/time.h"

/*
 * Gives the line of the `dearer` side that takes the most time beyond its counterpart's on the
 * other side, and that counterpart. Either is WHOLE if the samples do not show it.
 */
void find_dearest_lines(const struct time_ledger *times, const struct time_account *account,
                        enum side dearer, int32_t lines[SIDES]);

/* What takes the most of a side's time at the line, or with WHOLE anywhere. May be NULL. */
const struct section_entry *dearest_entry(const struct time_ledger *times,
                                          const struct time_account *account, enum side side,
                                          int32_t line);
