/*
 * Loading two .profb files for a report on their findings. They are walked together, and a method
 * keeps its sites only if the diff may have something to say of it. The report is the same as that
 * of the whole profiles, which are many times as large. The records come in the order of their
 * names, and the tables of names that never ran are left out.
 */
#pragma once

#include "base/input.h"
#include "pair/sides.h"
#include "policy/options.h"

/* Starts as {0}. */
struct loaded_sides {
    struct profile profiles[SIDES];
    struct arena shared; /* what both profiles point into */
};

void loaded_sides_deinit(struct loaded_sides *sides);

/* Unless it sets `is_done`, the inputs are not of a kind to skim, and `sides` is as it was. */
MUST_CHECK struct error *skim_sides(const struct input inputs[SIDES],
                                    const struct diff_options *options, unsigned threads,
                                    struct loaded_sides *sides, bool *is_done);
