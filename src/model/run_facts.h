/* What a profile says of its runs as a whole, in sections of its header. The gate rests on these. */
#pragma once

#include "model/profile.h"

#define SECTION_CODE "code" /* digests of what ran */
#define SECTION_GAPS "gaps" /* what the counts are known to lack */

/* The keys in SECTION_CODE. An entry's name is the digest, and its count the runs that had it. */
#define KEY_LOADED "loaded"   /* all code that the VMs loaded, except their own library */
#define KEY_COMMAND "command" /* the recorded command, and the options that it gave the VMs */

enum gap {
    GAP_UNRECORDED, /* a VM ran without the variable that records it */
    GAP_OTHER_VM,   /* VMs of two families ran, and nobody chose one */
    GAP_COUNTERS,   /* a counter overflowed, so the cost may be higher by any amount */
    GAP_COUNT
};

/* Puts the entry among the header's sections, in place of any that differs only in its count. */
MUST_CHECK struct error *profile_set_fact(struct profile *profile, struct section_entry entry);

/* These two are for a profile of one run. */
MUST_CHECK struct error *profile_note_digest(struct profile *profile, const char *key,
                                             uint64_t digest);
MUST_CHECK struct error *profile_note_gap(struct profile *profile, enum gap gap);

/* A bit for each gap that some run had. */
unsigned profile_gaps(const struct profile *profile);

/* Whether some run of each has the same digest under `key`. Unknown if either states none. */
enum tristate profiles_share_digest(const struct profile_header *a, const struct profile_header *b,
                                    const char *key);
