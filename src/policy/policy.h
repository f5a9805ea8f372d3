/* What a team has decided: thresholds, and the changes that it accepts. See proftools-policy(5). */
#pragma once

#include "base/document.h"
#include "base/glob_index.h"
#include "model/site.h"
#include "policy/options.h"

enum threshold {
    MIN_SAMPLES,    /* a site is judged from this many on each side */
    SHIFT,          /* how far a probability or a mix must move */
    TYPE_SHARE,     /* a type counts toward morphism from this share, until below a quarter of it */
    DEAD_ARM_HITS,  /* a dead arm is alive from this many hits in a run */
    METHOD_SHARE,   /* a method is reported when its share of all work moves by at least this */
    HOTNESS_FACTOR, /* its work and its share must both grow or shrink by this factor */
    THRESHOLD_COUNT
};

struct threshold_rule {
    const char *glob; /* NULL for every method */
    unsigned given;   /* bit n: enum threshold n */
    double values[THRESHOLD_COUNT];
};

struct acceptance {
    const char *method; /* a name or a glob */
    const char *op;     /* a glob over the site's op; may be NULL */
    const char *reason;
    int kind, severity; /* -1 for any */
    bool has_index;
    int32_t index;
    size_t line;

    /*
     * A suite's entry serves several diffs, and is stale only if none of them uses it. So if this
     * is not NULL, a diff sets it on a match, and leaves the remark to the suite.
     */
    bool *shared_use;
};

/* Starts as {0}. */
struct policy {
    struct arena arena;
    VECTOR(struct threshold_rule) rules; /* the last that matches wins */
    VECTOR(struct acceptance) acceptances;
    struct glob_index rule_index, acceptance_index; /* by their places in those */
};

void policy_deinit(struct policy *policy);

/* Each adds to what the policy holds. */
MUST_CHECK struct error *policy_load(struct policy *policy, const char *path);
MUST_CHECK struct error *policy_read(struct policy *policy, struct document *document);

/* Borrows from `other`. */
MUST_CHECK struct error *policy_extend(struct policy *policy, const struct policy *other);

/* `policy` may be NULL. */
void policy_thresholds(const struct policy *policy, const char *method,
                       double values[THRESHOLD_COUNT]);

/* A finding, or a rise in cost, as the policy's entries see it. */
struct acceptable {
    const char *method;
    const struct site *site; /* NULL for a whole method */
    enum change_kind kind;
    enum severity severity;
};

/*
 * The reason of the last entry that accepts it, or NULL. Sets the flag of each such entry in
 * `is_used`, which has one for every entry. `policy` may be NULL.
 */
const char *policy_accepts(const struct policy *policy, struct acceptable change, bool *is_used);

/* The sentence that says an entry matched nothing. */
void put_unused_acceptance(struct buffer *out, const struct acceptance *acceptance);
