/* How often the code ran that V8's coverage has no counter for. */
#pragma once

#include "family/v8/script/script.h"

/* Sets each token's count and each function's turns. The tokens must have their owners. */
void count_regions(struct script *script);

/* Gives a count to the tokens of an uncounted region that have none, up to the most they may have.
 */
void count_uncounted(const struct script *script, const struct region *region, uint64_t count);
