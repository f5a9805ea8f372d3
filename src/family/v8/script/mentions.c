#include "family/v8/script/mentions.h"

#include "family/v8/script/outline.h"

struct placed_mention {
    struct script *script;
    const struct mention *mention;
};

/* Outer functions first, and of one function the mention that knows most. */
static int compare_mentions(const void *a_pointer, const void *b_pointer)
{
    const struct placed_mention *a = a_pointer, *b = b_pointer;
    int order = COMPARE((uintptr_t)a->script, (uintptr_t)b->script);
    order = order ? order : COMPARE(a->mention->start, b->mention->start);
    order = order ? order : COMPARE(b->mention->end, a->mention->end);
    order = order ? order : COMPARE(b->mention->kind, a->mention->kind);
    return order ? order : COMPARE(a->mention, b->mention);
}

static bool is_same_function(const struct placed_mention *a, const struct placed_mention *b)
{
    return a->script == b->script && a->mention->start == b->mention->start &&
           a->mention->end == b->mention->end;
}

/* The log starts a function at its parameters, and coverage at "async function" or "get x". */
static uint32_t find_head(const struct source *source, const struct mention *mention)
{
    size_t token = token_at(source, mention->start);
    return *mention->name != '<' && token_has(source, token, TOKEN_PARAMETERS)
               ? source->tokens.items[token_link(source, token)].start
               : mention->start;
}

/*
 * V8 logs the name that it infers only when it compiles the function. One that never ran still
 * takes a serial number from its namesakes, so spell "A.f" for `A.prototype.f = function () {}`.
 */
static void put_assigned_name(struct buffer *out, const struct source *source, uint32_t head)
{
    size_t start = token_at(source, head), sign = start - 1, first = token_link(source, start);
    if (!token_has(source, start, TOKEN_NAMED) || first >= start)
        return;
    for (size_t token = first; token < sign; token += 2) {
        if (token + 1 < sign && token_is(source, token, " prototype this "))
            continue;
        put_token(out, source, token);
        put_string(out, token + 1 < sign ? "." : "");
    }
}

/* V8 compiles a function when it is first called. */
static struct error *add_function(struct arena *arena, struct script *script,
                                  const struct mention *mention)
{
    CLEANUP(buffer_deinit) struct buffer name = {0};
    TRY(read_source(arena, script));
    struct function function = {script, mention->name, .next = script->covered,
                                .calls = mention->kind != MENTION_PARSED};
    function.end = (uint32_t)MIN_OF(mention->end, slice_length(script->source.text));
    function.start = MIN_OF(find_head(&script->source, mention), function.end);
    if (!function.calls && !*mention->name) {
        put_assigned_name(&name, &script->source, function.start);
        TRY(buffer_take(&name, arena, &function.given_name));
    }
    TRY_ALLOCATE(script->covered = arena_copy(arena, &function, 1, sizeof function));
    return NULL;
}

struct error *mentions_add(struct v8_log *log)
{
    CLEANUP(vector_release) VECTOR(struct placed_mention) all = {0};
    FOR_EACH (mention, log->stacks.mentions) {
        const struct name_entry *entry = name_table_find(
            &log->scripts_by_id, mention->script_id.start, slice_length(mention->script_id));
        struct script *script = entry ? entry->pointer : NULL;
        if (script_is_parsed(script))
            TRY_ALLOCATE(VECTOR_PUSH(&all, (struct placed_mention){script, mention}));
    }
    SORT(all, compare_mentions);
    const struct placed_mention *unrun = NULL; /* the last listed function that did not run */
    FOR_EACH (each, all) {
        const struct mention *mention = each->mention;
        if (mention->kind == MENTION_PARSED && unrun && unrun->script == each->script &&
            mention->end <= unrun->mention->end)
            continue;
        if (each == all.items || !is_same_function(each - 1, each)) {
            TRY(add_function(&log->arena, each->script, mention));
            unrun = mention->kind == MENTION_PARSED ? each : NULL;
        }
        if (mention->logged)
            mention->logged->twin = each->script->covered;
    }
    return NULL;
}
