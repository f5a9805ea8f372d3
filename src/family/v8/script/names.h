/* Names for functions that stay the same when lines shift, and when other functions come and go. */
#pragma once

#include "base/name_table.h"
#include "family/v8/script/script.h"

/*
 * Sets the path, the name and the line of each of the outlined script's functions. `taken` counts
 * the names so far, of all scripts.
 */
MUST_CHECK struct error *name_functions(struct arena *arena, struct name_table *taken,
                                        struct script *script);

/* What a call spells: "area" for "Circle.area". */
struct slice called_name(const struct function *function);

/* The line of a position in the function, in the file that its name has. */
uint32_t line_in(const struct function *function, struct position position);
