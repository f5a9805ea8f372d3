/* `const {x} = point` does what `point.x` does, but has no token for it. */
#pragma once

#include "family/v8/script/script.h"

/* The reads of the pattern that begins at the token, less those that its "[" count as. Or 0. */
double pattern_operations(const struct script *script, uint32_t token);
