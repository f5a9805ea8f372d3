/*
 * The test between runs: whether two sides' shares differ by more than their runs do. It is a
 * two-sample t-test with a pooled variance, so one run on a side borrows the other side's.
 */
#pragma once

#include "model/site.h"

/* One outcome's share in the single runs of a side, in millionths. */
struct run_shares {
    double runs, mean;
    double scatter; /* the sum of the squared distances from the mean */
};

/*
 * Those of `row`, or with NULL of `taken` or the unlisted types, in a method of `runs` runs.
 * `share` is that of all runs together.
 */
struct run_shares run_shares_of(const struct site *site, uint64_t runs, const struct row *row,
                                uint32_t share);

/* How far apart chance may put the two means. 0 if no side's runs differ. */
double chance_margin(struct run_shares a, struct run_shares b);

/*
 * The least share that chance may give an outcome of `live` in `other_runs` further runs. This is
 * the same test on a log scale, since it asks whether the share could fall by orders of magnitude.
 */
double least_share_by_chance(struct run_shares live, double other_runs);

/* The least fraction of the runs that had the outcome at all. */
double least_presence(struct run_shares shares);
