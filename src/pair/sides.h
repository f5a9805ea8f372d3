/* The two sides of a comparison. */
#pragma once

#include "model/profile.h"

enum side { OLD, NEW, SIDES };

/* One method on the two sides. Either is NULL if that side lacks it. */
struct method_pair {
    const struct profiling_info *old_info, *new_info;
};

/* The new record, or the old one of a method that is gone. */
static inline const struct profiling_info *latest_info(const struct method_pair *pair)
{
    return pair->new_info ? pair->new_info : pair->old_info;
}

static inline const struct profiling_info *info_on(const struct method_pair *pair, enum side side)
{
    return side == OLD ? pair->old_info : pair->new_info;
}

/* Whether neither is more than `factor` times the other. */
static inline bool are_within_factor(double a, double b, double factor)
{
    return a <= b * factor && b <= a * factor;
}
