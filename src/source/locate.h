/* Finding the source line of a method or a site of one profile. */
#pragma once

#include "model/profile.h"

/* Where something is in the source. The path is NULL if unknown. */
struct source_place {
    const char *path;
    uint32_t line;
    uint32_t excerpt_line; /* the number of the excerpt's first line */
    name_list excerpt;     /* `line` and its neighbours; empty if the file was not found */
};

/* An item of either list may hold several paths with colons between them. */
struct search_paths {
    name_list classes; /* if empty, the class path that the profile was recorded with */
    name_list sources; /* if empty, the usual source folders */
    const char *base;  /* what relative paths in those two cases start from; may be NULL */
};

typedef VECTOR(const char *) path_list;

/* Starts as {0}. */
struct locator {
    const struct profile *profile;
    const struct warnings *warnings;
    struct arena *arena; /* for the places that it gives */
    path_list source_folders;
    void *finder; /* the state of the family's line_finder */
    struct buffer text;
};

/* How a family gets from its sites to files and lines. */
struct line_finder {
    const char *usual_folders; /* of sources, with colons between them */
    struct error *(*open)(struct locator *locator, const struct search_paths *paths);
    /* Sets the line and the path within a source folder, if it can. `site` may be NULL. */
    struct error *(*find)(struct locator *locator, const struct profiling_info *info,
                          const struct site *site, struct source_place *place);
    void (*close)(void *finder);
};

/* Call locator_deinit() whether or not this succeeds. */
MUST_CHECK struct error *locator_init(struct locator *locator, const struct profile *profile,
                                      const struct search_paths *paths, struct arena *arena,
                                      const struct warnings *warnings);
void locator_deinit(struct locator *locator);

/* The place of `site`, or with NULL of the method. Code that is damaged or differs is a warning. */
MUST_CHECK struct error *locator_find(struct locator *locator, const struct profiling_info *info,
                                      const struct site *site, struct source_place *place);

/* Adds each path of the items, taken from `base`, which may be NULL. */
MUST_CHECK struct error *split_paths(struct arena *arena, name_list items, const char *base,
                                     path_list *paths);
