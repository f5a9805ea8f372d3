/*
 * The work of each statement, and the calls between functions. V8 logs no targets of calls, so a
 * call is taken to reach the functions of its name, as far as their own counts allow.
 */
#include "family/v8/profile/maker.h"

#include "family/v8/profile/built_ins.h"
#include "family/v8/script/names.h"
#include "family/v8/script/outline.h"
#include "family/v8/script/pattern.h"

/* A statement that ran less often has no site, unless it calls a function. */
enum { LEAST_LISTED_COUNT = 100 };

/* The operations that a turn takes if it is spelled out: `i < list.length`, `i++` and `list[i]`. */
enum { OPERATIONS_A_TURN = 4 };

/* A call that explains less of its callee's calls is not listed as a caller. */
static const double least_share_of_calls = 0.001;

struct member {
    const struct function *function;
    struct member *next;
};

/* The functions of one name, in all scripts or in one. */
struct group {
    struct member *members;
    double calls;  /* that they had */
    double demand; /* that the code makes to their name */
    double handed; /* how often the code hands that name to one of an array's loops */
};

struct worker {
    struct maker *maker;
    struct name_table groups;
    struct built_in_tally built_ins;
};

static void worker_deinit(struct worker *worker)
{
    name_table_deinit(&worker->groups);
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

static struct error *join_group(struct worker *worker, const struct script *script,
                                const struct function *function)
{
    struct arena *arena = &worker->maker->log->arena;
    struct slice key = group_key(&worker->maker->text, script, called_name(function));
    struct name_entry *entry = name_table_add(&worker->groups, arena, key.start, slice_length(key));
    TRY_ALLOCATE(entry && (entry->pointer ||
                           (entry->pointer = arena_allocate(arena, 1, sizeof(struct group)))));
    struct group *group = entry->pointer;
    struct member member = {function, group->members};
    TRY_ALLOCATE(group->members = arena_copy(arena, &member, 1, sizeof member));
    group->calls += (double)function->calls;
    return NULL;
}

/* The "(" of a call, and not of a statement, a group or the function's own parameters. */
static bool opens_call(const struct script *script, uint32_t token)
{
    const struct source *source = &script->source;
    return token_is(source, token, " ( ") && token_ends_value(source, (size_t)token - 1) &&
           !token_is(source, token - 1, " if while for with switch catch ") &&
           !token_is(source, source->tokens.items[token].mate + 1, " { => ");
}

/* NULL if no function that ran has the name. A bare name is the script's own first. */
static struct group *called_group(struct worker *worker, const struct script *script, uint32_t open)
{
    const struct source *source = &script->source;
    size_t name = (size_t)open - 1;
    bool is_member = token_is(source, name - 1, " . ?. ");
    if (is_member && token_is(source, name, " call apply "))
        name -= 2;
    for (int is_local = !is_member; is_local >= 0 && token_is_word(source, name); is_local--) {
        struct slice key =
            group_key(&worker->maker->text, is_local ? script : NULL, token_text(source, name));
        const struct name_entry *entry =
            name_table_find(&worker->groups, key.start, slice_length(key));
        if (entry)
            return entry->pointer;
    }
    return NULL;
}

static struct error *add_caller(struct worker *worker, const struct function *callee,
                                const struct token_use *use, double calls)
{
    struct maker *maker = worker->maker;
    const struct token_use *statement = &use->owner->script->uses[use->statement];
    struct section_entry entry = {SECTION_CALLERS, KEY_CALLS,
                                  .index = index_of(statement->ordinal, SLOT_STATEMENT),
                                  .count = round_count(calls)};
    put_string(&maker->text, use->owner->name);
    TRY(maker_take_text(maker, &entry.name));
    TRY_ALLOCATE(!entry.count || VECTOR_PUSH(&maker->drafts.items[callee->number].entries, entry));
    return NULL;
}

struct statement {
    uint32_t first; /* token */
    uint64_t count;
    double operations, implied;
    bool has_callee;
};

/* V8 inlines most calls of the program's own functions, so only the others are operations. */
static struct error *add_call(struct worker *worker, const struct script *script, uint32_t open,
                              struct statement *statement)
{
    const struct token_use *use = &script->uses[open];
    const struct group *group = called_group(worker, script, open);
    double share = group ? (double)use->count / MAX_OF(group->demand, group->calls) : 0;
    double others = (double)use->count - (group ? share * group->calls : 0);
    statement->operations += others;
    built_ins_add(&worker->built_ins, &script->source, (size_t)open - 1, others);
    if (!group || share < least_share_of_calls)
        return NULL;
    statement->has_callee = true;
    for (const struct member *member = group->members; member; member = member->next)
        TRY(add_caller(worker, member->function, use, share * (double)member->function->calls));
    return NULL;
}

/* Names, brackets and plain assignments cost nothing once compiled, and edits shuffle them. */
static bool is_operation(const struct source *source, uint32_t token)
{
    enum token_kind kind = source->tokens.items[token].kind;
    if (kind == TOKEN_MARK)
        return !token_is(source, token, " ( ) { } ] ; , = => ? ! && || ?? ");
    return kind == TOKEN_WORD && !token_is(source, (size_t)token - 1, " . ?. ") &&
           token_is(source, token, " if new typeof instanceof in of delete throw await yield ");
}

static struct error *add_statement(struct maker *maker, const struct function *function,
                                   const struct statement *statement)
{
    const struct script *script = function->script;
    uint64_t operations = round_count(MAX_OF(statement->operations, 0)),
             implied = round_count(statement->implied);
    struct site site = {SITE_STATEMENT,
                        .index = index_of(script->uses[statement->first].ordinal, SLOT_STATEMENT),
                        .known = SITE_HAS_COUNT, .count = statement->count};
    bool is_listed =
        statement->has_callee || (statement->count >= LEAST_LISTED_COUNT && operations);
    TRY(maker_add_cost(maker, function, is_listed ? site.index : WHOLE, KEY_OPERATIONS,
                       operations));
    TRY(maker_add_cost(maker, function, is_listed ? site.index : WHOLE, KEY_IMPLIED, implied));
    if (!is_listed)
        return NULL;
    put_statement(&maker->text, script, statement->first);
    TRY(maker_take_text(maker, &site.op));
    return maker_add_site(
        maker, function,
        position_of(&script->source, script->source.tokens.items[statement->first].start), site);
}

/* Whether a function without a name, which ran, stands just after the token. */
static bool precedes_callback(const struct script *script, uint32_t token)
{
    const struct function *next =
        token + 1 < script->source.tokens.length ? script->uses[token + 1].owner : NULL;
    return next && next->parent == script->uses[token].owner && next->is_anonymous && next->calls;
}

static bool opens_array_loop(const struct script *script, uint32_t token)
{
    const struct source *source = &script->source;
    return token_is(source, token, " ( ") && token_is(source, (size_t)token - 2, " . ?. ") &&
           token_is(
               source, (size_t)token - 1,
               " forEach map flatMap filter reduce reduceRight some every find findIndex findLast "
               "findLastIndex ");
}

/* The functions that `list.map(name)` or `list.map(owner.name)` may call, or NULL. */
static struct group *handed_group(struct worker *worker, const struct script *script, uint32_t open)
{
    uint32_t end = open + 2;
    if (!opens_array_loop(script, open))
        return NULL;
    while (token_is(&script->source, end, " . "))
        end += 2;
    return token_is(&script->source, end, " ) , ") ? called_group(worker, script, end) : NULL;
}

/* The turns of a loop that begins at the token, and has no test and step in the source. */
static double implied_turns(struct worker *worker, const struct script *script, uint32_t token)
{
    const struct token_use *use = &script->uses[token];
    if (!opens_array_loop(script, token) || token + 1 >= script->source.tokens.length)
        return use->turns && token_is(&script->source, token, " for ") ? (double)use->turns : 0;
    const struct group *own = called_group(worker, script, token),
                       *handed = handed_group(worker, script, token);
    double built_in = own ? 1 - own->calls / MAX_OF(own->demand, own->calls) : 1;
    if (use[1].owner && use[1].owner->parent == use->owner)
        return built_in * (double)use[1].owner->calls;
    return handed ? built_in * MAX_OF(handed->calls - handed->demand, 0) * (double)use->count /
                        handed->handed
                  : 0;
}

static struct error *add_statements(struct worker *worker, const struct function *function)
{
    const struct script *script = function->script;
    struct statement statement = {0};
    FOR_EACH (token, function->tokens) {
        const struct token_use *use = &script->uses[*token];
        if (use->statement == *token) {
            TRY(token == function->tokens.items
                    ? NULL
                    : add_statement(worker->maker, function, &statement));
            statement = (struct statement){.first = *token};
        }
        statement.count = MAX_OF(statement.count, use->count);
        if (use->count && opens_call(script, *token))
            TRY(add_call(worker, script, *token, &statement));
        else if (use->count && is_operation(&script->source, *token))
            statement.operations += (double)use->count;
        if (use->count && token_is(&script->source, *token, " await ... "))
            built_ins_add(&worker->built_ins, &script->source, *token, (double)use->count);
        if (use->count)
            statement.implied += implied_turns(worker, script, *token) * OPERATIONS_A_TURN +
                                 pattern_operations(script, *token);
        /* What calls a callback is not known, so the code that hands it over stands for that. */
        if (precedes_callback(script, *token)) {
            statement.has_callee = true;
            TRY(add_caller(worker, use[1].owner, use, (double)use[1].owner->calls));
        }
    }
    return function->tokens.length ? add_statement(worker->maker, function, &statement) : NULL;
}

static void add_demand(struct worker *worker, const struct function *function)
{
    const struct script *script = function->script;
    FOR_EACH (token, function->tokens) {
        uint64_t count = script->uses[*token].count;
        struct group *group =
            count && opens_call(script, *token) ? called_group(worker, script, *token) : NULL;
        if (group)
            group->demand += (double)count;
        if (count && (group = handed_group(worker, script, *token)))
            group->handed += (double)count;
    }
}

struct error *add_work(struct maker *maker)
{
    CLEANUP(worker_deinit) struct worker worker = {.maker = maker};
    FOR_EACH (draft, maker->drafts) {
        const struct function *function = draft->function;
        if (!function->calls || function->is_anonymous)
            continue;
        TRY(join_group(&worker, NULL, function));
        TRY(join_group(&worker, function->script, function));
    }
    FOR_EACH (draft, maker->drafts) {
        if (draft->function->calls)
            add_demand(&worker, draft->function);
    }
    FOR_EACH (draft, maker->drafts)
        TRY(draft->function->calls ? add_statements(&worker, draft->function) : NULL);
    TRY(built_ins_note(&worker.built_ins, maker->profile));
    return buffer_status(&maker->text);
}
