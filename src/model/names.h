/* Sets of names, as sorted lists. */
#pragma once

#include "base/arena.h"
#include "base/error.h"

/* Sorts the names, and drops those that repeat. */
void names_sort_unique(name_list *names);

/* Adds `part` to `total`. Names that `total` gains are copied into `arena`. */
MUST_CHECK struct error *names_unite(struct arena *arena, name_list *total, name_list part);

bool names_equal(name_list a, name_list b);
