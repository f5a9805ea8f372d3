#include "base/name_table.h"

#include "base/hash.h"
#include "base/memory.h"

#include <string.h>

void name_table_deinit(struct name_table *table)
{
    memory_free(table->slots);
    *table = (struct name_table){0};
}

/* The slot that holds the name, or the free one where it belongs. */
static struct name_entry *probe(const struct name_table *table, const char *name, size_t length,
                                uint32_t hash)
{
    size_t mask = table->capacity - 1;
    for (size_t i = hash & mask;; i = (i + 1) & mask) {
        struct name_entry *slot = &table->slots[i];
        if (!slot->name ||
            (slot->hash == hash && slot->length == length && !memcmp(slot->name, name, length)))
            return slot;
    }
}

static bool grow(struct name_table *table)
{
    struct name_table grown = {.capacity = MAX_OF(table->capacity * 2, 64),
                               .length = table->length};
    grown.slots = memory_allocate(grown.capacity, sizeof *grown.slots);
    if (!grown.slots)
        return false;
    for (size_t i = 0; i < table->capacity; i++) {
        const struct name_entry *entry = &table->slots[i];
        if (entry->name)
            *probe(&grown, entry->name, entry->length, entry->hash) = *entry;
    }
    memory_free(table->slots);
    *table = grown;
    return true;
}

struct name_entry *name_table_find(const struct name_table *table, const char *name, size_t length)
{
    if (!table->length)
        return NULL;
    struct name_entry *slot = probe(table, name, length, (uint32_t)hash_bytes(name, length, 0));
    return slot->name ? slot : NULL;
}

struct name_entry *name_table_add(struct name_table *table, struct arena *arena, const char *name,
                                  size_t length)
{
    if (table->length >= table->capacity / 4 * 3 && !grow(table))
        return NULL;
    uint32_t hash = (uint32_t)hash_bytes(name, length, 0);
    struct name_entry *slot = probe(table, name, length, hash);
    if (slot->name)
        return slot;
    const char *kept = arena ? arena_text(arena, name, length) : name;
    if (!kept)
        return NULL;
    *slot = (struct name_entry){.name = kept, .length = (uint32_t)length, .hash = hash};
    table->length++;
    return slot;
}

const char *name_table_intern(struct name_table *table, struct arena *arena, const char *name,
                              size_t length)
{
    const struct name_entry *entry = name_table_add(table, arena, name, length);
    return entry ? entry->name : NULL;
}
