#include "family/v8/script/outline.h"

#include "base/hash.h"
#include "family/v8/script/counts.h"

struct error *read_source(struct arena *arena, struct script *script)
{
    if (script->uses)
        return NULL;
    TRY(source_read(arena, script->logged_source, slice_of(script->tree), &script->source));
    TRY_ALLOCATE(script->uses =
                     arena_allocate(arena, script->source.tokens.length, sizeof *script->uses));
    return NULL;
}

static int compare_functions(const void *a_pointer, const void *b_pointer)
{
    const struct function *a = *(struct function *const *)a_pointer,
                          *b = *(struct function *const *)b_pointer;
    int order = COMPARE(a->position.line, b->position.line);
    order = order ? order : COMPARE(a->position.column, b->position.column);
    order = order ? order : COMPARE(b->end, a->end);
    return order ? order : strcmp(a->given_name, b->given_name);
}

/* A script that was loaded twice has each function twice. */
static struct error *list_functions(struct arena *arena, struct script *script)
{
    CLEANUP(vector_release) VECTOR(struct function *) all = {0};
    size_t kept = 0;
    for (struct function *function = script->covered ? script->covered : script->logged; function;
         function = function->next) {
        if (script->covered)
            function->position = position_of(&script->source, function->start);
        TRY_ALLOCATE(VECTOR_PUSH(&all, function));
    }
    SORT(all, compare_functions);
    FOR_EACH (function, all) {
        if (kept && script->covered && !compare_functions(&all.items[kept - 1], function))
            all.items[kept - 1]->calls =
                saturating_add(all.items[kept - 1]->calls, (*function)->calls);
        else
            all.items[kept++] = *function;
    }
    all.length = kept;
    TRY_ALLOCATE(ARENA_COPY_LIST(arena, &script->functions, all));
    return NULL;
}

/* The first function is the script itself, and so owns what no other does. */
static struct function *innermost_at(struct function *open, uint32_t offset)
{
    while (open->parent && open->end <= offset)
        open = open->parent;
    return open;
}

static void find_owners(struct script *script)
{
    if (!script->functions.items)
        return;
    struct function **next = script->functions.items, **end = next + script->functions.length,
                    *open = *next++;
    for (size_t i = 0; i < script->source.tokens.length; i++) {
        uint32_t offset = script->source.tokens.items[i].start;
        for (; next < end && (*next)->start <= offset; open = *next++)
            (*next)->parent = innermost_at(open, (*next)->start);
        open = innermost_at(open, offset);
        script->uses[i].owner = open;
        script->uses[i].ordinal = (uint32_t)open->tokens.length++;
    }
}

/* A statement is cut at each brace and semicolon. Stored hashes and indexes rest on this. */
static bool starts_statement(const struct source *source, uint32_t previous, uint32_t token)
{
    if (token_is(source, previous, " ; { } "))
        return true;
    struct slice between = {token_text(source, token - 1).end, token_text(source, token).start};
    return token_has(source, token, TOKEN_WORD) &&
           memchr(between.start, '\n', slice_length(between)) &&
           (previous + 1 != token || token_has(source, token, TOKEN_AFTER_BREAK));
}

static void outline_function(struct script *script, struct function *function)
{
    const struct source *source = &script->source;
    uint64_t hash = 0;
    FOR_EACH (token, function->tokens) {
        bool starts =
            token == function->tokens.items || starts_statement(source, token[-1], *token);
        struct slice text = token_text(source, *token);
        script->uses[*token].statement = starts ? *token : script->uses[token[-1]].statement;
        hash = hash_bytes(text.start, slice_length(text), hash + starts);
    }
    function->code_hash = (uint32_t)hash;
}

struct error *outline_script(struct arena *arena, struct script *script)
{
    TRY(list_functions(arena, script));
    if (!script->covered || !script->functions.length)
        return NULL;
    find_owners(script);
    FOR_EACH (function, script->functions)
        TRY_ALLOCATE((*function)->tokens.items =
                         arena_reserve(arena, (*function)->tokens.length, sizeof(uint32_t)));
    for (uint32_t i = 0; i < script->source.tokens.length; i++)
        script->uses[i].owner->tokens.items[script->uses[i].ordinal] = i;
    FOR_EACH (function, script->functions)
        outline_function(script, *function);
    count_regions(script);
    return NULL;
}

void put_token(struct buffer *out, const struct source *source, size_t token)
{
    enum { LONGEST = 40 };
    struct slice text = token_text(source, token);
    for (size_t i = 0; i < MIN_OF(slice_length(text), LONGEST); i++)
        put_char(out, (char)(text.start[i] & 0x80 || text.start[i] < ' ' ? '?' : text.start[i]));
}

void put_statement(struct buffer *out, const struct script *script, uint32_t token)
{
    enum { LONG_ENOUGH = 48 };
    const struct source *source = &script->source;
    const struct function *function = script->uses[token].owner;
    uint32_t first = script->uses[token].statement;
    size_t start = out->length;
    for (size_t i = script->uses[first].ordinal;
         i < function->tokens.length && out->length - start < LONG_ENOUGH; i++) {
        uint32_t next = function->tokens.items[i];
        if (script->uses[next].statement != first)
            break;
        if (next != first && token_has(source, next - 1, TOKEN_WORD) &&
            token_has(source, next, TOKEN_WORD | TOKEN_LITERAL))
            put_char(out, ' ');
        put_token(out, source, next);
    }
}
