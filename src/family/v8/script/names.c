#include "family/v8/script/names.h"

#include "base/escape.h"
#include "family/v8/name.h"
#include "family/v8/script/outline.h"

#include <stdlib.h>

#define MODULE "<module>"
#define ANONYMOUS "<anonymous>"
#define JEST_WRAPPER "Object.<anonymous>." /* the function that jest puts around a module */

/* Names grow with the nesting, which machine-made code takes to any depth. */
enum { LONGEST_NAME = 400 };

struct slice called_name(const struct function *function)
{
    struct slice name = slice_of(function->given_name), last = name;
    take_after_last(&name, '.', &last);
    return last;
}

/*
 * V8 guesses a name for a function that has none, from any names nearby: "list.x" for
 * `list = [() => ({x: 1})]`. What V8 makes up itself is "<static_initializer>", "[Symbol.iterator]"
 * or the like.
 */
static bool has_own_name(const struct function *function, uint32_t first)
{
    struct slice name = called_name(function);
    return !slice_is_empty(name) && !slice_equals(name, ANONYMOUS) &&
           (strchr("<[", *name.start) || token_has(&function->script->source, first, TOKEN_NAMED));
}

/*
 * A test runner puts a function around the code that a map describes, and states its length as an
 * offset: vitest as a negative one, and jest as a positive one.
 */
static struct position without_wrapper(const struct script *script, struct position position)
{
    struct position shift = script->shift;
    int64_t line = (int64_t)position.line + MIN_OF(shift.line, 0),
            column = position.column - (position.line == 1 ? llabs(shift.column) : 0);
    return (struct position){(int32_t)line, (int32_t)column};
}

static const struct mapped_place *find_place(const struct script *script, struct position position)
{
    return source_map_find(&script->source_map, without_wrapper(script, position));
}

static struct position token_position(const struct source *source, size_t token)
{
    return position_of(source, source->tokens.items[token].start);
}

/* What the author wrote for a word that a minifier changed. NULL if the map does not say. */
static const char *original_name(const struct script *script, size_t token)
{
    if (!token_has(&script->source, token, TOKEN_WORD))
        return NULL;
    struct position position = without_wrapper(script, token_position(&script->source, token));
    const struct mapped_place *place = source_map_find(&script->source_map, position);
    return place && place->generated.column == position.column ? place->name : NULL;
}

static void put_original_token(struct buffer *out, const struct script *script, size_t token)
{
    const char *name = original_name(script, token);
    if (name)
        put_string(out, name);
    else
        put_token(out, &script->source, token);
}

/*
 * The token that gave a word to the name of the function at `first`, or else SIZE_MAX. It stands
 * before the parameters, or in what the function is assigned to, or is the name of its class.
 */
static size_t find_naming_token(const struct source *source, size_t first, size_t class_name,
                                struct slice word)
{
    enum { LONGEST_HEAD = 4 }; /* async function * f */
    size_t start = MIN_OF(token_link(source, first), first), end = first;
    for (size_t token = first + LONGEST_HEAD; token > first; token--) {
        if (token_has(source, token, TOKEN_PARAMETERS) && token_link(source, token) <= first)
            end = token;
    }
    for (size_t token = start; token < end; token++) {
        if (slice_same(token_text(source, token), word))
            return token;
    }
    return slice_same(token_text(source, class_name), word) ? class_name : SIZE_MAX;
}

/* V8's name, such as "t.area", with the original of each word. */
static void put_given_name(struct buffer *out, const struct function *function, size_t class_name)
{
    const struct script *script = function->script;
    size_t first = token_at(&script->source, function->start);
    struct slice rest = slice_of(function->given_name);
    take_prefix(&rest, JEST_WRAPPER);
    for (struct slice word; take_item(&rest, ".", &word);) {
        const char *original =
            original_name(script, find_naming_token(&script->source, first, class_name, word));
        put_slice(out, original ? slice_of(original) : word);
        put_slice(out, (struct slice){word.end, rest.start});
    }
}

/* "<map>" for what is passed to map(). */
static void put_anonymous(struct buffer *out, const struct script *script, uint32_t first)
{
    const struct source *source = &script->source;
    uint32_t callee = token_link(source, first);
    if (callee >= first || token_has(source, first, TOKEN_NAMED)) {
        put_string(out, ANONYMOUS);
        return;
    }
    put_char(out, '<');
    put_original_token(out, script, callee);
    put_char(out, '>');
}

struct namer {
    struct script *script;
    struct buffer text;
    VECTOR(struct region) classes; /* that the functions so far lie in, innermost last */
    size_t scanned;                /* regions */
};

static void namer_deinit(struct namer *namer)
{
    buffer_deinit(&namer->text);
    vector_release(&namer->classes);
}

/*
 * Sets `name` to the token that names the class of which `first` starts a member, or to SIZE_MAX.
 */
static struct error *find_class(struct namer *namer, uint32_t first, uint32_t after, size_t *name)
{
    const struct source *source = &namer->script->source;
    for (; namer->scanned < source->regions.length; namer->scanned++) {
        const struct region *region = &source->regions.items[namer->scanned];
        if (region->first >= first)
            break;
        TRY_ALLOCATE(region->kind != REGION_CLASS || VECTOR_PUSH(&namer->classes, *region));
    }
    while (namer->classes.length && namer->classes.items[namer->classes.length - 1].end <= first)
        namer->classes.length--;
    const struct region *scope =
        namer->classes.length ? &namer->classes.items[namer->classes.length - 1] : NULL;
    *name = scope && scope->anchor >= after ? scope->anchor : SIZE_MAX;
    return NULL;
}

/* The nearest function around it that was given a name by its author. May be NULL. */
static const struct function *named_parent(const struct function *function)
{
    const struct function *parent = function->parent;
    while (parent && (parent->is_anonymous || *parent->given_name == '<'))
        parent = parent->parent;
    return parent;
}

static struct error *spell_covered(struct namer *namer, struct function *function)
{
    const struct source *source = &namer->script->source;
    const struct function *outer = named_parent(function);
    struct buffer *out = &namer->text;
    uint32_t first = token_at(source, function->start);
    size_t class_name = SIZE_MAX;
    function->is_anonymous = !function->parent || !has_own_name(function, first);
    TRY(find_class(namer, first, outer ? token_at(source, outer->start) : 0, &class_name));
    if (outer && strlen(outer->name) < LONGEST_NAME) {
        put_slice(out, without_serial(function_name_split(outer->name).name));
        put_char(out, '.');
    }
    if (class_name != SIZE_MAX && !token_is(source, first, " constructor ")) {
        put_original_token(out, namer->script, class_name);
        put_char(out, '.');
    }
    if (!function->parent)
        put_string(out, MODULE);
    else if (function->is_anonymous)
        put_anonymous(out, namer->script, first);
    else
        put_given_name(out, function, class_name);
    return NULL;
}

static void spell_logged(struct buffer *out, const struct function *function)
{
    bool is_module = function->position.line == 1 && function->position.column == 1;
    put_string(out, *function->given_name ? function->given_name : is_module ? MODULE : ANONYMOUS);
}

static uint32_t unmapped_line(const struct script *script, struct position position)
{
    return (uint32_t)MAX_OF((int64_t)position.line + script->shift.line, 1);
}

static bool is_in_library(const struct mapped_place *place)
{
    return place->file->is_ignored || name_is_library(place->file->path);
}

/* The script itself starts with whatever a compiler put there, and takes the first file it has. */
static const struct mapped_place *find_start(const struct function *function)
{
    const struct mapped_place *place = find_place(function->script, function->position);
    if (place || function->parent)
        return place;
    FOR_EACH (each, function->script->source_map.places) {
        if (each->file)
            return each;
    }
    return NULL;
}

/* The top level of a bundle may start with a library, and go on with the program's own code. */
static const struct mapped_place *find_own_code(const struct function *function)
{
    const struct script *script = function->script;
    FOR_EACH (token, function->tokens) {
        const struct mapped_place *place =
            find_place(script, token_position(&script->source, *token));
        if (place && !is_in_library(place))
            return place;
    }
    return NULL;
}

static void place_function(const struct script *script, struct function *function)
{
    const struct mapped_place *place = find_start(function),
                              *own = place && is_in_library(place) ? find_own_code(function) : NULL;
    place = own ? own : place;
    function->path = place ? place->file->path : script->path;
    function->line = place ? place->line : unmapped_line(script, function->position);
    function->is_ignored = place && place->file->is_ignored;
}

struct error *name_functions(struct arena *arena, struct name_table *taken, struct script *script)
{
    CLEANUP(namer_deinit) struct namer namer = {.script = script};
    struct buffer *name = &namer.text;
    FOR_EACH (each, script->functions) {
        struct function *function = *each;
        place_function(script, function);
        put_format(name, "%s:", function->path);
        size_t start = name->length;
        if (script->covered)
            TRY(spell_covered(&namer, function));
        else
            spell_logged(name, function);
        TRY(buffer_status(name));
        for (char *colon = name->data + start; colon < name->data + name->length; colon++)
            *colon = (char)(*colon == ':' ? '_' : *colon); /* the last one ends the path */
        struct name_entry *entry = name_table_add(taken, arena, name->data, name->length);
        TRY_ALLOCATE(entry);
        if (entry->number++)
            put_format(name, "%c%zu", SERIAL_MARK, entry->number);
        TRY(buffer_take(name, arena, &function->name));
    }
    return NULL;
}

uint32_t line_in(const struct function *function, struct position position)
{
    const struct script *script = function->script;
    if (function->path == script->path)
        return unmapped_line(script, position);
    const struct mapped_place *place = find_place(script, position);
    return place && !strcmp(place->file->path, function->path) ? place->line : function->line;
}
