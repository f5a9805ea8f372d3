/* proftest --check-baselines: files that are unused, damaged or needless. */
#pragma once

#include "suite/suite.h"

/* Appends a line for each such file, and then the totals. */
MUST_CHECK struct error *audit_baselines(const struct suite *suite, const char *architecture,
                                         struct buffer *out, size_t *problems);
