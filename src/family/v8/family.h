/* The profiles of V8, as node runs it. docs/node.md has what they hold, and why. */
#pragma once

#include "model/cost.h"

enum { V8_KIND_COUNT = 5 };
extern const struct site_kind v8_kinds[V8_KIND_COUNT];

#define SITE_PROPERTY_LOAD (&v8_kinds[0])
#define SITE_PROPERTY_STORE (&v8_kinds[1])
#define SITE_STATEMENT (&v8_kinds[2])      /* it carries a line, and the cost of its operations */
#define SITE_CREATION (&v8_kinds[3])       /* its rows are the shapes that were first made there */
#define SITE_DEOPTIMIZATION (&v8_kinds[4]) /* its traps are the reasons */

static inline bool site_is_access(const struct site *site)
{
    return site->kind == SITE_PROPERTY_LOAD || site->kind == SITE_PROPERTY_STORE;
}

/* An access's `value`: the state of its inline cache. Stored in files. */
enum cache_state { CACHE_UNUSED, CACHE_MONOMORPHIC, CACHE_POLYMORPHIC, CACHE_MEGAMORPHIC };

/* By enum cache_state; ends with NULL. */
extern const char *const cache_state_names[];

/* An access's `flags`. Stored in files. */
enum { ACCESS_SAW_DICTIONARY = 1 };

/* V8 tests for up to four shapes at a site. Past that, the profile keeps the first few. */
enum { MOST_TESTED_SHAPES = 4, MOST_KEPT_SHAPES = 8 };

/* The keys of the cost. */
#define KEY_OPERATIONS "operations"
#define KEY_MEGAMORPHIC_LOAD "megamorphic_loads"
#define KEY_MEGAMORPHIC_STORE "megamorphic_stores"
#define KEY_DICTIONARY "dictionary_accesses"
#define KEY_SHAPE_TEST "shape_tests"
#define KEY_IMPLIED "implied_operations" /* those that syntax hides, as in for-of and patterns */
#define KEY_SPARED "spared_operations"   /* operators that cost nothing, as a repeated read */
#define KEY_PATTERN_LOOKUP "pattern_lookups" /* slow accesses in the pattern of a loop's head */
#define KEY_PATTERN_TEST "pattern_tests"     /* extra shape tests there */
#define KEY_SPARSE "sparse_accesses"         /* by index, to elements that are a hash table */
#define KEY_DEOPTIMIZATION "repeated_deoptimizations"

enum { V8_FIRST_WEIGHTS = 6, V8_WEIGHT_COUNT = 11 };
extern const struct cost_weight v8_weights[V8_WEIGHT_COUNT], v8_first_weights[V8_FIRST_WEIGHTS];

/* Whether V8 only met code that had not run yet when it compiled, as any program makes it do. */
bool reason_is_warm_up(const char *reason);

/* The same as site_kind.describe for an access, but it explains a shape that `before` lacks. */
void put_access(struct buffer *out, const struct site *site, uint64_t runs,
                const struct site *before);

extern const struct family v8_family;
extern const struct baseline_syntax v8_baseline_syntax;
extern const struct input_format v8_log_input;
extern const struct line_finder v8_line_finder;
extern const struct recorder v8_recorder;
extern const struct judge v8_judge;
