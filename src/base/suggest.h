/* "Did you mean": the known word nearest to a misspelt one. */
#pragma once

#include "base/slice.h"

/* `words` ends with NULL. Returns NULL if none is near. */
const char *suggest_word(struct slice word, const char *const *words);
