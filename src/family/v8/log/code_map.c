#include "family/v8/log/code_map.h"

#include <search.h>

/* Ranges that overlap are equal. */
static int compare_ranges(const void *a_pointer, const void *b_pointer)
{
    const struct code *a = a_pointer, *b = b_pointer;
    return (a->start >= b->end) - (a->end <= b->start);
}

static void leave_to_owner(void *code)
{
    (void)code;
}

void code_map_deinit(struct code_map *map)
{
    tdestroy(map->tree, leave_to_owner);
    map->tree = NULL;
}

void code_map_remove(struct code_map *map, const struct code *code)
{
    while (tfind(code, &map->tree, compare_ranges))
        tdelete(code, &map->tree, compare_ranges);
}

bool code_map_add(struct code_map *map, struct code *code)
{
    if (code->start >= code->end)
        return true;
    code_map_remove(map, code);
    return tsearch(code, &map->tree, compare_ranges);
}

struct code *code_map_find(const struct code_map *map, uint64_t address)
{
    struct code *const *found = address < UINT64_MAX
                                    ? tfind(&(struct code){.start = address, .end = address + 1},
                                            &map->tree, compare_ranges)
                                    : NULL;
    return found ? *found : NULL;
}
