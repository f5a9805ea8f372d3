/* The .profb files that wait in memory to be merged. */
#pragma once

#include "base/arena.h"
#include "base/memory.h"
#include "packed/file.h"

struct packed_part {
    struct packed_file file;
    uint64_t weight;
};

/* Starts as {0}. */
struct part_store {
    VECTOR(struct packed_part) parts;
    struct arena copies;
    size_t bytes; /* of the copies */
};

void part_store_deinit(struct part_store *store);

/*
 * Copies the file's sections, except those that the store has already. Runs of one program often
 * differ in their counters alone.
 */
MUST_CHECK struct error *part_store_add(struct part_store *store, const struct packed_file *file,
                                        uint64_t weight);

/* Moves all of `source`'s parts to `store`. */
MUST_CHECK struct error *part_store_absorb(struct part_store *store, struct part_store *source);

bool sections_are_equal(const struct packed_file *a, const struct packed_file *b,
                        enum packed_tag tag);
