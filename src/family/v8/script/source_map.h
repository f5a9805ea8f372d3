/* Source maps (ECMA-426), which lead from compiled code back to what was written. */
#pragma once

#include "base/buffer.h"
#include "family/v8/script/source.h"

struct original_file {
    const char *path;
    bool is_ignored; /* the map says that it is not the author's own code */
};

struct mapped_place {
    struct position generated;
    const struct original_file *file; /* NULL for code that has no original */
    const char *name;                 /* of the identifier that starts here; may be NULL */
    uint32_t line;
};

/* Starts as {0}, which maps nothing. */
struct source_map {
    SPAN(struct mapped_place) places; /* in order */
};

/*
 * Reads the map that `url` names or holds. `path` is the script's from the working `folder`, as
 * the paths in the map will be.
 */
MUST_CHECK struct error *source_map_read(struct arena *arena, const char *folder, const char *path,
                                         struct slice url, struct source_map *map);

/* Appends the URL in a script's last sourceMappingURL comment. `logged` is as for source_read(). */
void put_source_map_url(struct buffer *out, const struct source *source, struct slice logged);

/* The mapping that covers the position, or else the next on its line. NULL if there is none. */
const struct mapped_place *source_map_find(const struct source_map *map, struct position position);
