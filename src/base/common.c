#include "base/common.h"

#include <stdlib.h>
#include <string.h>

void sort_items(void *items, size_t length, size_t item_size,
                int (*compare)(const void *, const void *))
{
    /* Most lists arrive in order, and qsort() does not notice. */
    const char *bytes = items;
    for (size_t i = 1; i < length; i++) {
        if (compare(bytes + (i - 1) * item_size, bytes + i * item_size) > 0) {
            qsort(items, length, item_size, compare);
            return;
        }
    }
}

bool names_contain(name_list names, const char *name)
{
    FOR_EACH (listed, names) {
        if (!strcmp(*listed, name))
            return true;
    }
    return false;
}
