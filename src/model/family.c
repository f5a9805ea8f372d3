#include "model/family.h"

const struct family *family_named(struct slice name)
{
    const struct family *const *family = families;
    while (*family && !slice_equals(name, (*family)->name))
        family++;
    return *family;
}

const struct site_kind *site_kind_named(const struct family *family, struct slice name)
{
    FOR_EACH (kind, family->kinds) {
        if (slice_equals(name, kind->name))
            return kind;
    }
    return NULL;
}
