/*
 * A script's functions without coverage, which would change what the JIT does. Names depend on the
 * functions around, so this lists the same ones as coverage: those that ran, and their children.
 */
#pragma once

#include "family/v8/log/log.h"

/* In place of coverage_add(), for a log that keeps its stacks. Sets each logged function's twin. */
MUST_CHECK struct error *mentions_add(struct v8_log *log);
