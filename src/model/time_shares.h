/* The shares of a profile's sampled time, by method and by line. Waiting is no part of it. */
#pragma once

#include "model/time_spent.h"

/* Starts as {0}, in which every share is 0. */
struct time_shares {
    struct profile samples;
    struct name_table by_name;
    double total; /* microseconds, in all sampled runs; 0 if there are too few to rank by */
};

/* A live profile may have samples of only some of its reads; any other needs them of all runs. */
MUST_CHECK struct error *time_shares_init(struct time_shares *shares,
                                          const struct profile_header *header);
void time_shares_deinit(struct time_shares *shares);

static inline bool has_time_shares(const struct time_shares *shares)
{
    return shares->total > 0;
}

bool time_is_busy(const struct section_entry *entry);
double busy_time(section_list sections);

double method_time_share(const struct time_shares *shares, const char *method);

/* With line 0, the method's time on no known line. */
double line_time_share(const struct time_shares *shares, const char *method, uint32_t line);

/* The share of the site's line, or if that has none, of its method's time on no known line. */
double site_time_share(const struct time_shares *shares, const struct profiling_info *info,
                       const struct site *site);
