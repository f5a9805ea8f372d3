/* The methods whose work changed, found by the calls that may reach them. */
#pragma once

#include "base/name_table.h"
#include "diff/comparison.h"

struct callee {
    struct change *change;
    size_t last_search;  /* so that one search finds it once */
    size_t last_tracing; /* the number of the traced method that `calls` was counted for */
    double calls[SIDES];
};

typedef VECTOR(struct callee *) callee_list;

/* Starts as {0}. */
struct callee_index {
    struct arena arena;
    struct name_table lists; /* by class and member, by class, and by member */
    struct buffer key;
    callee_list found;
    size_t searches;
};

void callee_index_deinit(struct callee_index *index);
MUST_CHECK struct error *callee_index_add(struct callee_index *index, struct change *change);

/* These set index->found to the changes that have no cause yet. `site` may be NULL. */
MUST_CHECK struct error *find_callees_of(struct callee_index *index, const struct site *site);
MUST_CHECK struct error *find_callees_named(struct callee_index *index, const char *method);
