/* The operations of each statement. */
#include "family/v8/profile/maker.h"

#include "family/v8/profile/built_ins.h"
#include "family/v8/profile/calls.h"
#include "family/v8/script/outline.h"

/* A statement that ran less often has no site, unless it calls a function. */
enum { LEAST_LISTED_COUNT = 100 };

/* The operations that a turn takes if it is spelled out: `i < length`, `i++` and `list[i]`. */
enum { OPERATIONS_A_TURN = 3 };

struct statement {
    uint32_t first; /* token */
    uint64_t count;
    double operations;
    double spelled; /* the operators in its text, which is what version 1 of the estimate counted */
    bool has_callee;
};

static bool is_spelled_operation(const struct source *source, uint32_t token)
{
    if (!token_has(source, token, TOKEN_WORD | TOKEN_LITERAL))
        return !token_is(source, token, " ( ) { } ] ; , = => ? ! && || ?? ");
    return !token_has(source, token, TOKEN_PROPERTY) &&
           token_is(source, token, " if new typeof instanceof in of delete throw await yield ");
}

static double operations_at(struct calls *calls, const struct script *script, uint32_t number)
{
    const struct token *token = &script->source.tokens.items[number];
    const struct token_use *use = &script->uses[number];
    uint64_t count = token->flags & TOKEN_INVARIANT
                         ? MIN_OF(use->count, script->uses[token->link].count)
                         : use->count;
    double turns = (double)use->hidden_turns + calls_hidden_turns(calls, script, number);
    return (double)count * token->operations + turns * OPERATIONS_A_TURN;
}

/* V8 inlines most calls of the program's own functions, so only the others are operations. */
static struct error *add_token(struct calls *calls, struct built_in_tally *built_ins,
                               const struct script *script, uint32_t token,
                               struct statement *statement)
{
    const struct source *source = &script->source;
    const struct token_use *use = &script->uses[token];
    double others;
    TRY(calls_add(calls, script, token, &others, &statement->has_callee));
    if (!use->covered)
        return NULL;
    statement->count = MAX_OF(statement->count, use->covered);
    statement->operations += others + operations_at(calls, script, token);
    if (token_has(source, token, TOKEN_CALL)) {
        built_ins_add(built_ins, source, token_link(source, token), others);
        if (!token_is(source, (size_t)token - 1, " ?. "))
            statement->spelled += others + (double)use->covered - (double)use->count;
    } else if (is_spelled_operation(source, token)) {
        statement->spelled += (double)use->covered;
        if (token_is(source, token, " await ... "))
            built_ins_add(built_ins, source, token, (double)use->count);
    }
    return NULL;
}

static struct error *add_statement(struct maker *maker, const struct function *function,
                                   const struct statement *statement)
{
    const struct script *script = function->script;
    uint64_t operations = round_count(statement->operations),
             spelled = round_count(MAX_OF(statement->spelled, 0)),
             both = MIN_OF(operations, spelled);
    struct site site = {SITE_STATEMENT,
                        .index = index_of(script->uses[statement->first].ordinal, SLOT_STATEMENT),
                        .known = SITE_HAS_COUNT, .count = statement->count};
    bool is_listed = statement->has_callee ||
                     (statement->count >= LEAST_LISTED_COUNT && (operations || spelled));
    int32_t index = is_listed ? site.index : WHOLE;
    TRY(maker_add_cost(maker, function, index, KEY_OPERATIONS, both));
    TRY(maker_add_cost(maker, function, index, KEY_IMPLIED, operations - both));
    TRY(maker_add_cost(maker, function, index, KEY_SPARED, spelled - both));
    if (!is_listed)
        return NULL;
    put_statement(&maker->text, script, statement->first);
    TRY(maker_take_text(maker, &site.op));
    return maker_add_site(
        maker, function,
        position_of(&script->source, script->source.tokens.items[statement->first].start), site);
}

static struct error *add_statements(struct calls *calls, struct built_in_tally *built_ins,
                                    const struct function *function)
{
    const struct script *script = function->script;
    struct statement statement = {0};
    FOR_EACH (token, function->tokens) {
        if (script->uses[*token].statement == *token) {
            TRY(token == function->tokens.items
                    ? NULL
                    : add_statement(calls->maker, function, &statement));
            statement = (struct statement){.first = *token};
        }
        TRY(add_token(calls, built_ins, script, *token, &statement));
    }
    return function->tokens.length ? add_statement(calls->maker, function, &statement) : NULL;
}

struct error *add_work(struct maker *maker)
{
    CLEANUP(calls_deinit) struct calls calls = {.maker = maker};
    struct built_in_tally built_ins = {0};
    TRY(calls_match(&calls));
    FOR_EACH (draft, maker->drafts)
        TRY(draft->function->calls ? add_statements(&calls, &built_ins, draft->function) : NULL);
    TRY(built_ins_note(&built_ins, maker->profile));
    return buffer_status(&maker->text);
}
