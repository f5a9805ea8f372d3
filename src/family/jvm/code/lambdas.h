/* What a lambda class is named after. */
#pragma once

#include "base/slice.h"

/* Whether a target such as "Integer::valueOf" only converts a lambda's argument or result. */
bool lambda_target_is_boxing(const char *target);

/* Whether the method of a lambda's class that has this name is one that calls its body. */
bool lambda_member_calls_body(struct slice member);
