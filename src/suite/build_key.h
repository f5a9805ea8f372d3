/* What a build's output depends on, besides the files that it starts from. */
#pragma once

#include "suite/suite.h"

/* Adds the suite's commands to the key, and the programs and variables that they may use. */
MUST_CHECK struct error *build_key_add(struct arena *arena, const struct suite *suite,
                                       uint64_t *key);
