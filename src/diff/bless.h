/* Small blesses: a new baseline that differs from the old one only where it has to. */
#pragma once

#include "diff/diff.h"

/*
 * Each replaces the block of old_info by that of new_info. To keep a block, both are OLD's record.
 */
typedef VECTOR(struct method_pair) block_edits;

/*
 * In OLD's order, with new methods where they sort. A block stays as it is unless it has a
 * finding, or its work or cost has moved. If OLD is pruned, so are the new blocks. `pruned` starts
 * as {0}, and holds them.
 */
MUST_CHECK struct error *bless_edits(const struct diff *diff, struct profile *pruned,
                                     block_edits *edits);

/*
 * OLD with those edits. Under a budget it is pruned, and its whole cost is exactly NEW's.
 * `blessed` starts as {0}, and borrows from the diff and both sides.
 */
MUST_CHECK struct error *bless_profile(const struct diff *diff, struct profile *blessed);

/* The first baseline of a run. `blessed` starts as {0}, and borrows from it. */
MUST_CHECK struct error *bless_whole(const struct profile *run, const struct diff_options *options,
                                     struct profile *blessed);

/*
 * Gives `blessed` the samples of its run. It keeps those of OLD instead while they still hold,
 * since no two runs have the same. `diff` is NULL for a first baseline.
 */
MUST_CHECK struct error *bless_samples(const struct diff *diff, const struct profile *samples,
                                       struct profile *blessed);
