/* The finding for bytes of long arrays that only the samples show. */
#pragma once

#include "findings/comparison.h"

MUST_CHECK struct error *show_where_bytes_changed(struct comparison *comparison);
