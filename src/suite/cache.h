/*
 * The folders that hold checkouts, which are kept from one run to the next. A folder in use is
 * locked, and is marked as fit to be used again only when it is given back. So one that a killed
 * run leaves is never used, and the next run removes it.
 */
#pragma once

#include "suite/files.h"

#include <time.h>

/* Starts as {0}. */
struct cache {
    struct arena arena;
    const char *folder;
    size_t capacity;
};

struct cache_entry {
    const char *folder; /* a real path; NULL once it has been given back */
    int lock;
    struct timespec created; /* if an earlier run filled it; else zero */
};

/*
 * Uses the folder `temporary`, and keeps nothing, if the user's cache is switched off or cannot be
 * written, or lies in `work_tree`, where a test runner would find the checkouts' tests.
 */
MUST_CHECK struct error *cache_open(struct cache *cache, const char *work_tree,
                                    const char *temporary);

/* Removes what is neither in use nor among the most recently used. */
void cache_deinit(struct cache *cache);

/* A folder that was kept under the key, if `may_reuse` and nobody is using it, or an empty one. */
MUST_CHECK struct error *cache_take(struct cache *cache, uint64_t key, bool may_reuse,
                                    struct cache_entry *entry);
void cache_give_back(struct cache_entry *entry, bool keep);
