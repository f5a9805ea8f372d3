/* A hash table keyed by text, for interning names and attaching a value to each. Starts as {0}. */
#pragma once

#include "base/arena.h"

struct name_entry {
    const char *name; /* NULL in a free slot */
    uint32_t length, hash;
    union { /* the caller's; zero in a new entry */
        void *pointer;
        size_t number;
    };
};

struct name_table {
    struct name_entry *slots;
    size_t capacity, length;
};

void name_table_deinit(struct name_table *table);

/* NULL if absent. An entry stays valid until the next addition. */
struct name_entry *name_table_find(const struct name_table *table, const char *name, size_t length);

/*
 * Finds or adds. A new name is copied into `arena`; with a NULL arena it is borrowed.
 * NULL when memory runs out.
 */
MUST_CHECK struct name_entry *name_table_add(struct name_table *table, struct arena *arena,
                                             const char *name, size_t length);

/* The table's one NUL-terminated copy of the name. NULL when memory runs out. */
MUST_CHECK const char *name_table_intern(struct name_table *table, struct arena *arena,
                                         const char *name, size_t length);
