/*
 * Finds the few of many globs that may match a text. Each is filed under a run of its literal
 * characters, which any text that it matches must hold. Starts as {0}.
 */
#pragma once

#include "base/memory.h"
#include "base/name_table.h"

struct glob_index {
    struct name_table runs; /* each has the last entry that is filed under it, counted from 1 */
    VECTOR(struct glob_entry) entries;
    uint64_t lengths; /* a bit for each length that a run has */
};

void glob_index_deinit(struct glob_index *index);

/*
 * Adds the next entry, which holds only if all its globs do. A glob may be NULL. The first entry
 * has the number 0.
 */
MUST_CHECK bool glob_index_add(struct glob_index *index, struct arena *arena, name_list globs);

/*
 * Calls `visit` at least once for each entry whose globs each match one of `texts`, and for others.
 */
void glob_index_visit(const struct glob_index *index, name_list texts,
                      void (*visit)(void *context, size_t number), void *context);
