/* Counts by calling context, as in an .iprof. A method's sites hold the same counts, added up. */
#pragma once

#include "base/common.h"

/* Stored in .profb files: add, never reorder. */
enum context_kind {
    CONTEXT_CALLS,       /* one entry: a count */
    CONTEXT_CONDITIONAL, /* entries: target, successor and count, in the file's order */
    CONTEXT_RECEIVERS,   /* entries: type and count, sorted by type */
    CONTEXT_INSTANCEOF,  /* as receivers */
    CONTEXT_SAMPLES,     /* one entry: a count of stack samples, which are not executions */
    CONTEXT_KIND_COUNT
};

/* By enum context_kind; ends with NULL. */
extern const char *const context_kind_names[];

struct frame {
    const char *method;
    int32_t bci;
};

struct context_entry {
    const char *type;
    int32_t target, successor;
    uint64_t count;
};

struct context {
    enum context_kind kind;
    int32_t bci;                /* in the method that holds this context */
    SPAN(struct frame) callers; /* innermost first */
    SPAN(struct context_entry) entries;
};

typedef SPAN(struct context) context_list;

/* By kind, bci and callers. A method's contexts are in this order, and no two are equal. */
int context_compare(const struct context *a, const struct context *b);
