#include "family/v8/script/names.h"

#include "base/escape.h"
#include "family/v8/name.h"
#include "family/v8/script/outline.h"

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

/* "<map>" for what is passed to map(). */
static void put_anonymous(struct buffer *out, const struct source *source, uint32_t first)
{
    uint32_t callee = token_link(source, first);
    if (callee >= first || token_has(source, first, TOKEN_NAMED)) {
        put_string(out, ANONYMOUS);
        return;
    }
    put_char(out, '<');
    put_token(out, source, callee);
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
    bool is_wrapped = slice_starts_with(slice_of(function->given_name), JEST_WRAPPER);
    function->is_anonymous = !function->parent || !has_own_name(function, first);
    TRY(find_class(namer, first, outer ? token_at(source, outer->start) : 0, &class_name));
    if (outer && strlen(outer->name) < LONGEST_NAME) {
        put_slice(out, without_serial(function_name_split(outer->name).name));
        put_char(out, '.');
    }
    if (class_name != SIZE_MAX && !token_is(source, first, " constructor ")) {
        put_token(out, source, class_name);
        put_char(out, '.');
    }
    if (!function->parent)
        put_string(out, MODULE);
    else if (function->is_anonymous)
        put_anonymous(out, source, first);
    else
        put_string(out, function->given_name + (is_wrapped ? strlen(JEST_WRAPPER) : 0));
    return NULL;
}

static void spell_logged(struct buffer *out, const struct function *function)
{
    bool is_module = function->position.line == 1 && function->position.column == 1;
    put_string(out, *function->given_name ? function->given_name : is_module ? MODULE : ANONYMOUS);
}

/* The script itself starts with whatever a compiler put there, and takes the first file it has. */
static void place_function(const struct script *script, struct function *function)
{
    const struct mapped_place *place = source_map_find(&script->source_map, function->position);
    for (size_t i = 0; !function->parent && !place && i < script->source_map.places.length; i++)
        place =
            script->source_map.places.items[i].path ? &script->source_map.places.items[i] : NULL;
    function->path = place ? place->path : script->path;
    function->line = place ? place->line : (uint32_t)MAX_OF(function->position.line, 1);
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
        return (uint32_t)MAX_OF(position.line, 1);
    const struct mapped_place *place = source_map_find(&script->source_map, position);
    return place && place->path == function->path ? place->line : function->line;
}
