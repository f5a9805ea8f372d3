#include "model/family.h"

const struct family *family_named(struct slice name)
{
    const struct family *const *family = families;
    while (*family && !slice_equals(name, (*family)->name))
        family++;
    return *family;
}

const struct site_kind *site_kind_named(struct slice name)
{
    for (const struct family *const *family = families; *family; family++) {
        FOR_EACH (kind, (*family)->kinds) {
            if (slice_equals(name, kind->name))
                return kind;
        }
    }
    return NULL;
}
