/*
 * A diff with a live profile (model/live.h). Its counts stopped at some point of the warm-up, so no
 * count or share is compared: only what was seen at all, and where the time goes.
 */
#pragma once

#include "family/jvm/judge/stages.h"
#include "model/time_shares.h"

struct live_diff {
    struct comparison *comparison;
    enum side live;            /* NEW if both are */
    struct time_shares shares; /* of that side */
    bool judges_platform;      /* both sides have the same JDK's own methods */
};

/* live.c */

MUST_CHECK struct error *jvm_compare_live(struct comparison *comparison);

/* Sets the comparison's thresholds to the method's. False if it is not to be judged. */
bool live_turn_to(struct live_diff *diff, const struct profiling_info *info);

/* 1 for a direct call, 2 behind tests, MEGAMORPHIC through a table; 0 if it is none or never ran.
 */
uint32_t live_morphism(const struct live_diff *diff, const struct subject *subject, enum side side);

/* Whether the live side's site has enough samples in one read. */
bool live_site_is_warm(const struct live_diff *diff, const struct subject *subject);

/* Adds a change, with the evidence of both sides. A `doubt` makes it a note. */
MUST_CHECK struct error *live_report(struct live_diff *diff, const struct subject *subject,
                                     const struct rule *rule, const char *doubt);

/* live_tests.c: a recording against a live read, in either order */

MUST_CHECK struct error *compare_tests_with_live(struct live_diff *diff);

/* live_reads.c: an earlier read against a later one */

MUST_CHECK struct error *compare_live_reads(struct live_diff *diff);
