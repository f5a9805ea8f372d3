/* Small blesses: a new baseline that differs from the old one only where it has to. */
#pragma once

#include "diff/diff.h"

/* Each replaces the block of old_info by that of new_info. To keep a block, both are OLD's record.
 */
typedef VECTOR(struct method_pair) block_edits;

/* In OLD's order, with new methods where they sort. Only methods with findings change. */
MUST_CHECK struct error *bless_edits(const struct diff *diff, block_edits *edits);

/*
 * OLD with those edits, if NEW passes against that; otherwise all of NEW. `blessed` starts as {0},
 * and borrows from both.
 */
MUST_CHECK struct error *bless_profile(const struct diff *diff, struct profile *blessed);
