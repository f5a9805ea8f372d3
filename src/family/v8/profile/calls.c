#include "family/v8/profile/calls.h"

#include "family/v8/script/counts.h"
#include "family/v8/script/names.h"

/* A call that explains less of its callee's calls is not listed as a caller. */
static const double least_share_of_calls = 0.001;

struct member {
    const struct function *function;
    struct member *next;
};

/* The functions of one name, in all scripts or in one. */
struct group {
    struct member *members;
    double calls;    /* that they had */
    double demand;   /* that the code makes to their name */
    double possible; /* the most that uncounted regions may add to that */
    double handed;   /* how often the code hands that name to one of an array's loops */
};

void calls_deinit(struct calls *calls)
{
    name_table_deinit(&calls->groups);
}

/* `script` is NULL for the group of all scripts. */
static struct slice group_key(struct buffer *key, const struct script *script, struct slice name)
{
    key->length = 0;
    put_bytes(key, &script, sizeof script);
    put_slice(key, name);
    struct slice text = buffer_slice(key);
    key->length = 0;
    return text;
}

static struct error *join_group(struct calls *calls, const struct script *script,
                                const struct function *function)
{
    struct arena *arena = &calls->maker->log->arena;
    struct slice key = group_key(&calls->maker->text, script, called_name(function));
    struct name_entry *entry = name_table_add(&calls->groups, arena, key.start, slice_length(key));
    TRY_ALLOCATE(entry && (entry->pointer ||
                           (entry->pointer = arena_allocate(arena, 1, sizeof(struct group)))));
    struct group *group = entry->pointer;
    struct member member = {function, group->members};
    TRY_ALLOCATE(group->members = arena_copy(arena, &member, 1, sizeof member));
    group->calls += (double)function->calls;
    return NULL;
}

/*
 * For a token with that flag, the functions of the name that it links to. NULL if none of them ran.
 * A bare name is the script's own first.
 */
static struct group *linked_group(struct calls *calls, const struct script *script, uint32_t token,
                                  enum token_flag flag)
{
    const struct source *source = &script->source;
    uint32_t name = token_link(source, token);
    if (!token_has(source, token, flag) || !token_has(source, name, TOKEN_WORD))
        return NULL;
    for (int is_local = !token_has(source, name, TOKEN_PROPERTY); is_local >= 0; is_local--) {
        struct slice key =
            group_key(&calls->maker->text, is_local ? script : NULL, token_text(source, name));
        const struct name_entry *entry =
            name_table_find(&calls->groups, key.start, slice_length(key));
        if (entry)
            return entry->pointer;
    }
    return NULL;
}

static struct error *add_caller(struct calls *calls, const struct function *callee,
                                const struct token_use *use, double count)
{
    struct maker *maker = calls->maker;
    const struct token_use *statement = &use->owner->script->uses[use->statement];
    struct section_entry entry = {SECTION_CALLERS, KEY_CALLS,
                                  .index = index_of(statement->ordinal, SLOT_STATEMENT),
                                  .count = round_count(count)};
    put_string(&maker->text, use->owner->name);
    TRY(maker_take_text(maker, &entry.name));
    TRY_ALLOCATE(!entry.count || VECTOR_PUSH(&maker->drafts.items[callee->number].entries, entry));
    return NULL;
}

static void add_demand(struct calls *calls, const struct script *script)
{
    for (uint32_t token = 0; script->covered && token < script->source.tokens.length; token++) {
        const struct token_use *use = &script->uses[token];
        struct group *group;
        if (use->covered && (group = linked_group(calls, script, token, TOKEN_CALL)))
            *(use->count ? &group->demand : &group->possible) +=
                (double)(use->count ? use->count : use->covered);
        if (use->count && (group = linked_group(calls, script, token, TOKEN_HANDED)))
            group->handed += (double)use->count;
    }
}

/* `cache ??= build()` ran as often as build() had calls that nothing else explains. */
static void count_by_callee(struct calls *calls, const struct script *script,
                            const struct region *region)
{
    for (uint32_t token = region->first; token < region->end; token++) {
        const struct token_use *use = &script->uses[token];
        struct group *group = linked_group(calls, script, token, TOKEN_CALL);
        if (!group || use->count || !use->covered || group->possible <= 0)
            continue;
        double share = (double)use->covered / MAX_OF(group->possible, (double)use->covered);
        count_uncounted(script, region,
                        round_count(share * MAX_OF(group->calls - group->demand, 0)));
        group->demand += (double)use->count;
        group->possible -= (double)use->covered;
    }
}

struct error *calls_match(struct calls *calls)
{
    FOR_EACH (draft, calls->maker->drafts) {
        const struct function *function = draft->function;
        if (!function->calls || function->is_anonymous)
            continue;
        TRY(join_group(calls, NULL, function));
        TRY(join_group(calls, function->script, function));
    }
    FOR_EACH (script, calls->maker->log->scripts) {
        if ((*script)->functions.length)
            add_demand(calls, *script);
    }
    FOR_EACH (script, calls->maker->log->scripts) {
        FOR_EACH (region, (*script)->source.regions) {
            if (region->kind == REGION_UNCOUNTED)
                count_by_callee(calls, *script, region);
        }
    }
    return NULL;
}

/* The function that starts just after the token, or NULL. */
static const struct function *function_after(const struct script *script, uint32_t token)
{
    const struct function *next =
        token + 1 < script->source.tokens.length ? script->uses[token + 1].owner : NULL;
    return next && next->parent == script->uses[token].owner ? next : NULL;
}

struct error *calls_add(struct calls *calls, const struct script *script, uint32_t token,
                        double *others, bool *has_callee)
{
    const struct token_use *use = &script->uses[token];
    const struct function *callback = function_after(script, token);
    *others = 0;
    /* What calls a callback is not known, so the code that hands it over stands for that. */
    if (callback && callback->is_anonymous && callback->calls) {
        *has_callee = true;
        TRY(add_caller(calls, callback, use, (double)callback->calls));
    }
    if (!use->count || !token_has(&script->source, token, TOKEN_CALL))
        return NULL;
    const struct group *group = linked_group(calls, script, token, TOKEN_CALL);
    double share = group ? (double)use->count / MAX_OF(group->demand, group->calls) : 0;
    *others = MAX_OF((double)use->count - (group ? share * group->calls : 0), 0);
    if (!group || share < least_share_of_calls)
        return NULL;
    *has_callee = true;
    for (const struct member *member = group->members; member; member = member->next)
        TRY(add_caller(calls, member->function, use, share * (double)member->function->calls));
    return NULL;
}

double calls_hidden_turns(struct calls *calls, const struct script *script, uint32_t open)
{
    double starts = (double)script->uses[open].count, turns = 0;
    if (starts <= 0 || !token_has(&script->source, open, TOKEN_ARRAY_LOOP))
        return 0;
    const struct function *callback = function_after(script, open);
    const struct group *own = linked_group(calls, script, open, TOKEN_CALL),
                       *handed = linked_group(calls, script, open + 1, TOKEN_HANDED);
    if (callback)
        turns = (double)callback->calls;
    else if (handed)
        turns = MAX_OF(handed->calls - handed->demand, 0) * starts / MAX_OF(handed->handed, starts);
    return (starts + turns) * (own ? 1 - own->calls / MAX_OF(own->demand, own->calls) : 1);
}
