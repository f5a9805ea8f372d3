/* What a user asks of a comparison, and the words for kinds of change. */
#pragma once

#include "base/error.h"

struct findings;
struct policy;
struct reading;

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
    CHANGE_INLINING,
    CHANGE_ALLOCATION,
    CHANGE_WORK,
    CHANGE_TIME,
    CHANGE_LOCKING,
};

enum severity { SEVERITY_REGRESSION, SEVERITY_CHANGE, SEVERITY_IMPROVEMENT, SEVERITY_NOTE };

/* Masks of severities. */
enum {
    FAIL_ON_DEFAULT = 1 << SEVERITY_REGRESSION | 1 << SEVERITY_CHANGE | 1 << SEVERITY_IMPROVEMENT
};

/* By their enums; each ends with NULL. */
extern const char *const change_kind_names[], *const severity_names[];

/* "regression,change" as a mask. "none" is the empty one. */
MUST_CHECK struct error *severities_parse(const char *list, unsigned *mask);

/* "2%" or "2" as 0.02. */
MUST_CHECK struct error *budget_parse(const char *text, double *fraction);

#define DEFAULT_BUDGET 0.02

/* The most seconds to spend on timing one comparison. 0 switches the clock off. */
MUST_CHECK struct error *time_limit_parse(const char *text, double *seconds);

#define DEFAULT_TIME_LIMIT 30

struct diff_options {
    const char *old_name, *new_name; /* for messages */
    const struct policy *policy;     /* may be NULL */
    unsigned fail_on;
    bool has_budget;   /* then the cost decides the verdict, and fail_on does not */
    double budget;     /* a fraction of the old run's cost */
    const char *per;   /* a glob; cost is divided by the calls of those methods. May be NULL. */
    bool is_gate_open; /* nobody chose one, so the profiles do; see diff_choose_gate() */
    bool is_between_commits; /* so there is no baseline to bless */
    bool all;                /* list every note, and not only those that follow from a finding */

    /* OLD against another recording of NEW, or NULL. Without a budget, only its findings count. */
    const struct findings *earlier;

    const struct reading *reading; /* of the clock, under a budget; NULL if it was not asked */
};

static inline bool lists_every_note(const struct diff_options *options)
{
    return options->all || options->fail_on >> SEVERITY_NOTE & 1;
}
