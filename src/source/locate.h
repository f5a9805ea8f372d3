/* Finding the source line of a method or a site of one profile. */
#pragma once

#include "base/name_table.h"
#include "model/profile.h"

/* Where something is in the source. The path is NULL if unknown. */
struct source_place {
    const char *path;
    uint32_t line;
    uint32_t excerpt_line; /* the number of the excerpt's first line */
    name_list excerpt;     /* `line` and its neighbours; empty if the file was not found */
};

/* The line itself, without its indentation. NULL if unknown. */
const char *source_quote(const struct source_place *place);

/* An item of either list may hold several paths with colons between them. */
struct search_paths {
    name_list classes; /* if empty, the class path that the profile was recorded with */
    name_list sources; /* if empty, the usual source folders */
    const char *base;  /* what relative paths in those two cases start from; may be NULL */
    bool insists;      /* lines are the point, so their lack is a warning even with no class path */
};

/* The code from `index` on belongs to `line`. */
struct line_start {
    int32_t index;
    uint32_t line;
};

typedef SPAN(struct line_start) line_table; /* by index */

/* The line of that index, or the first one for an index before it. 0 if the table is empty. */
uint32_t line_at(line_table table, int32_t index);

/* A file as the code names it. */
struct source_name {
    const char *path;   /* within a source folder; NULL if unknown */
    unsigned release;   /* if not 0, a folder whose name ends in this number is tried first */
    bool may_be_higher; /* the language lets the file leave out its first folders */
};

struct method_lines {
    struct source_name file;
    line_table starts;
};

/* A place that makes objects of some type. */
struct creation {
    const char *method; /* may be NULL */
    struct source_name file;
    uint32_t line;
    bool is_constant; /* it takes a ready-made one */
};

typedef VECTOR(struct creation) creation_list;
typedef VECTOR(const char *) path_list;

/* Starts as {0}. */
struct locator {
    const struct profile *profile;
    const struct warnings *warnings;
    struct arena *arena; /* for all that it gives */
    path_list source_folders;
    struct name_table files;
    const char *mapped_name; /* the method whose lines were asked for last, and those lines */
    uint32_t mapped_code;
    struct method_lines mapped;
    void *finder; /* the state of the family's line_finder */
    struct buffer text;
};

/* How a family gets from its sites to files and lines. */
struct line_finder {
    const char *usual_folders; /* of sources, as globs with colons between them */
    struct error *(*open)(struct locator *locator, const struct search_paths *paths); /* or NULL */
    /* Fills in `lines`, if it can. */
    struct error *(*map)(struct locator *locator, const struct profiling_info *info,
                         struct method_lines *lines);
    /* Adds the places that make a type, which a site of `user` saw. */
    struct error *(*find_creations)(struct locator *locator, const char *type,
                                    const struct profiling_info *user, creation_list *creations);
    void (*close)(struct locator *locator); /* may be NULL if `open` leaves no state */
};

/* Call locator_deinit() whether or not this succeeds. */
MUST_CHECK struct error *locator_init(struct locator *locator, const struct profile *profile,
                                      const struct search_paths *paths, struct arena *arena,
                                      const struct warnings *warnings);
void locator_deinit(struct locator *locator);

/* Code that is damaged or differs is a warning, and gives no path. */
MUST_CHECK struct error *locator_map(struct locator *locator, const struct profiling_info *info,
                                     struct method_lines *lines);

/* The place of that index in the method's code, or with WHOLE of the method. */
MUST_CHECK struct error *locator_find(struct locator *locator, const struct profiling_info *info,
                                      int32_t index, struct source_place *place);

/* Looks for the file in the source folders, and quotes it around the line. */
MUST_CHECK struct error *locator_quote(struct locator *locator, struct source_name file,
                                       uint32_t line, struct source_place *place);

/* Adds each path of the items, taken from `base`, which may be NULL. */
MUST_CHECK struct error *split_paths(struct arena *arena, name_list items, const char *base,
                                     path_list *paths);

/* Adds the folders that match the globs, which have colons between them. */
MUST_CHECK struct error *add_usual_folders(struct arena *arena, const char *globs, const char *base,
                                           path_list *paths);
