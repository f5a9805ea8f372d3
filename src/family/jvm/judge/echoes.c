#include "family/jvm/judge/echoes.h"

#include "base/hash.h"
#include "family/jvm/family.h"
#include "findings/cost_causes.h"

/* A finding and its echo have the same sites, or sites with the same types. */
enum likeness { BY_SITES, BY_TYPES, LIKENESS_COUNT };

enum { MOST_COMPARED = 16 };

struct key {
    uint64_t sides[SIDES], kind;
};

struct link {
    struct change *change;
    struct link *next;
};

void echo_index_deinit(struct echo_index *index)
{
    name_table_deinit(&index->lists);
    arena_deinit(&index->arena);
}

/* The same in any order. 0 if the types cannot be compared. */
static uint64_t hash_types(const struct site *site)
{
    uint64_t sum = 1;
    if (!site || site->rows.length > MOST_COMPARED)
        return 0;
    FOR_EACH (row, site->rows) {
        if (!row->name)
            return 0;
        sum += hash_bytes(row->name, strlen(row->name), 0);
    }
    return sum;
}

/* False if the change can have no such likeness. */
static bool make_key(const struct change *change, enum likeness likeness, struct key *key)
{
    if (likeness == BY_SITES) {
        *key = (struct key){{(uintptr_t)change->old_site, (uintptr_t)change->new_site}, UINT64_MAX};
        return true;
    }
    *key = (struct key){{hash_types(change->old_site), hash_types(change->new_site)},
                        (uint64_t)change->rule->kind << 8 | change->severity};
    return change->rule->kind <= CHANGE_RECEIVER && key->sides[OLD] && key->sides[NEW];
}

struct error *echo_index_add(struct echo_index *index, struct change *change)
{
    if (!is_finding(change) || !change_site(change) || change->is_about_cost)
        return NULL;
    for (enum likeness likeness = 0; likeness < LIKENESS_COUNT; likeness++) {
        struct key key;
        if ((likeness == BY_TYPES && !site_is_type_check(change_site(change))) ||
            !make_key(change, likeness, &key))
            continue;
        struct name_entry *list =
            name_table_add(&index->lists, &index->arena, (const char *)&key, sizeof key);
        TRY_ALLOCATE(list && (list->pointer =
                                  arena_copy(&index->arena, &(struct link){change, list->pointer},
                                             1, sizeof(struct link))));
    }
    return NULL;
}

/*
 * Two findings at one site may be one event: an exception comes with a trap, and one arm of a
 * branch may stop running as the other starts. The lesser finding is the echo.
 */
static bool echoes_at_its_site(const struct change *echo, const struct change *finding)
{
    return echo->rule->kind == finding->rule->kind
               ? echo->severity > finding->severity
               : echo->rule->kind > finding->rule->kind && echo->rule->kind >= CHANGE_EXCEPTION;
}

/*
 * Makes the finding the cause of its echoes, the findings that only repeat it. A new type that
 * reaches a call also reaches the casts around it: those follow the first call that sees the same
 * types, and their list is then emptied so that no later call takes them.
 */
void claim_echoes(struct echo_index *index, const struct change *finding)
{
    for (enum likeness likeness = 0; likeness < LIKENESS_COUNT; likeness++) {
        struct key key;
        if ((likeness == BY_TYPES && site_is_type_check(change_site(finding))) ||
            !make_key(finding, likeness, &key))
            continue;
        struct name_entry *list = name_table_find(&index->lists, (const char *)&key, sizeof key);
        for (const struct link *link = list ? list->pointer : NULL; link; link = link->next) {
            if (is_finding(link->change) &&
                (likeness == BY_TYPES || echoes_at_its_site(link->change, finding)))
                link->change->cause = finding;
        }
        if (list && likeness == BY_TYPES)
            list->pointer = NULL;
    }
}
