/* One of V8's maps, as the log describes it. family/v8/shape.h has how it is spelled. */
#pragma once

#include "family/v8/script/script.h"

struct map {
    struct slice details;     /* as logged; empty without --log-maps */
    struct slice constructor; /* if known; the details name only the base of a derived class */
    struct function *maker;   /* where its last property was first added; may be NULL */
    struct position made_at;
    bool is_deprecated; /* its objects move to another map when they are next used */

    const char *shape; /* once it has been spelled */
    bool is_listed;    /* its creation is in the profile */
};

/* Writes nothing if there are no details. */
void put_map_shape(struct buffer *out, const struct map *map);
