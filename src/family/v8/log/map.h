/* One of V8's maps, as the log describes it. family/v8/shape.h has how it is spelled. */
#pragma once

#include "family/v8/script/vocabulary.h"

enum map_origin {
    MAP_UNLOGGED, /* it came with a context, as those of arrays do */
    MAP_DERIVED,  /* it has its parent's properties, and any that was added */
    MAP_DICTIONARY,
    MAP_REBUILT, /* its properties were set all at once, as by a spread, and are not logged */
};

struct map {
    struct slice details;     /* as logged; may be empty */
    struct slice constructor; /* if known; the details name only the base of a derived class */
    struct function *maker;   /* where its last property was first added; may be NULL */
    struct position made_at;
    bool is_deprecated; /* its objects move to another map when they are next used */

    /* For want of details: the map that it was made from, and how. */
    const struct map *parent;
    struct slice added; /* a property, as logged; may be empty */
    enum map_origin origin;
    uint64_t lineage;  /* of an early_map, or 0 */
    bool is_recreated; /* its address was logged as new, which a new context does for every map */

    const char *shape; /* once it has been spelled */
    bool is_listed;    /* its creation is in the profile */
};

/* Without details it goes by the events that made the map. */
void put_map_shape(struct buffer *out, const struct map *map, const struct vocabulary *vocabulary);
