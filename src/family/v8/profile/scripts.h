/* The names that a log's scripts and functions have in a profile. */
#pragma once

#include "family/v8/log/log.h"

/* What eval() and the like compile has no name that would last, and so no record. */
bool script_is_listed(const struct script *script);

/*
 * Outlines each script that a profile lists, follows its source map and names its functions. The
 * others are left with no path and no list of functions. Paths are from the working folder.
 */
MUST_CHECK struct error *name_scripts(struct v8_log *log, const struct warnings *warnings);
