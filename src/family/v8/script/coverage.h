/* V8's block coverage, as node writes it under NODE_V8_COVERAGE: how often each token ran. */
#pragma once

#include "family/v8/log/log.h"

/* Adds the counts to the scripts of the same isolate's log, which must have their trees. */
MUST_CHECK struct error *coverage_add(const struct input *input, struct v8_log *log);
