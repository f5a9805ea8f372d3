/* The symbols that a loaded library exports. Its file is not needed, so it may be out of reach. */
#pragma once

#include "base/name_table.h"
#include "family/jvm/live/memory.h"

/*
 * Adds each symbol that starts with `prefix`, by the rest of its name, with a pointer to its 64-bit
 * address. `base` is where the library's first byte is mapped.
 */
MUST_CHECK struct error *exports_read(struct remote *remote, uint64_t base, const char *prefix,
                                      struct arena *arena, struct name_table *symbols);
