/*
 * A method's own counters jump from 2^29 to 2^30 and stick, but its sites count on until one wraps
 * at 2^32. A wrap leaves no mark, so a site's shares are doubted if its count is too small to fit
 * the others.
 */
#include "family/jvm/judge/stages.h"

#include <math.h>

static const double stuck_at = 0x1p29, wraps_at = 0x1p32;

/* Threads lose some of their counts, so the counters of one method agree only this well. */
static const double agreement = 0.9;

/* The most that a site ran, in all runs; infinite if the sites fall short of a stuck counter. */
static double reach_of(const struct profiling_info *info)
{
    double busiest = 0, all = 0, most = stuck_at * (double)MAX_OF(info->runs, 1);
    FOR_EACH (site, info->sites) {
        busiest = MAX_OF(busiest, (double)site->count);
        all += (double)site->count;
    }
    /* Each call passes the first site, but the turns may be spread over several loops. */
    double calls = MIN_OF((double)info->invocations, most),
           turns = MIN_OF((double)info->backedges, most);
    return busiest < calls * agreement || all < MAX_OF(turns, stuck_at) * agreement ? HUGE_VAL
                                                                                    : busiest;
}

/* Whether the subject's site on that side, or any site if it is a method, may have wrapped. */
static bool may_have_wrapped(const struct comparison *comparison, enum side side)
{
    const struct profiling_info *info = comparison->infos[side];
    const struct site *site = comparison->sites[side];
    if (!info || !info->wrapped)
        return false;
    double reach = reach_of(info), runs = (double)MAX_OF(info->runs, 1);
    /* A site that wrapped ran 2^32 times more than it shows, which must fit in the method. */
    return ((site ? (double)site->count / runs : 0) + wraps_at) * agreement <= reach / runs;
}

static const char overflowed[] =
    "The method's counters overflowed, so its ratios cannot be trusted.";

const char *doubt_if_wrapped(const struct comparison *comparison, const struct claim *claim)
{
    (void)claim;
    return may_have_wrapped(comparison, OLD) || may_have_wrapped(comparison, NEW) ? overflowed
                                                                                  : NULL;
}

/* An overflow only loses counts, so it cannot be why a side costs more. */
const char *doubt_if_cheaper_side_wrapped(const struct comparison *comparison,
                                          const struct claim *claim)
{
    return may_have_wrapped(comparison, !claim->side) ? overflowed : NULL;
}

const char *doubt_if_work_stuck(const struct comparison *comparison, const struct claim *claim)
{
    (void)claim;
    return comparison->infos[OLD]->wrapped || comparison->infos[NEW]->wrapped ? overflowed : NULL;
}
