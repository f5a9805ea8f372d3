#include "clock/claims.h"

#include <string.h>

/* Enough for about 100,000 files. */
enum { MAX_CLAIMS_SIZE = 32 << 20 };

void claims_deinit(struct claims *claims)
{
    name_table_deinit(&claims->by_key);
    vector_release(&claims->list);
    arena_deinit(&claims->arena);
    *claims = (struct claims){0};
}

static struct claim *find(const struct claims *claims, const char *key, size_t length)
{
    const struct name_entry *entry = name_table_find(&claims->by_key, key, length);
    return entry ? &claims->list.items[entry->number] : NULL;
}

bool claims_add(struct claims *claims, struct claim claim)
{
    size_t length = strlen(claim.key);
    struct claim *earlier = find(claims, claim.key, length);
    if (earlier) {
        earlier->covers_tree |= claim.covers_tree;
        return true;
    }
    size_t size =
        length + strlen(claim.description) + 2 * (sizeof claim + sizeof(struct name_entry));
    if (claims->size + size > MAX_CLAIMS_SIZE)
        return false;
    claims->size += size;
    claim.key = arena_string(&claims->arena, claim.key);
    claim.description = arena_string(&claims->arena, claim.description);
    if (!claim.key || !claim.description || !VECTOR_PUSH(&claims->list, claim))
        return false;
    struct name_entry *entry = name_table_add(&claims->by_key, NULL, claim.key, length);
    if (entry)
        entry->number = claims->list.length - 1;
    return entry;
}

/* The claim to a folder that `remover` takes away while `path` is in it. */
static const struct claim *find_removed_folder(const struct claims *remover, const char *path)
{
    if (*path != '/')
        return NULL;
    for (const char *end = strchr(path + 1, '/'); end; end = strchr(end + 1, '/')) {
        const struct claim *folder = find(remover, path, (size_t)(end - path));
        if (folder && folder->covers_tree)
            return folder;
    }
    return NULL;
}

/* The first claim of `user` that `other` has too, or whose folder it takes away. */
static const struct claim *find_disturbed(const struct claims *user, const struct claims *other)
{
    for (size_t i = 0; i < user->list.length; i++) {
        const struct claim *claim = &user->list.items[i];
        if (find(other, claim->key, strlen(claim->key)) || find_removed_folder(other, claim->key))
            return claim;
    }
    return NULL;
}

struct error *claims_find_clash(struct claims *a, const struct claims *b, const char **clash)
{
    const struct claim *claim = find_disturbed(a, b);
    if (!claim)
        claim = find_disturbed(b, a);
    *clash = NULL;
    if (claim)
        TRY_ALLOCATE(*clash = arena_string(&a->arena, claim->description));
    return NULL;
}
