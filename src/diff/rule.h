/* A rule is one kind of change that a diff can report. Each family has a table of them. */
#pragma once

#include "base/buffer.h"

struct claim;
struct comparison;

enum side { OLD, NEW, SIDES };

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

/* Gives the sentence that says why a claim is only a note, or NULL if this test has no doubt. */
typedef const char *doubt_test(const struct comparison *comparison, const struct claim *claim);

/* Writes one side's evidence as a line. */
typedef void evidence_writer(struct buffer *out, const struct comparison *comparison,
                             enum side side);

struct rule {
    const char *id; /* "call-megamorphic"; users' scripts rely on it, so it never changes */
    enum change_kind kind;
    enum severity severity;
    const char *title;         /* "call went megamorphic" */
    const char *why;           /* one sentence: what the JIT will do */
    doubt_test *const *doubts; /* tried in order, up to a NULL; NULL if every claim holds */
    evidence_writer *evidence; /* NULL for what the site saw, with its outcomes */
};

/* Whether the kind is about how much a method runs. */
static inline bool kind_is_about_work(enum change_kind kind)
{
    return kind == CHANGE_METHOD || kind == CHANGE_HOTNESS;
}
