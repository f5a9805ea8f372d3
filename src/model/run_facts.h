/* What a profile says of its runs as a whole, in sections of its header. The gate rests on these.
 */
#pragma once

#include "base/student.h"
#include "model/profile.h"

#define SECTION_CODE "code"         /* digests of what ran */
#define SECTION_ESTIMATE "estimate" /* the version of the estimate that counted the cost */
#define SECTION_SPREAD "spread"     /* how the whole cost varied between runs */
#define SECTION_GAPS "gaps"         /* what the counts are known to lack */

/* Under KEY_CALLS and by name: the built-in functions whose time no count shows. */
#define SECTION_BUILT_INS "built_ins"

/* The keys in SECTION_CODE. An entry's name is the digest, and its count the runs that had it. */
#define KEY_LOADED "loaded"     /* all code that the VMs loaded, except their own library */
#define KEY_COMMAND "command"   /* the recorded command, and the options that it gave the VMs */
#define KEY_WORKLOAD "workload" /* the files under a suite's `workload`; only proftest notes it */

enum gap {
    GAP_UNRECORDED, /* a VM ran without the variable that records it */
    GAP_OTHER_VM,   /* VMs of two families ran, and nobody chose one */
    GAP_COUNTERS,   /* a counter overflowed, so the cost may be higher by any amount */
    GAP_UNPARSED,   /* a script ran that could not be parsed, and so has no counts */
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

/*
 * Raise it whenever the same run would be counted differently. New counts get new keys, which
 * ledger/ledger.c leaves out of a diff with an older version. A profile that states none is of
 * version 1.
 */
enum { ESTIMATE_VERSION = 2 };

/* Both for a profile of one run that has a cost. `per` is as in diff_options. */
MUST_CHECK struct error *profile_note_estimate(struct profile *profile);
MUST_CHECK struct error *profile_note_run_cost(struct profile *profile, const char *per);

/* The oldest and the newest version among its runs. */
struct count_range profile_estimates(const struct profile_header *header);

/* The logarithms of the costs that its runs noted under that `per`. */
struct samples profile_run_costs(const struct profile_header *header, const char *per);
