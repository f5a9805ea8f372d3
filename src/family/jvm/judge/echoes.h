/* Findings that are a second view of the event behind another. */
#pragma once

#include "base/name_table.h"
#include "findings/comparison.h"

/* Starts as {0}. */
struct echo_index {
    struct arena arena;
    struct name_table lists;
};

void echo_index_deinit(struct echo_index *index);
MUST_CHECK struct error *echo_index_add(struct echo_index *index, struct change *change);

/* Makes `finding` the cause of its echoes. */
void claim_echoes(struct echo_index *index, const struct change *finding);
