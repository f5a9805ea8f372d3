/* The lines on inline caches, deoptimizations and maps. */
#include "family/v8/log/reader.h"

#include "base/hash.h"
#include "family/v8/log/escapes.h"

static struct name_entry *map_entry(struct log_reader *reader, uint64_t address)
{
    return name_table_add(&reader->maps, &reader->log->arena, (const char *)&address,
                          sizeof address);
}

/*
 * The map at the address in that field, which is NULL for a null address. An address that was
 * logged as new has another map only once a line describes that.
 */
static struct error *read_map(struct log_reader *reader, size_t field, bool is_described,
                              struct map **map)
{
    uint64_t address;
    TRY(read_address(reader, field, &address));
    struct name_entry *entry = map_entry(reader, address);
    TRY_ALLOCATE(entry);
    const struct map *known = entry->pointer;
    if (address && (!known || (is_described && known->is_recreated)))
        TRY_ALLOCATE(entry->pointer = arena_allocate(&reader->log->arena, 1, sizeof **map));
    *map = entry->pointer;
    return NULL;
}

/* Reads a pc, and the line and column at `line_field`. `code` is NULL unless it is a function's. */
static struct error *read_place(struct log_reader *reader, size_t pc_field, size_t line_field,
                                const struct code **code, struct position *position)
{
    uint64_t pc;
    TRY(read_address(reader, pc_field, &pc));
    TRY(read_number(reader, line_field, &position->line));
    TRY(read_number(reader, line_field + 1, &position->column));
    *code = code_map_find(&reader->code, pc);
    bool is_known = *code && (*code)->function && (position->line != -1 || position->column != -1);
    if (is_known)
        *position = position_in_text((*code)->function->script, *position);
    *code = is_known && position->line > 0 ? *code : NULL;
    return NULL;
}

/* map-create,TIME,MAP */
struct error *read_map_creation(struct log_reader *reader)
{
    struct map *map;
    TRY(read_map(reader, 2, false, &map));
    if (map)
        map->is_recreated =
            map->origin != MAP_UNLOGGED || map->lineage || !slice_is_empty(map->details);
    return NULL;
}

static bool wants_lineages(const struct log_reader *reader)
{
    return !reader->has_details || reader->log->keeps_all_lineages;
}

/* Maps that were made in the same way are told apart by their order. */
static struct error *note_lineage(struct log_reader *reader, struct map *map, uint64_t lineage)
{
    struct v8_log *log = reader->log;
    struct name_entry *twins = find_entry(reader, &reader->lineages, &lineage, 1, slice_of(""));
    TRY_ALLOCATE(twins);
    map->lineage = lineage + twins->number++;
    TRY_ALLOCATE(VECTOR_PUSH(&log->early_maps, (struct early_map){map->lineage, map}));
    return NULL;
}

/* map-details,TIME,MAP,TEXT */
struct error *read_map_details(struct log_reader *reader)
{
    struct map *map;
    TRY(read_map(reader, 2, true, &map));
    if (!map)
        return NULL;
    map->details = reader->fields[3];
    reader->has_details |= !slice_is_empty(map->details);
    if (reader->has_map_event || !wants_lineages(reader))
        return NULL;
    /* The heap's pages lie anywhere, but one node starts with each map at one place in its page. */
    uint64_t address;
    TRY(read_address(reader, 2, &address));
    reader->first_maps =
        hash_bytes(&(uint16_t){(uint16_t)address}, sizeof(uint16_t), reader->first_maps);
    TRY(note_lineage(reader, map, reader->first_maps));
    return NULL;
}

/* map-move,TIME,FROM,TO */
struct error *read_map_move(struct log_reader *reader)
{
    struct map *map;
    uint64_t to;
    TRY(read_map(reader, 2, false, &map));
    TRY(read_address(reader, 3, &to));
    struct name_entry *entry = map_entry(reader, to);
    TRY_ALLOCATE(entry);
    entry->pointer = to ? map : NULL;
    return NULL;
}

/* Leaves `event` NULL if there is none like it and it may not be added. */
static struct error *find_event(struct log_reader *reader, struct script *script, struct event like,
                                struct slice key, bool may_add, struct event **event)
{
    const uint64_t numbers[] = {(uintptr_t)script, like.kind, (uint32_t)like.position.line,
                                (uint32_t)like.position.column};
    struct name_entry *entry =
        find_entry(reader, &reader->events, numbers, LENGTH_OF(numbers), key);
    TRY_ALLOCATE(entry);
    if (!entry->pointer && may_add) {
        like.next = script->events;
        TRY(slice_is_empty(key) ? NULL : read_text(reader, key, &like.key));
        TRY_ALLOCATE(entry->pointer = arena_copy(&reader->log->arena, &like, 1, sizeof like));
        script->events = entry->pointer;
    }
    *event = entry->pointer;
    return NULL;
}

/*
 * All dictionaries share one map. So note every place that turns an object into one, and not only
 * the first, as for other maps.
 */
static struct error *note_dictionary(struct log_reader *reader, struct map *map,
                                     struct function *function, struct position position)
{
    struct event like = {.kind = EVENT_CREATION,
                         .position = position,
                         .function = function,
                         .maps = {map},
                         .map_count = 1},
                 *event;
    map->is_listed = true;
    return find_event(reader, function->script, like, reader->fields[4], true, &event);
}

static void note_origin(const struct log_reader *reader, const struct map *from, struct map *to)
{
    struct slice event = reader->fields[1], reason = reader->fields[8], name = reader->fields[9];
    bool adds = slice_equals(event, "Transition") || slice_equals(reason, "CopyAddDescriptor");
    bool is_root = slice_equals(event, "InitialMap") || slice_equals(reason, "MapCreate");
    to->origin =
        slice_starts_with(event, "Normalize") ? MAP_DICTIONARY
        : slice_equals(event, "SlowToFast") || slice_equals(reason, "InitializeClonedDescriptors")
            ? MAP_REBUILT
            : MAP_DERIVED;
    to->parent = is_root ? NULL : from;
    if (adds && !slice_find(name, "_transition_symbol"))
        to->added = name;
}

/* By the kind of event, its line and column, its reason and its name, without a symbol's hash. */
static uint64_t lineage_of_event(const struct log_reader *reader, const struct map *from)
{
    struct slice rest = {reader->fields[6].start, reader->fields[9].end}, told = rest;
    take_until(&rest, "hash ", &told);
    uint64_t kind = hash_bytes(reader->fields[1].start, slice_length(reader->fields[1]),
                               from ? from->lineage : 0);
    return hash_bytes(told.start, slice_length(told), kind);
}

/* map,EVENT,TIME,FROM,TO,PC,LINE,COLUMN,REASON,NAME */
struct error *read_map_event(struct log_reader *reader)
{
    struct map *from, *to;
    const struct code *code;
    struct position position;
    reader->has_map_event = true;
    TRY(read_map(reader, 3, false, &from));
    TRY(read_map(reader, 4, !slice_equals(reader->fields[1], "NormalizeCached"), &to));
    TRY(read_place(reader, 5, 6, &code, &position));
    if (from && slice_equals(reader->fields[1], "Deprecate"))
        from->is_deprecated = true;
    if (!to)
        return NULL;
    if (wants_lineages(reader))
        TRY(note_lineage(reader, to, lineage_of_event(reader, from)));
    if (slice_equals(reader->fields[1], "InitialMap"))
        to->constructor = reader->fields[9];
    else if (from && slice_is_empty(to->constructor))
        to->constructor = from->constructor;
    if (to->origin == MAP_UNLOGGED)
        note_origin(reader, from, to);
    if (!code || code->is_optimized)
        return NULL;
    if (slice_equals(reader->fields[8], "DeletingProperty") ||
        slice_equals(reader->fields[8], "TooManyFastProperties"))
        return note_dictionary(reader, to, code->function, position);
    if (!to->maker) {
        to->maker = code->function;
        to->made_at = position;
    }
    return NULL;
}

/* The marks are IC::TransitionMarkFromState()'s. */
static struct error *read_state(struct log_reader *reader, size_t field, enum cache_state *state)
{
    struct slice mark = reader->fields[field];
    if (slice_length(mark) != 1 || !*mark.start || !strchr("X0.1^PNDG", *mark.start))
        return log_expected(reader, field, "the state of an inline cache");
    *state = strchr("NDG", *mark.start) ? CACHE_MEGAMORPHIC
             : *mark.start == 'P'       ? CACHE_POLYMORPHIC
             : *mark.start == '1'       ? CACHE_MONOMORPHIC
                                        : CACHE_UNUSED;
    return NULL;
}

/*
 * A cache that stays monomorphic has replaced its map, and a polymorphic one drops those that are
 * deprecated. A state lower than before is of another copy of the function, and the worst counts.
 */
static void note_map(struct event *cache, enum cache_state state, struct map *map)
{
    size_t kept = 0;
    if (state < cache->state)
        return;
    cache->state = state;
    for (size_t i = 0; i < cache->map_count && state != CACHE_MONOMORPHIC; i++) {
        bool is_deprecated = cache->maps[i]->is_deprecated;
        if (cache->maps[i] == map)
            map = NULL;
        if (!is_deprecated)
            cache->maps[kept++] = cache->maps[i];
    }
    if (map && kept < (state == CACHE_MEGAMORPHIC ? MOST_KEPT_SHAPES : MOST_TESTED_SHAPES))
        cache->maps[kept++] = map;
    cache->map_count = kept;
}

/* A symbol is 'symbol("Symbol.iterator" hash 1f)', whose hash differs between runs. */
static struct slice stable_key(struct slice key)
{
    struct slice rest = key, name;
    if (!take_prefix(&rest, "symbol("))
        return key;
    return take_prefix(&rest, "\"") && take_until(&rest, "\" hash ", &name) ? name
                                                                            : slice_of("symbol");
}

/* KIND,PC,TIME,LINE,COLUMN,OLD STATE,NEW STATE,MAP,KEY,MODIFIER,REASON */
struct error *read_cache(struct log_reader *reader)
{
    struct slice kind = reader->fields[0];
    bool is_keyed = take_prefix(&kind, "Keyed");
    struct event like = {.kind = slice_equals(kind, "LoadIC") ? EVENT_LOAD : EVENT_STORE},
                 *cache = NULL;
    const struct code *code;
    enum cache_state before = CACHE_UNUSED, state = CACHE_UNUSED;
    struct map *map = NULL;
    TRY(read_place(reader, 1, 3, &code, &like.position));
    TRY(read_state(reader, 5, &before));
    TRY(read_state(reader, 6, &state));
    TRY(read_map(reader, 7, false, &map));
    /* Later misses of a megamorphic site depend on collisions in a cache, and so on addresses. */
    if (!code || !state || before == CACHE_MEGAMORPHIC)
        return NULL;
    /*
     * For inlined code, V8 looks up the callee's offset in the caller's script. Every site runs
     * unoptimized first, so one that is not known by now is such a mistake.
     */
    like.function = code->function;
    TRY(find_event(reader, code->function->script, like,
                   is_keyed ? slice_of("") : stable_key(reader->fields[8]), !code->is_optimized,
                   &cache));
    if (!cache)
        return NULL;
    cache->is_by_index |= is_keyed && is_digit(slice_peek(reader->fields[8]));
    note_map(cache, state, map);
    return NULL;
}

/* Here "é" is "\xc3\xa9", and in other lines "\xe9". NULL if the script has no logged code. */
static struct script *find_deoptimized_script(struct log_reader *reader, struct slice url)
{
    put_field_of_bytes(&reader->text, url);
    struct slice text = buffer_slice(&reader->text);
    const struct name_entry *entry =
        name_table_find(&reader->scripts_by_text, text.start, slice_length(text));
    reader->text.length = 0;
    return entry ? entry->pointer : NULL;
}

/* code-deopt,TIME,SIZE,CODE,INLINING,OFFSET,KIND,<URL:LINE:COLUMN> inlined at <...>,REASON */
struct error *read_deoptimization(struct log_reader *reader)
{
    struct slice place = reader->fields[7], reason = reader->fields[8], inner = place;
    struct event like = {.kind = EVENT_DEOPTIMIZATION}, *event = NULL;
    uint64_t address;
    TRY(read_address(reader, 3, &address));
    struct code *code = code_map_find(&reader->code, address);
    /* A lazy one repeats the change that caused it, and entering or leaving a loop's code is no
     * failure. */
    if (slice_equals(reader->fields[6], "deopt-lazy") || slice_find(reason, "OSR"))
        return NULL;
    /*
     * Code that was compiled for a running loop is kept when it fails past that loop, so nothing is
     * compiled again. Under --predictable it is never replaced either, and fails on every call.
     */
    if (code && code->has_failed)
        return NULL;
    if (code)
        code->has_failed = true;
    bool is_inlined = take_until(&place, "> inlined at <", &inner);
    if (!take_prefix(&inner, "<") || !(is_inlined || take_suffix(&inner, ">")) ||
        !take_position(&inner, &like.position))
        return NULL;
    struct script *script = find_deoptimized_script(reader, inner);
    if (!script)
        return buffer_status(&reader->text);
    like.function = code && !is_inlined ? code->function : NULL;
    like.position = position_in_text(script, like.position);
    TRY(find_event(reader, script, like, slice_is_empty(reason) ? slice_of("unknown") : reason,
                   true, &event));
    if (event)
        event->count++;
    return NULL;
}
