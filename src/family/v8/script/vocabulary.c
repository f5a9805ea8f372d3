#include "family/v8/script/vocabulary.h"

#include "family/v8/log/escapes.h"
#include "family/v8/name.h"

#include <ctype.h>

enum { LONGEST_NAME = 200 };
enum standing { IN_SOURCE = 1, IN_GENERATED_CODE = 2 };

void vocabulary_deinit(struct vocabulary *vocabulary)
{
    name_table_deinit(&vocabulary->names);
    arena_deinit(&vocabulary->arena);
}

static struct error *add_name(struct vocabulary *vocabulary, struct slice name,
                              enum standing standing)
{
    if (slice_is_empty(name))
        return NULL;
    struct name_entry *entry =
        name_table_add(&vocabulary->names, &vocabulary->arena, name.start, slice_length(name));
    TRY_ALLOCATE(entry);
    entry->number |= standing;
    return NULL;
}

static bool is_word_part(char character)
{
    return isalnum((unsigned char)character) || character & 0x80 || character == '_' ||
           character == '$' || character == '#' || character == '\\';
}

static bool is_quoted_part(char character)
{
    return character != '"' && character != '\'' && character != '`' && character != '\n';
}

/* Each longest run of characters that are parts. */
static struct error *add_runs(struct vocabulary *vocabulary, struct slice text,
                              bool (*is_part)(char))
{
    while (!slice_is_empty(text)) {
        struct slice run = {text.start, text.start};
        while (run.end < text.end && is_part(*run.end))
            run.end++;
        TRY(slice_length(run) <= LONGEST_NAME ? add_name(vocabulary, run, IN_SOURCE) : NULL);
        text.start = run.end + (run.end < text.end);
    }
    return NULL;
}

static struct error *add_source(struct vocabulary *vocabulary, struct slice logged)
{
    CLEANUP(buffer_deinit) struct buffer text = {0};
    put_field(&text, logged);
    TRY(buffer_status(&text));
    TRY(add_runs(vocabulary, buffer_slice(&text), is_word_part));
    return add_runs(vocabulary, buffer_slice(&text), is_quoted_part);
}

struct error *vocabulary_add(struct vocabulary *vocabulary, const struct script *script)
{
    if (name_is_platform(script->url))
        return NULL;
    enum standing standing = script->path ? IN_SOURCE : IN_GENERATED_CODE;
    for (const struct function *function = script->logged; function; function = function->next)
        TRY(add_name(vocabulary, slice_of(function->given_name), standing));
    if (!script->path)
        return NULL;
    if (script->logged_source.start)
        return add_source(vocabulary, script->logged_source);
    /* An access has a key only if the source spells it. */
    for (const struct event *event = script->events; event; event = event->next)
        TRY(event->kind <= EVENT_STORE && event->key
                ? add_name(vocabulary, slice_of(event->key), IN_SOURCE)
                : NULL);
    return NULL;
}

static size_t standing_of(const struct vocabulary *vocabulary, struct slice name)
{
    const struct name_entry *entry =
        name_table_find(&vocabulary->names, name.start, slice_length(name));
    return entry ? entry->number : 0;
}

bool vocabulary_has(const struct vocabulary *vocabulary, struct slice name)
{
    /* The language gives these to functions, matches, errors and the results of iterators. */
    static const char *const built_in[] = {
        "length", "name",   "prototype", "constructor", "arguments", "caller",  "callee", "index",
        "input",  "groups", "indices",   "lastIndex",   "stack",     "message", "value",  "done"};
    for (size_t i = 0; i < LENGTH_OF(built_in); i++) {
        if (slice_equals(name, built_in[i]))
            return true;
    }
    return standing_of(vocabulary, name) & IN_SOURCE;
}

bool vocabulary_is_generated(const struct vocabulary *vocabulary, struct slice name)
{
    return standing_of(vocabulary, name) == IN_GENERATED_CODE;
}
