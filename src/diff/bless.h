/* Small blesses: a new baseline that differs from the old one only where it has to. */
#pragma once

#include "diff/diff.h"

/*
 * Each replaces the block of old_info by that of new_info. To keep a block, both are OLD's record.
 */
typedef VECTOR(struct method_pair) block_edits;

/*
 * In OLD's order, with new methods where they sort. Only what has findings changes, so that a slow
 * drift elsewhere is still measured from where it began. Records may be made in `arena`.
 */
MUST_CHECK struct error *bless_edits(const struct diff *diff, struct arena *arena,
                                     block_edits *edits);

/*
 * OLD with those edits, or with as many more as NEW needs to pass. Under a budget it is pruned.
 * `blessed` starts as {0}, and borrows from the diff and both sides.
 */
MUST_CHECK struct error *bless_profile(const struct diff *diff, struct profile *blessed);

/* The first baseline of a run. `blessed` starts as {0}, and borrows from it. */
MUST_CHECK struct error *bless_whole(const struct profile *run, const struct diff_options *options,
                                     struct profile *blessed);
