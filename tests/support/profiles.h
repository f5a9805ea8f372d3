/* Making and reading profiles in tests. Everything returned lasts as long as the test. */
#pragma once

#include "diff/diff.h"
#include "family/chakra/family.h"
#include "family/jvm/queries.h"
#include "render/render.h"
#include "support/test.h"

/* Loads text in any format, under the name "input", and fails the test on an error. */
struct profile *loaded(const char *text);
struct profile *loaded_bytes(const void *bytes, size_t length);

/* The error from loading, or NULL. */
struct error *load_error(const char *text);
struct error *load_bytes_error(const void *bytes, size_t length);

/* A JVM profile from the YAML items of its `methods` list. */
struct profile *jvm_profile(const char *methods);

const char *rendered(profile_renderer *render, const struct profile *profile);

/* These fail the test if there is none. */
const struct profiling_info *method_named(const struct profile *profile, const char *name);
const struct site *site_at(const struct profile *profile, const char *method, int32_t bci);

/* A file of the repository, with a NUL after it. */
struct slice file_contents(const char *path);

/* `text` with every `from` replaced. It fails the test if there is none. */
const char *replaced(const char *text, const char *from, const char *to);

/* The next of a sequence of numbers under `limit`, the same for equal first states. */
unsigned random_below(uint64_t *state, unsigned limit);

/* A profile of three methods, the same for equal seeds. Seeds of one `shape` have the same code. */
struct profile *random_profile(const struct family *family, unsigned shape, unsigned seed);

/* An empty one, for diff_profiles(). */
struct diff *new_diff(void);

/* The diff, with notes, under a policy in YAML, which may be NULL. */
struct diff *diffed(const struct profile *old_profile, const struct profile *new_profile,
                    const char *policy);

/*
 * "regression morphism 8" for each change that is no note, with "; " between. Followers start with
 * ">".
 */
const char *findings(const struct diff *diff);
