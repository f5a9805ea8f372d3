/* Comparing two profiles by what a JIT compiler would do differently. */
#pragma once

#include "model/profile.h"
#include "source/locate.h"

struct policy;

enum change_kind {
    CHANGE_MORPHISM,
    CHANGE_RECEIVER,
    CHANGE_BRANCH,
    CHANGE_SWITCH,
    CHANGE_NULL,
    CHANGE_EXCEPTION,
    CHANGE_DEOPTIMIZATION,
    CHANGE_VALUE_TYPE,
    CHANGE_IMPLICIT_CALLS,
    CHANGE_METHOD,
    CHANGE_SITE,
    CHANGE_HOTNESS,
};

enum severity { SEVERITY_REGRESSION, SEVERITY_CHANGE, SEVERITY_IMPROVEMENT, SEVERITY_NOTE };

/* Masks of severities. */
enum {
    FAIL_ON_DEFAULT = 1 << SEVERITY_REGRESSION | 1 << SEVERITY_CHANGE | 1 << SEVERITY_IMPROVEMENT
};

/* By their enums; each ends with NULL. */
extern const char *const change_kind_names[], *const severity_names[];

/* One outcome of a site (a type, an arm, "taken") with its share on each side, in millionths. */
struct outcome {
    const char *label;
    uint32_t old_share, new_share;
};

/* Its texts are plain and may hold names, so a renderer escapes them. */
struct change {
    enum change_kind kind;
    enum severity severity;
    const char *method;                               /* its name in NEW, or in OLD if it is gone */
    const struct profiling_info *old_info, *new_info; /* one is NULL if only one side has it */
    const struct site *old_site, *new_site;           /* both are NULL for a whole method */
    const char *title;                                /* "call went megamorphic" */
    const char *old_text, *new_text;                  /* the evidence, one line each */
    const char *why;                                  /* one sentence: what the JIT will do */
    SPAN(struct outcome) outcomes;                    /* may be empty */
    uint64_t cost;              /* executions per run that it affects; the sort key */
    const struct change *cause; /* the finding that this one follows from, or NULL */
    const char *accepted;       /* the policy's reason if it accepts this, which makes it a note */
    struct source_place source;
};

/* One method on the two sides. Either is NULL if that side lacks it. */
struct method_pair {
    const struct profiling_info *old_info, *new_info;
};

struct diff_options {
    const char *old_name, *new_name; /* for messages */
    const struct policy *policy;     /* may be NULL */
    unsigned fail_on;
    bool all; /* list every note, and not only those that follow from a finding */
};

/* Starts as {0}. Borrows from both profiles and from the options' names. */
struct diff {
    struct arena arena;
    const struct profile *old_profile, *new_profile;
    struct diff_options options;
    SPAN(struct change) changes; /* costliest first, each followed by those that it causes */
    SPAN(struct method_pair) pairs;
    uint32_t coverage;            /* of NEW's work, the share that is in methods which OLD has */
    name_list remarks;            /* sentences on what limits the comparison, or is stale */
    size_t totals[SEVERITY_NOTE]; /* findings, without what follows from them */
    size_t followers, accepted;
    size_t methods_compared;
    bool failed;
};

/* The site that a change is shown at: in NEW, or in OLD if it is gone. NULL for a whole method. */
static inline const struct site *change_site(const struct change *change)
{
    return change->new_site ? change->new_site : change->old_site;
}

/* "regression,change" as a mask. "none" is the empty one. */
MUST_CHECK struct error *severities_parse(const char *list, unsigned *mask);

/* An error if the families differ or nothing can be compared. Call diff_deinit() either way. */
MUST_CHECK struct error *diff_profiles(const struct profile *old_profile,
                                       const struct profile *new_profile,
                                       const struct diff_options *options, struct diff *diff);
void diff_deinit(struct diff *diff);
