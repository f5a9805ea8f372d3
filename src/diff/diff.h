/*
 * Comparing two profiles: pair once, price both sides in a ledger, let the gate decide, and then
 * find the changes that explain it. Without a budget, the findings come first and decide.
 */
#pragma once

#include "findings/findings.h"

/* Starts as {0}, and must not move. Borrows from both profiles and from the options' names. */
struct diff {
    const struct profile *old_profile, *new_profile;
    struct diff_options options;
    struct pairing pairing;
    struct ledger ledger;
    struct time_ledger times;
    struct evidence evidence; /* under a budget */
    struct verdict verdict;
    struct findings findings;
    const char *unjudged; /* why, and what would tell; NULL unless that is the ruling */
};

/* Settles which gate decides, if the options leave that open. */
void diff_choose_gate(struct diff_options *options, const struct profile_header *old_header,
                      const struct profile_header *new_header);

/* An error if the families differ or nothing can be compared. Call diff_deinit() either way. */
MUST_CHECK struct error *diff_profiles(const struct profile *old_profile,
                                       const struct profile *new_profile,
                                       const struct diff_options *options, struct diff *diff);
void diff_deinit(struct diff *diff);

/* Compares the same profiles again, now with what the clock saw. It borrows the reading. */
MUST_CHECK struct error *diff_add_reading(struct diff *diff, const struct reading *reading);

static inline bool diff_failed(const struct diff *diff)
{
    return diff->verdict.ruling == RULING_FAIL;
}
