/* Which function's code lies at an address, as the log goes by. Starts as {0}. */
#pragma once

#include "base/common.h"

struct code {
    uint64_t start, end;
    struct function *function; /* NULL for V8's own code */
    bool is_optimized, makes_counts;
    bool has_failed; /* it was deoptimized */
    bool is_machine; /* and not a function's bytecode */

    /* Only if the log keeps its stacks. Both may be NULL. */
    const char *built_in;
    const struct code_origins *origins;
};

struct code_map {
    void *tree;
};

void code_map_deinit(struct code_map *map);

/* Replaces all that it overlaps. `code` must outlive the map. False when memory runs out. */
MUST_CHECK bool code_map_add(struct code_map *map, struct code *code);

void code_map_remove(struct code_map *map, const struct code *code);

/* NULL if there is none. */
struct code *code_map_find(const struct code_map *map, uint64_t address);
