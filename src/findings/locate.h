/* Putting each change on its source line. */
#pragma once

#include "findings/findings.h"

/* Fills in change.source and change.leads where it can, from the code of NEW. */
MUST_CHECK struct error *locate_changes(struct findings *findings, const struct pairing *pairing,
                                        const struct search_paths *paths,
                                        const struct warnings *warnings);
