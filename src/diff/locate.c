#include "diff/locate.h"

struct error *locate_changes(struct diff *diff, const struct search_paths *paths,
                             const struct warnings *warnings)
{
    CLEANUP(locator_deinit) struct locator locator = {0};
    if (diff->changes.length)
        TRY(locator_init(&locator, diff->new_profile, paths, &diff->arena, warnings));
    FOR_EACH (change, diff->changes) {
        if (change->new_info)
            TRY(locator_find(&locator, change->new_info, change->new_site, &change->source));
    }
    return NULL;
}
