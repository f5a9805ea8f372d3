/* Sites for what the log saw: accesses, deoptimizations, and the making of shapes. */
#include "family/v8/profile/maker.h"

#include "family/v8/log/map.h"
#include "family/v8/name.h"
#include "family/v8/script/outline.h"
#include "family/v8/shape.h"

/* An event, with the function and the token that it belongs to. */
struct placed {
    const struct event *event;
    const struct function *function;
    uint32_t token; /* without coverage, 0 */
};

typedef SPAN(const struct placed) placed_list;

static struct error *spell_map(struct maker *maker, struct map *map)
{
    if (map->shape)
        return NULL;
    put_map_shape(&maker->text, map, &maker->vocabulary);
    return maker_take_text(maker, &map->shape);
}

/* Only where shapes meet, or one is a dictionary, does anyone ask where they come from. */
static struct error *note_creations(struct maker *maker, struct event *cache)
{
    for (size_t i = 0; i < cache->map_count; i++) {
        struct map *map = cache->maps[i];
        TRY(spell_map(maker, map));
        if (cache->kind == EVENT_CREATION)
            cache->key = map->shape;
        if (map->is_listed || !map->maker || !*map->shape ||
            (cache->map_count == 1 && !strstr(map->shape, SHAPE_DICTIONARY)))
            continue;
        struct script *script = map->maker->script;
        struct event creation = {EVENT_CREATION, map->made_at, map->shape, map->maker,
                                 .next = script->events};
        TRY_ALLOCATE(script->events =
                         arena_copy(&maker->log->arena, &creation, 1, sizeof creation));
        map->is_listed = true;
    }
    return NULL;
}

/* The log does not say where a function ends, so the last to start before it is a guess. */
static const struct function *function_before(const struct script *script, struct position position)
{
    size_t low = 0, high = script->functions.length;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        struct position start = script->functions.items[middle]->position;
        if (start.line < position.line ||
            (start.line == position.line && start.column <= position.column))
            low = middle + 1;
        else
            high = middle;
    }
    return low ? script->functions.items[low - 1] : NULL;
}

/* Its function is NULL if the script has no such place. */
static struct placed place_event(const struct script *script, const struct event *event)
{
    if (!script->covered) {
        bool is_known = event->function && event->function->script == script;
        return (struct placed){
            event, is_known ? event->function : function_before(script, event->position), 0};
    }
    uint32_t token = token_at(&script->source, offset_of(&script->source, event->position));
    return (struct placed){
        event, token < script->source.tokens.length ? script->uses[token].owner : NULL, token};
}

static int compare_spots(const struct placed *a, const struct placed *b)
{
    int order = COMPARE(a->function->number, b->function->number);
    if (order || a->function->script->covered)
        return order ? order : COMPARE(a->token, b->token);
    order = COMPARE(a->event->position.line, b->event->position.line);
    return order ? order : COMPARE(a->event->position.column, b->event->position.column);
}

static int compare_placed(const void *a_pointer, const void *b_pointer)
{
    const struct placed *a = a_pointer, *b = b_pointer;
    int order = compare_spots(a, b);
    order = order ? order : COMPARE(a->event->kind, b->event->kind);
    order = order ? order : compare_optional_names(a->event->key, b->event->key);
    return order ? order : COMPARE(a->event->position.column, b->event->position.column);
}

/* "load x", or for a keyed access "load table[]". */
static void put_access_op(struct buffer *out, const struct placed *access)
{
    const struct source *source = &access->function->script->source;
    put_string(out, access->event->kind == EVENT_LOAD ? "load " : "store ");
    if (access->event->key) {
        put_string(out, access->event->key);
        return;
    }
    /*
     * V8 logs a store at its "=", so step back to the target. It logs `this.#x` as a keyed access,
     * like `table[key]`.
     */
    size_t token = access->token;
    if (access->event->kind == EVENT_STORE && !token_has(source, token, TOKEN_WORD) && token &&
        token <= source->tokens.length && !token_is(source, token, " [ "))
        token = token_link(source, token - 1);
    bool is_private = slice_peek(token_text(source, token)) == '#';
    if (is_private || (token_is(source, token, " [ ") && token_has(source, token - 1, TOKEN_WORD)))
        put_token(out, source, is_private ? token : token - 1);
    put_string(out, is_private ? "" : "[]");
}

/* Maps that are spelled alike differ in what no name shows, such as their prototype. */
static struct error *list_shapes(struct maker *maker, const struct event *cache, row_list *rows)
{
    TRY_ALLOCATE(rows->items =
                     arena_allocate(&maker->profile->arena, cache->map_count, sizeof *rows->items));
    for (size_t i = 0; i < cache->map_count; i++) {
        const char *shape = cache->maps[i]->shape, *name = shape;
        for (int serial = 2; *shape && rows_find(*rows, name); serial++) {
            put_format(&maker->text, "%s%c%d", shape, SERIAL_MARK, serial);
            TRY(maker_take_text(maker, &name));
        }
        if (*shape)
            rows->items[rows->length++] = (struct row){name, .count = 1};
    }
    return NULL;
}

static uint64_t count_shapes(const struct site *site, const char *mark)
{
    uint64_t count = 0;
    FOR_EACH (shape, site->rows)
        count += strstr(shape->name, mark) != NULL;
    return count;
}

/* The log has no count for each shape, so all are taken to be equally common. */
static struct error *add_access_cost(struct maker *maker, const struct placed *access,
                                     const struct site *site, bool is_in_loop_head)
{
    const struct function *function = access->function;
    uint64_t shapes = MAX_OF(site->rows.length, 1), each = site->count / shapes,
             in_dictionaries = site->flags ? each * count_shapes(site, SHAPE_DICTIONARY) : 0;
    const char *lookup = is_in_loop_head                    ? KEY_PATTERN_LOOKUP
                         : site->kind == SITE_PROPERTY_LOAD ? KEY_MEGAMORPHIC_LOAD
                                                            : KEY_MEGAMORPHIC_STORE;
    TRY(maker_add_cost(maker, function, site->index, is_in_loop_head ? lookup : KEY_DICTIONARY,
                       in_dictionaries));
    if (site->value == CACHE_MEGAMORPHIC)
        return maker_add_cost(maker, function, site->index, lookup, site->count - in_dictionaries);
    if (access->event->is_by_index)
        TRY(maker_add_cost(maker, function, site->index, KEY_SPARSE,
                           each * count_shapes(site, SHAPE_SPARSE)));
    return maker_add_cost(maker, function, site->index,
                          is_in_loop_head ? KEY_PATTERN_TEST : KEY_SHAPE_TEST,
                          saturating_multiply(site->count, shapes - 1));
}

static struct error *add_access(struct maker *maker, const struct placed *access, int32_t index)
{
    const struct event *cache = access->event;
    const struct script *script = access->function->script;
    struct site site = {cache->kind == EVENT_LOAD ? SITE_PROPERTY_LOAD : SITE_PROPERTY_STORE,
                        .index = index, .known = SITE_HAS_VALUE | SITE_HAS_FLAGS,
                        .value = (uint16_t)cache->state};
    put_access_op(&maker->text, access);
    TRY(maker_take_text(maker, &site.op));
    TRY(list_shapes(maker, cache, &site.rows));
    /* An object keeps its elements apart from its named properties. */
    site.flags =
        !cache->is_by_index && count_shapes(&site, SHAPE_DICTIONARY) ? ACCESS_SAW_DICTIONARY : 0;
    if (script->covered) {
        const struct token_use *use = &script->uses[access->token];
        site.known |= SITE_HAS_COUNT;
        site.count = use->count;
        TRY(add_access_cost(maker, access, &site, use->is_in_loop_pattern));
    }
    return maker_add_site(maker, access->function, cache->position, site);
}

static struct error *count_reason(struct maker *maker, const struct function *function,
                                  int32_t index, struct row reason)
{
    struct draft *draft = &maker->drafts.items[function->number];
    /* A place may fail once for each shape that it learns, which belongs to warming up. */
    if (function->script->covered && !reason_is_warm_up(reason.name) &&
        reason.count > MOST_TESTED_SHAPES)
        TRY(maker_add_cost(maker, function, index, KEY_DEOPTIMIZATION,
                           reason.count - MOST_TESTED_SHAPES));
    FOR_EACH (known, draft->reasons) {
        if (known->name == reason.name) {
            known->count += reason.count;
            return NULL;
        }
    }
    TRY_ALLOCATE(VECTOR_PUSH(&draft->reasons, reason));
    return NULL;
}

/* One site for all the creations, or all the deoptimizations, at a token. */
static struct error *add_list(struct maker *maker, placed_list events, uint32_t ordinal)
{
    const struct placed *first = events.items;
    bool is_creation = first->event->kind == EVENT_CREATION;
    struct site site = {is_creation ? SITE_CREATION : SITE_DEOPTIMIZATION,
                        .index =
                            index_of(ordinal, is_creation ? SLOT_CREATION : SLOT_DEOPTIMIZATION),
                        .known = is_creation ? 0 : SITE_HAS_COUNT};
    row_list *rows = is_creation ? &site.rows : &site.traps;
    TRY_ALLOCATE(rows->items =
                     arena_allocate(&maker->profile->arena, events.length, sizeof *rows->items));
    FOR_EACH (placed, events) {
        struct row row = {.count = placed->event->count};
        put_string(&maker->text, placed->event->key);
        TRY(maker_take_text(maker, &row.name));
        TRY(is_creation ? NULL : count_reason(maker, first->function, site.index, row));
        site.count += row.count;
        if (!rows->length || rows->items[rows->length - 1].name != row.name)
            rows->items[rows->length++] = (struct row){row.name, .count = 1};
    }
    if (first->function->script->covered)
        put_statement(&maker->text, first->function->script, first->token);
    else
        put_string(&maker->text, site.kind->name);
    TRY(maker_take_text(maker, &site.op));
    return maker_add_site(maker, first->function, first->event->position, site);
}

/* One token may have several accesses, as `for (x of list)` and `a.x++` do. */
static struct error *add_spot(struct maker *maker, placed_list events, uint32_t ordinal)
{
    int slot = SLOT_FIRST_ACCESS;
    for (size_t start = 0, end = 0; start < events.length; start = end) {
        const struct placed *first = &events.items[end++];
        bool is_access = first->event->kind <= EVENT_STORE;
        while (!is_access && end < events.length &&
               events.items[end].event->kind == first->event->kind)
            end++;
        if (!is_access)
            TRY(add_list(maker, (placed_list){first, end - start}, ordinal));
        else if (slot < SLOT_CREATION)
            TRY(add_access(maker, first, index_of(ordinal, slot++)));
    }
    return NULL;
}

static struct error *add_script_events(struct maker *maker, const struct script *script)
{
    CLEANUP(vector_release) VECTOR(struct placed) all = {0};
    uint32_t rank = 0; /* stands for the ordinal where there are no tokens */
    for (const struct event *event = script->events; event; event = event->next) {
        struct placed placed = place_event(script, event);
        bool is_blank = event->key && !*event->key;
        TRY_ALLOCATE(!placed.function || is_blank || VECTOR_PUSH(&all, placed));
    }
    SORT(all, compare_placed);
    for (size_t start = 0, end = 0; start < all.length; start = end) {
        const struct placed *first = &all.items[start];
        while (end < all.length && !compare_spots(first, &all.items[end]))
            end++;
        rank = start && first[-1].function == first->function ? rank + 1 : 0;
        TRY(add_spot(maker, (placed_list){first, end - start},
                     script->covered ? script->uses[first->token].ordinal : rank));
    }
    return NULL;
}

struct error *add_events(struct maker *maker)
{
    FOR_EACH (script, maker->log->scripts)
        TRY(vocabulary_add(&maker->vocabulary, *script));
    FOR_EACH (script, maker->log->scripts) {
        for (struct event *event = (*script)->events; event && (*script)->path; event = event->next)
            TRY(note_creations(maker, event));
    }
    FOR_EACH (script, maker->log->scripts)
        TRY((*script)->path ? add_script_events(maker, *script) : NULL);
    return NULL;
}
