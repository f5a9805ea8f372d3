/* Small JVM profiles in YAML, and checks of what the diff makes of them. */
#pragma once

#include "report/report.h"
#include "support/profiles.h"

/* Each of these gives items of a `methods` list, for jvm_profile(). */

/* A method with the given YAML sites. */
const char *method_with(const char *name, unsigned invocations, const char *sites);

/* The hot method "a.B.f()void", whose site at index 7 has the given YAML fields. */
const char *one_site(const char *fields);
const char *one_branch(unsigned taken, unsigned count);

/* `mix` is "A 600, B 300" in tenths of a percent; what is left of 1,000 is of other types. */
const char *one_typed_site(const char *op, const char *mix);
const char *one_call(const char *mix);

/* Two methods, "a" and "b", with these invocations. */
const char *two_methods(unsigned a, unsigned b);

/* The methods of both, and then perhaps keys of the header. */
const char *joined(const char *first, const char *second);

/* Two runs merged, as their baseline loads. */
struct profile *two_runs(const char *first, const char *second);

/* The diff of two `methods` lists, with notes. */
struct diff *compared(const char *old_methods, const char *new_methods);

/* The diff as a user gets it without --all. */
struct diff *diffed_without_notes(const struct profile *old_profile,
                                  const struct profile *new_profile, unsigned fail_on);

/* A line for each change: "note: call went bimorphic: There are too few samples to judge." */
const char *explanations(const struct diff *diff);

const char *reported(diff_renderer *render, const struct diff *diff);

/* A line for each remark. */
const char *remarks(const struct diff *diff);

/* Holds both with and without --all, since the second takes shortcuts. */
#define assert_findings(old_profile, new_profile, expected)                                        \
    ck_assert_str_eq(agreed_findings(old_profile, new_profile), expected)
#define assert_found(old, new, expected)                                                           \
    assert_findings(jvm_profile(old), jvm_profile(new), expected)
#define assert_found_after(old_profile, new, expected)                                             \
    assert_findings(old_profile, jvm_profile(new), expected)

const char *agreed_findings(const struct profile *old_profile, const struct profile *new_profile);

/* The diff passes, and has a note that starts as `note` does: "title: sentence". */
#define assert_doubted(diff, note) assert_contains(notes_of_pass(diff), "note: " note)

const char *notes_of_pass(const struct diff *diff);
