/* proftest --init: a first suite and its baseline, proved by running it. */
#pragma once

#include "suite/runner.h"

/* Writes nothing unless the command can be judged; a failed proof only warns. `report` gets what to
 * tell the user. */
MUST_CHECK struct error *suite_init(const char *path, name_list command, bool skips_bad,
                                    const struct run_options *options, struct buffer *report);
