/* Small JVM profiles that carry a cost estimate. */
#pragma once

#include "support/diffs.h"

#include "family/jvm/cost/keys.h"

#define COSTED_HEADER                                                                              \
    "profile: 2\nfamily: jvm\nproducer: {records: [arrival, callers, cost, dispatch]}\nmethods:\n"

/* From the YAML items of a `methods` list. */
struct profile *costed(const char *methods);

/* Such an item, which executes `bytecodes` and has further entries in `sections`. */
const char *working(const char *name, unsigned invocations, unsigned bytecodes,
                    const char *sections);

/* An entry for `sections`. */
const char *called_by(const char *caller, int index, unsigned calls);

/* A section's entries, such as "bytecodes 30, object@4 Tone 10". */
const char *entries_of(section_list sections, const char *tag);

#define assert_section(profile, method, tag, expected)                                             \
    ck_assert_str_eq(entries_of(method_named(profile, method)->sections, tag), expected)

/* In nanoseconds. */
double weight_of(const char *key);

/* The diff under these options and a policy in YAML, which may be NULL. */
struct diff *diffed_with(const struct profile *old_profile, const struct profile *new_profile,
                         struct diff_options options, const char *policy);

/* "work-rose a; >work-rose b" for the changes that are no notes. Followers start with ">". */
const char *rules_fired(const struct diff *diff);
