/* Making and reading profiles in tests. Everything returned lasts as long as the test. */
#pragma once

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
