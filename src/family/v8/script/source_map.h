/* Source maps (ECMA-426), which lead from compiled code back to what was written. */
#pragma once

#include "family/v8/script/source.h"

struct mapped_place {
    struct position generated;
    const char *path; /* NULL for code that has no original */
    uint32_t line;
};

/* Starts as {0}, which maps nothing. */
struct source_map {
    SPAN(struct mapped_place) places; /* in order */
};

/*
 * Reads the map that the script's last sourceMappingURL comment names or holds, if it has one.
 * `path` is the script's from the working `folder`, as the paths in the map will be.
 */
MUST_CHECK struct error *source_map_read(struct arena *arena, const char *folder, const char *path,
                                         struct slice script, struct source_map *map);

/* The mapping that covers the position, or else the next on its line. NULL if there is none. */
const struct mapped_place *source_map_find(const struct source_map *map, struct position position);
