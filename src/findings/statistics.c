#include "findings/statistics.h"

#include <math.h>

/* For files that keep only the lowest and highest share. */
static double scatter_of_range(struct spread range, double mean, double runs)
{
    double above = MAX_OF(range.high - mean, 0), below = MAX_OF(mean - range.low, 0);
    if (runs < 2)
        return 0;
    /* The range of n normal values is a little over sqrt(3 ln n) standard deviations. */
    double usual = (runs - 1) * (above + below) * (above + below) / (3 * log(runs));
    /* Runs scatter most if all are at the two ends, and a mean near one end limits even that. */
    return MIN_OF(usual, runs * above * below);
}

struct run_shares run_shares_of(const struct site *site, uint64_t runs, const struct row *row,
                                uint32_t share)
{
    struct run_shares shares = {(double)MAX_OF(runs, 1), share, 0};
    if (!(site->known & SITE_HAS_SPREAD))
        return shares;
    struct spread range = row ? row->spread : site->spread;
    struct moments moments;
    uint64_t counted = site_moments(site, runs, row, &moments);
    if (counted <= runs / 2 || moments.squares == UINT64_MAX) {
        shares.scatter = scatter_of_range(range, shares.mean, shares.runs);
        return shares;
    }
    shares.runs = (double)counted;
    shares.mean = (double)moments.sum / shares.runs;
    /* In a merge with a version 1 file, the range may hold runs that the moments lack. */
    double above = range.high - shares.mean, below = shares.mean - range.low;
    if (range.low < range.high)
        shares.scatter = MAX_OF((double)moments.squares - (double)moments.sum * shares.mean,
                                above * above + below * below);
    return shares;
}

/*
 * In standard deviations of one run: three standard errors, and up to four while few runs vouch for
 * the variance. Student's own value for two runs is over 200, which would hide every change.
 */
static double deviations_allowed(double a_runs, double b_runs, double freedom)
{
    return (3 + 1 / freedom) * sqrt(1 / a_runs + 1 / b_runs);
}

double chance_margin(struct run_shares a, struct run_shares b)
{
    double freedom = a.runs + b.runs - 2;
    if (freedom < 1)
        return 0;
    return deviations_allowed(a.runs, b.runs, freedom) * sqrt((a.scatter + b.scatter) / freedom);
}

double least_share_by_chance(struct run_shares live, double other_runs)
{
    double freedom = live.runs - 1;
    if (freedom < 1 || live.mean <= 0)
        return live.mean;
    double log_deviation = sqrt(log1p(live.scatter / freedom / (live.mean * live.mean)));
    return live.mean * exp(-deviations_allowed(live.runs, other_runs, freedom) * log_deviation);
}

double least_presence(struct run_shares shares)
{
    double even = shares.runs * shares.mean * shares.mean; /* the squares, had all runs agreed */
    return even > 0 ? even / (even + shares.scatter) : 0;
}
