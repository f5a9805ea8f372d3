/* The end of baseline text: the lines on the whole profile, and the last line. */
#pragma once

#include "load/builder.h"

/* Fills the header, and leaves `body` with the blocks alone. `states_producer` is false for version
 * 1, and for an engine's own text. */
MUST_CHECK struct error *baseline_read_end(struct builder *builder, struct slice *body,
                                           bool *states_producer);
