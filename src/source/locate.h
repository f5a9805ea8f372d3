/* Putting each change on its source line. */
#pragma once

#include "diff/diff.h"

/* An item of either list may hold several paths with colons between them. */
struct search_paths {
    name_list classes; /* if empty, the class path that NEW was recorded with */
    name_list sources; /* if empty, the usual source folders */
    const char *base;  /* what relative paths in those two cases start from; may be NULL */
};

/* Fills in change.source where it can. A damaged or different class is a warning. */
MUST_CHECK struct error *locate_changes(struct diff *diff, const struct search_paths *paths,
                                        const struct warnings *warnings);
