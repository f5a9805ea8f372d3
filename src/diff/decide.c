#include "diff/decide.h"

struct error *propose(struct comparison *comparison, struct claim claim)
{
    TRY_ALLOCATE(VECTOR_PUSH(&comparison->claims, claim));
    return NULL;
}

/* The highest count among the reasons that only `here` has; 0 if there are none. */
static uint64_t most_of_own_reasons(row_list here, row_list there)
{
    enum {
        MOST_COMPARED = 256
    }; /* a VM has a few dozen; this bounds the time for a made-up file */
    uint64_t most = 0;
    for (size_t i = 0; i < MIN_OF(here.length, MOST_COMPARED); i++) {
        const struct row *mate = rows_find(there, here.items[i].name);
        if (!mate || !mate->count)
            most = MAX_OF(most, here.items[i].count);
    }
    return most;
}

struct error *propose_reasons(struct comparison *comparison, row_list old_reasons,
                              row_list new_reasons, const struct rule *gone,
                              const struct rule *came)
{
    const row_list reasons[SIDES] = {old_reasons, new_reasons};
    for (enum side side = OLD; side < SIDES; side++) {
        uint64_t count = most_of_own_reasons(reasons[side], reasons[!side]);
        if (count)
            TRY(propose(comparison,
                        (struct claim){side == NEW ? came : gone, side,
                                       .is_faint = count < comparison->infos[side]->runs}));
    }
    return NULL;
}
