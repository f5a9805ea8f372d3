/* Noticing a VM that the command starts without the variable that records it. */
#pragma once

#include "base/memory.h"
#include "record/record.h"

#include <sys/types.h>

/* Starts as {0}. Give it CLEANUP(vector_release). */
typedef VECTOR(struct suspect) suspect_list;

/* Looks at our descendants once, and warns of each such VM that the last look saw too. */
void watch_for_unrecorded(suspect_list *suspects, const struct record_options *options);
