/* Putting each change on its source line. */
#pragma once

#include "diff/diff.h"

/* Fills in change.source and change.leads where it can, from the code of NEW. */
MUST_CHECK struct error *locate_changes(struct diff *diff, const struct search_paths *paths,
                                        const struct warnings *warnings);
