/*
 * Taking one method through the stages before the rest of the profiles is known, to see whether
 * they would have anything to say of it.
 */
#pragma once

#include "findings/comparison.h"

/* Must not move. */
struct preview {
    struct findings findings;
    struct pairing pairing;
    struct ledger ledger;
    struct comparison comparison;
};

/* Whether profiles with these headers can be previewed. With a cost, methods affect each other. */
bool preview_is_possible(const struct profile_header *old_header,
                         const struct profile_header *new_header,
                         const struct diff_options *options);

/* Only the profiles' headers are read. */
void preview_init(struct preview *preview, const struct profile *old_profile,
                  const struct profile *new_profile, const struct diff_options *options);
void preview_deinit(struct preview *preview);

/*
 * For the only two records of a name. Sets `is_quiet` if no finding or note can come of them,
 * whatever else the profiles hold, and then fills in the tallies of their sites.
 */
MUST_CHECK struct error *preview_methods(struct preview *preview, const struct method_pair *methods,
                                         bool *is_quiet, struct site_tally tallies[SIDES]);
