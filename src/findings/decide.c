#include "findings/decide.h"

struct error *propose(struct comparison *comparison, struct claim claim)
{
    TRY_ALLOCATE(VECTOR_PUSH(&comparison->claims, claim));
    return NULL;
}

/*
 * The most runs that had one of the reasons that only `here`, on `side`, has; 0 if there are none.
 */
static uint64_t most_of_own_reasons(const struct comparison *comparison, enum side side,
                                    row_list here, row_list there)
{
    enum {
        MOST_COMPARED = 256
    }; /* a VM has a few dozen; this bounds the time for a made-up file */
    uint64_t most = 0;
    for (size_t i = 0; i < MIN_OF(here.length, MOST_COMPARED); i++) {
        const struct row *mate = rows_find(there, here.items[i].name);
        /* A site's reasons count runs, but a method's count events. */
        uint64_t runs = subject_is_site(comparison)
                            ? here.items[i].count
                            : profiling_info_runs_with(comparison->infos[side], &here.items[i]);
        if (!mate || !mate->count)
            most = MAX_OF(most, runs);
    }
    return most;
}

struct error *propose_reasons(struct comparison *comparison, row_list old_reasons,
                              row_list new_reasons, const struct rule *gone,
                              const struct rule *came)
{
    const row_list reasons[SIDES] = {old_reasons, new_reasons};
    for (enum side side = OLD; side < SIDES; side++) {
        uint64_t count = most_of_own_reasons(comparison, side, reasons[side], reasons[!side]);
        if (count)
            TRY(propose(comparison,
                        (struct claim){side == NEW ? came : gone, side,
                                       .is_faint = count < comparison->infos[side]->runs}));
    }
    return NULL;
}
