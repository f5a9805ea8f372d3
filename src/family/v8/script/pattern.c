#include "family/v8/script/pattern.h"

static bool is_parameter(const struct source *source, uint32_t token)
{
    enum { MOST_TOKENS = 64 };
    size_t open = (size_t)token - 1;
    if (!token_is(source, open, " ( , "))
        return false;
    for (int i = 0;
         i < MOST_TOKENS && open < source->tokens.length && !token_is(source, open, " ( [ { "); i++)
        open = MIN_OF(open, source->tokens.items[open].mate) - 1;
    return token_is(source, open, " ( ") &&
           !token_is(source, open - 1, " if while for switch with ") &&
           token_is(source, (size_t)source->tokens.items[open].mate + 1, " => { ");
}

double pattern_operations(const struct script *script, uint32_t token)
{
    const struct source *source = &script->source;
    const struct token_use *use = &script->uses[token];
    double reads = 0, counted = 0;
    if (!token_is(source, token, " { [ ") ||
        !(token_is(source, (size_t)token - 1, " const let var ") || is_parameter(source, token)))
        return 0;
    for (uint32_t inner = token; inner < source->tokens.items[token].mate; inner++) {
        if (script->uses[inner].owner != use->owner)
            continue;
        reads += token_is(source, inner, " { [ , ") && !token_is(source, inner + 1, " } ] , ");
        counted += token_is(source, inner, " [ ");
    }
    return MAX_OF(
        reads * (double)(use->turns ? use->turns : use->count) - counted * (double)use->count, 0);
}
