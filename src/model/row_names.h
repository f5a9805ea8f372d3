/* Two classes of one name at a site are still two types, so their rows are "Name" and "Name#2". */
#pragma once

#include "base/arena.h"
#include "model/site.h"

/* Numbers the rows that repeat a name, in their order. False when memory runs out. */
MUST_CHECK bool rows_number_repeats(struct arena *arena, row_list rows);

/* A row's name without such a number. */
struct slice row_name_unnumbered(const char *name);
