/* Telling a program's own packages from its libraries'. */
#pragma once

#include "model/profile.h"

/* Those whose classes lie in folders, or if there are none, in the jars that the command named. */
MUST_CHECK struct error *jvm_find_own_code(const struct profile *profile, struct arena *arena,
                                           name_list *globs);
