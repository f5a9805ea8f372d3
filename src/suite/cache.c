#include "suite/cache.h"

#include "base/memory.h"
#include "base/path.h"
#include "suite/tree.h"

#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

/* Empty files in an entry, whose times say when it was made and when it was last given back. */
#define CREATED "created"
#define KEPT "kept"

#define ENTRY_PREFIX "checkout-"

enum { DEFAULT_CAPACITY = 8 };

static struct error *read_capacity(size_t *capacity)
{
    const char *setting = getenv("PROFTOOLS_CHECKOUTS");
    struct slice text = slice_of(setting ? setting : "");
    uint64_t count = DEFAULT_CAPACITY;
    take_unsigned(&text, &count);
    if (!slice_is_empty(text))
        return error_new("PROFTOOLS_CHECKOUTS is how many checkouts to keep, not '%s'", setting);
    *capacity = (size_t)MIN_OF(count, SIZE_MAX);
    return NULL;
}

static struct error *use_users_folder(struct cache *cache, const char *work_tree)
{
    char real[PATH_MAX];
    const char *base = getenv("XDG_CACHE_HOME"), *home = getenv("HOME"), *folder;
    if (!base || *base != '/') {
        if (!home || *home != '/')
            return NULL;
        TRY_ALLOCATE(base = path_join(&cache->arena, home, ".cache"));
    }
    TRY_ALLOCATE(folder = path_join(&cache->arena, base, "proftools"));
    if (path_within(work_tree, folder))
        return NULL;
    struct error *error = folder_create(&cache->arena, folder);
    if (error && error_is_no_memory(error))
        return error;
    error_destroy(error);
    if (realpath(folder, real) && !path_within(work_tree, real) && access(real, W_OK) == 0)
        TRY_ALLOCATE(cache->folder = arena_string(&cache->arena, real));
    return NULL;
}

struct error *cache_open(struct cache *cache, const char *work_tree, const char *temporary)
{
    TRY(read_capacity(&cache->capacity));
    TRY(cache->capacity ? use_users_folder(cache, work_tree) : NULL);
    if (!cache->folder) {
        cache->folder = temporary;
        cache->capacity = 0;
    }
    return NULL;
}

/* False if it is in use or gone. */
static bool lock_entry(const char *folder, struct cache_entry *entry)
{
    int lock = open(folder, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
    if (lock < 0)
        return false;
    if (flock(lock, LOCK_EX | LOCK_NB) != 0 || access(folder, F_OK) != 0) {
        close(lock);
        return false;
    }
    *entry = (struct cache_entry){.folder = folder, .lock = lock};
    return true;
}

static bool mark(const struct cache_entry *entry, const char *name)
{
    int file = openat(entry->lock, name, O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
    return file >= 0 && close(file) == 0;
}

void cache_give_back(struct cache_entry *entry, bool keep)
{
    if (!entry->folder)
        return;
    if (!keep || !mark(entry, KEPT)) {
        unlinkat(entry->lock, KEPT, 0); /* first, in case we are killed half-way */
        folder_remove(&entry->folder);
    }
    close(entry->lock);
    entry->folder = NULL;
}

static struct error *list_entries(struct cache *cache, const char *prefix, name_list *folders)
{
    size_t count = 0;
    TRY(folder_list(&cache->arena, cache->folder, folders));
    FOR_EACH (folder, *folders) {
        if (slice_starts_with(slice_of(basename(*folder)), prefix))
            folders->items[count++] = *folder;
    }
    folders->length = count;
    return NULL;
}

struct error *cache_take(struct cache *cache, uint64_t key, bool may_reuse,
                         struct cache_entry *entry)
{
    enum { MOST_TRIES = 5 };
    const char *prefix = arena_format(&cache->arena, ENTRY_PREFIX "%016" PRIx64 "-", key);
    name_list folders = {0};
    TRY_ALLOCATE(prefix);
    TRY(may_reuse ? list_entries(cache, prefix, &folders) : NULL);
    FOR_EACH (folder, folders) {
        struct stat created;
        if (!lock_entry(*folder, entry))
            continue;
        if (fstatat(entry->lock, CREATED, &created, 0) == 0 &&
            unlinkat(entry->lock, KEPT, 0) == 0) {
            entry->created = created.st_mtim;
            return NULL;
        }
        cache_give_back(entry, false);
    }
    /* Under a new name, since a killed run's build may still be writing to the old one. */
    for (int i = 0; i < MOST_TRIES; i++) { /* another run may sweep it away before it is locked */
        char *folder = arena_format(&cache->arena, "%s/%sXXXXXX", cache->folder, prefix);
        TRY_ALLOCATE(folder);
        if (mkdtemp(folder) && lock_entry(folder, entry))
            return mark(entry, CREATED) ? NULL : error_system("%s", folder);
    }
    return error_system("%s: cannot create a folder there; PROFTOOLS_CHECKOUTS=0 does without",
                        cache->folder);
}

struct kept_entry {
    const char *folder;
    struct timespec used;
};

static int compare_latest_first(const void *a, const void *b)
{
    struct timespec ours = ((const struct kept_entry *)a)->used,
                    theirs = ((const struct kept_entry *)b)->used;
    return ours.tv_sec != theirs.tv_sec ? COMPARE(theirs.tv_sec, ours.tv_sec)
                                        : COMPARE(theirs.tv_nsec, ours.tv_nsec);
}

static struct error *sweep(struct cache *cache)
{
    CLEANUP(vector_release) VECTOR(struct kept_entry) kept = {0};
    struct cache_entry entry;
    name_list folders = {0};
    TRY(list_entries(cache, ENTRY_PREFIX, &folders));
    FOR_EACH (folder, folders) {
        struct stat status;
        if (!lock_entry(*folder, &entry))
            continue;
        if (fstatat(entry.lock, KEPT, &status, 0) != 0) {
            cache_give_back(&entry, false);
            continue;
        }
        close(entry.lock);
        TRY_ALLOCATE(VECTOR_PUSH(&kept, (struct kept_entry){*folder, status.st_mtim}));
    }
    SORT(kept, compare_latest_first);
    for (size_t i = cache->capacity; i < kept.length; i++) {
        if (lock_entry(kept.items[i].folder, &entry))
            cache_give_back(&entry, false);
    }
    return NULL;
}

void cache_deinit(struct cache *cache)
{
    error_destroy(cache->folder ? sweep(cache) : NULL);
    arena_deinit(&cache->arena);
}
