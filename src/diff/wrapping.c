#include "diff/wrapping.h"

#include <math.h>

static const double stuck_at = 0x1p30, wraps_at = 0x1p32;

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

void measure_counter_reach(struct comparison *comparison)
{
    for (enum side side = OLD; side < SIDES; side++) {
        const struct profiling_info *info = comparison->infos[side];
        if (info && info->wrapped && comparison->counter_reach[side].info != info)
            comparison->counter_reach[side] = (struct counter_reach){info, reach_of(info)};
    }
}

bool may_have_wrapped(const struct comparison *comparison, enum side side)
{
    const struct profiling_info *info = comparison->infos[side];
    const struct site *site = comparison->sites[side];
    if (!info || !info->wrapped)
        return false;
    struct counter_reach known = comparison->counter_reach[side];
    double reach = known.info == info ? known.count : reach_of(info),
           runs = (double)MAX_OF(info->runs, 1);
    /* A site that wrapped ran 2^32 times more than it shows, which must fit in the method. */
    return ((site ? (double)site->count / runs : 0) + wraps_at) * agreement <= reach / runs;
}

bool new_cost_is_uncounted(const struct comparison *comparison)
{
    const struct profiling_info *was = comparison->infos[OLD], *now = comparison->infos[NEW];
    if (!now || !now->wrapped || !isinf(reach_of(now)))
        return false;
    /* A method without sites has only its stuck counter, which says nothing new if OLD's stuck. */
    return now->sites.length || !was || !was->wrapped;
}
