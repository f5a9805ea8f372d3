#include "model/names.h"

#include "base/memory.h"

#include <string.h>

static int compare_names(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

void names_sort_unique(name_list *names)
{
    size_t kept = 0;
    while (kept + 1 < names->length && strcmp(names->items[kept], names->items[kept + 1]) < 0)
        kept++;
    if (kept + 1 >= names->length)
        return;
    kept = 0;
    SORT(*names, compare_names);
    FOR_EACH (name, *names) {
        if (!kept || strcmp(names->items[kept - 1], *name) != 0)
            names->items[kept++] = *name;
    }
    names->length = kept;
}

struct error *names_unite(struct arena *arena, name_list *total, name_list part)
{
    CLEANUP(vector_release) VECTOR(const char *) united = {0};
    for (size_t i = 0, j = 0; part.length && (i < total->length || j < part.length);) {
        int order = i == total->length ? 1
                    : j == part.length ? -1
                                       : strcmp(total->items[i], part.items[j]);
        const char *name = order <= 0 ? total->items[i] : arena_string(arena, part.items[j]);
        TRY_ALLOCATE(name && VECTOR_PUSH(&united, name));
        i += order <= 0;
        j += order >= 0;
    }
    TRY_ALLOCATE(united.length <= total->length || ARENA_COPY_LIST(arena, total, united));
    return NULL;
}

bool names_equal(name_list a, name_list b)
{
    for (size_t i = 0; i < MIN_OF(a.length, b.length); i++) {
        if (strcmp(a.items[i], b.items[i]) != 0)
            return false;
    }
    return a.length == b.length;
}
