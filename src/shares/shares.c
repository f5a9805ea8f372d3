#include "shares/shares.h"

struct verdict shares_decide(const struct findings *findings, unsigned fail_on,
                             enum obstacle shortfall)
{
    if (shortfall == OBSTACLE_ENDED_EARLY)
        return verdict_unjudged(shortfall);
    FOR_EACH (change, findings->changes) {
        if (!change->accepted && fail_on >> change->severity & 1)
            return (struct verdict){.ruling = RULING_FAIL};
    }
    /* A user may have chosen to let new methods pass. */
    if (shortfall == OBSTACLE_OLD_INCOMPLETE &&
        (findings->accepted || !(fail_on >> SEVERITY_CHANGE & 1)))
        shortfall = OBSTACLE_NONE;
    return shortfall ? verdict_unjudged(shortfall) : (struct verdict){.ruling = RULING_PASS};
}
