/* A rule is one kind of change that a diff can report. Each family has a table of them. */
#pragma once

#include "pair/sides.h"
#include "policy/options.h"

struct claim;
struct comparison;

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
