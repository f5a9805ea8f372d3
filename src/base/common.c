#include "base/common.h"

#include <stdlib.h>
#include <string.h>

enum { FEW_ITEMS = 8, SMALL_ITEM_BYTES = 64 };

/* Setting qsort() up costs more than sorting the two or three rows of a site. */
static void sort_by_insertion(char *items, size_t length, size_t size,
                              int (*compare)(const void *, const void *))
{
    char spare[SMALL_ITEM_BYTES];
    for (char *next = items + size; next < items + length * size; next += size) {
        char *place = next;
        while (place > items && compare(place - size, next) > 0)
            place -= size;
        if (place == next)
            continue;
        memcpy(spare, next, size);
        memmove(place + size, place, (size_t)(next - place));
        memcpy(place, spare, size);
    }
}

void sort_items(void *items, size_t length, size_t item_size,
                int (*compare)(const void *, const void *))
{
    if (length > 1 && length <= FEW_ITEMS && item_size <= SMALL_ITEM_BYTES) {
        sort_by_insertion(items, length, item_size, compare);
        return;
    }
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
