#include "base/document.h"

#include "base/document_events.h"
#include "base/escape.h"
#include "base/limits.h"
#include "base/memory.h"
#include "base/suggest.h"

#include <math.h>
#include <stdlib.h>

struct document {
    struct event_source *source;
    struct error *failure; /* from a function that could only return false */
    struct event event;
    bool peeked;
    unsigned depth;
    size_t events_replayed;
    VECTOR(struct event_span) replays; /* the aliases being read, innermost last */
    VECTOR(struct event_span) merges;  /* "<<" mappings that open mappings have yet to read */
};

struct error *document_create(const struct input *input, const char *start,
                              enum document_syntax syntax, struct document **result)
{
    TRY_ALLOCATE(*result = memory_allocate(1, sizeof **result));
    return (syntax == DOCUMENT_JSON ? json_source_create : yaml_source_create)(input, start,
                                                                               &(*result)->source);
}

void document_destroy(struct document **document)
{
    if (!*document)
        return;
    if ((*document)->source)
        (*document)->source->destroy((*document)->source);
    error_destroy((*document)->failure);
    vector_release(&(*document)->replays);
    vector_release(&(*document)->merges);
    memory_free(*document);
    *document = NULL;
}

struct document_place document_place(const struct document *document)
{
    return document->event.place;
}

struct error *document_error(const struct document *document, struct document_place place,
                             const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    struct error *cause = error_from_list(format, arguments);
    va_end(arguments);
    return document->source->locate(document->source, place, cause);
}

#define ERROR_HERE(document, ...) document_error(document, (document)->event.place, __VA_ARGS__)

struct error *document_status(struct document *document)
{
    if (!document->failure)
        return NULL;
    if (error_is_no_memory(document->failure))
        return error_no_memory();
    return error_new("%s", error_message(document->failure));
}

/* Keeps `error` for document_status(), and says whether there was none. */
static bool succeeded(struct document *document, struct error *error)
{
    if (document->failure)
        error_destroy(error);
    else
        document->failure = error;
    return !document->failure;
}

/* The next event, which may be an alias. */
static struct error *fetch_unresolved(struct document *document)
{
    for (; document->replays.length; document->replays.length--) {
        struct event_span *replay = &document->replays.items[document->replays.length - 1];
        if (replay->next == replay->end)
            continue;
        if (++document->events_replayed > LIMIT_ALIAS_NODES)
            return ERROR_HERE(document, "aliases repeat more than the limit of %d nodes",
                              LIMIT_ALIAS_NODES);
        document->event = *replay->next++;
        return NULL;
    }
    return document->source->next(document->source, &document->event);
}

static struct error *peek(struct document *document)
{
    if (document->failure)
        return document_status(document);
    if (document->peeked)
        return NULL;
    TRY(fetch_unresolved(document));
    while (document->event.kind == EVENT_ALIAS) {
        TRY_ALLOCATE(VECTOR_PUSH(&document->replays, document->event.anchored));
        TRY(fetch_unresolved(document));
    }
    enum event_kind kind = document->event.kind;
    if (kind == EVENT_CLOSE)
        document->depth--;
    else if ((kind == EVENT_MAPPING || kind == EVENT_SEQUENCE) && ++document->depth > LIMIT_NESTING)
        return ERROR_HERE(document, "nested deeper than the limit of %d levels", LIMIT_NESTING);
    document->peeked = true;
    return NULL;
}

static struct error *take(struct document *document)
{
    TRY(peek(document));
    document->peeked = false;
    return NULL;
}

enum node_kind document_peek(struct document *document)
{
    if (!succeeded(document, peek(document)) || document->event.kind == EVENT_CLOSE)
        return NODE_NONE;
    return (enum node_kind)document->event.kind;
}

struct error *document_finish(struct document *document)
{
    TRY(take(document));
    if (document->event.kind != EVENT_END_OF_FILE)
        return ERROR_HERE(document, "unexpected text after the data");
    return NULL;
}

struct error *document_skip(struct document *document)
{
    int open = 0;
    do {
        TRY(take(document));
        enum event_kind kind = document->event.kind;
        open += (kind == EVENT_MAPPING || kind == EVENT_SEQUENCE) - (kind == EVENT_CLOSE);
    } while (open > 0);
    return NULL;
}

static struct error *expected(const struct document *document, const char *what)
{
    const struct event *event = &document->event;
    if (event->kind == EVENT_SCALAR && !slice_is_empty(event->text))
        return ERROR_HERE(document, "expected %s, found '%.*s'", what,
                          SLICE_ARGUMENTS(event->text));
    return ERROR_HERE(document, "expected %s, found %s", what,
                      event->kind == EVENT_MAPPING    ? "a mapping"
                      : event->kind == EVENT_SEQUENCE ? "a list"
                                                      : "nothing");
}

static struct error *open_collection(struct document *document, enum event_kind kind,
                                     const char *what)
{
    TRY(take(document));
    struct event *event = &document->event;
    if (event->kind == EVENT_SCALAR && !event->quoted && slice_is_empty(event->text)) {
        event->kind = EVENT_CLOSE;
        document->peeked = true;
        return NULL;
    }
    return event->kind == kind ? NULL : expected(document, what);
}

struct error *document_sequence(struct document *document)
{
    return open_collection(document, EVENT_SEQUENCE, "a list");
}

bool document_next_item(struct document *document)
{
    if (!succeeded(document, peek(document)))
        return false;
    document->peeked = document->event.kind != EVENT_CLOSE;
    return document->peeked;
}

struct error *document_mapping(struct document *document, const char *const *keys,
                               struct mapping *mapping)
{
    *mapping = (struct mapping){.keys = keys, .merge_base = document->merges.length};
    TRY(open_collection(document, EVENT_MAPPING, "a mapping of keys to values"));
    mapping->place = document->event.place;
    return NULL;
}

static struct error *take_scalar(struct document *document, const char *what)
{
    TRY(take(document));
    return document->event.kind == EVENT_SCALAR ? NULL : expected(document, what);
}

/* `likely` is tried first: keys mostly come in the order of their table. */
static int find_word(struct slice text, const char *const *words, int likely)
{
    char first = slice_peek(text);
    for (int i = likely; words[i]; i++) {
        if (words[i][0] == first && slice_equals(text, words[i]))
            return i;
    }
    for (int i = 0; i < likely; i++) {
        if (slice_equals(text, words[i]))
            return i;
    }
    return -1;
}

static struct error *unknown_word(const struct document *document, const char *what,
                                  const char *const *words)
{
    struct slice text = document->event.text;
    const char *nearest = suggest_word(text, words);
    if (nearest)
        return ERROR_HERE(document, "unknown %s '%.*s'; did you mean '%s'?", what,
                          SLICE_ARGUMENTS(text), nearest);
    CLEANUP(buffer_deinit) struct buffer list = {0};
    for (; *words; words++)
        put_format(&list, "%s%s", list.length ? ", " : "", *words);
    TRY(buffer_status(&list));
    return ERROR_HERE(document, "unknown %s '%.*s'; expected one of: %s", what,
                      SLICE_ARGUMENTS(text), buffer_string(&list));
}

/* The value of "<<". Its mappings are read after the mapping's own keys, which override them. */
static struct error *defer_merges(struct document *document)
{
    TRY(fetch_unresolved(document));
    bool listed = document->event.kind == EVENT_SEQUENCE;
    size_t first = document->merges.length;
    if (listed)
        TRY(fetch_unresolved(document));
    while (!listed || document->event.kind != EVENT_CLOSE) {
        if (document->event.kind != EVENT_ALIAS ||
            document->event.anchored.next->kind != EVENT_MAPPING)
            return ERROR_HERE(document, "'<<' takes aliases of mappings");
        TRY_ALLOCATE(VECTOR_PUSH(&document->merges, document->event.anchored));
        if (!listed)
            break;
        TRY(fetch_unresolved(document));
    }
    /* They are taken from the end, and the first one listed must win. */
    for (size_t last = document->merges.length; first + 1 < last; first++, last--) {
        struct event_span swapped = document->merges.items[first];
        document->merges.items[first] = document->merges.items[last - 1];
        document->merges.items[last - 1] = swapped;
    }
    return NULL;
}

/* Sets `*key` to the next key's index, or to -1 at the end of the mapping. */
static struct error *read_key(struct document *document, struct mapping *mapping, int *key)
{
    const struct event *event = &document->event;
    for (*key = -1;;) {
        TRY(take(document));
        if (event->kind == EVENT_CLOSE) {
            if (document->merges.length == mapping->merge_base)
                return NULL;
            TRY_ALLOCATE(
                VECTOR_PUSH(&document->replays, document->merges.items[--document->merges.length]));
            TRY(take(document));
            mapping->merging = true;
            continue;
        }
        if (event->kind != EVENT_SCALAR)
            return expected(document, "a key");
        int found = find_word(event->text, mapping->keys, mapping->next_likely);
        if (found >= 0 && !(mapping->seen >> found & 1)) {
            mapping->seen |= (uint64_t)1 << found;
            mapping->next_likely = found + 1;
            *key = found;
            return NULL;
        }
        if (found >= 0 && !mapping->merging)
            return ERROR_HERE(document, "duplicate key '%s'", mapping->keys[found]);
        if (found >= 0 || mapping->skips_unknown || slice_starts_with(event->text, "x-"))
            TRY(document_skip(document));
        else if (!event->quoted && slice_equals(event->text, "<<"))
            TRY(defer_merges(document));
        else
            return unknown_word(document, "key", mapping->keys);
    }
}

bool document_next_key(struct document *document, struct mapping *mapping, int *key)
{
    return succeeded(document, read_key(document, mapping, key)) && *key >= 0;
}

bool document_next_name(struct document *document, struct arena *arena, const char **name)
{
    return document_next_item(document) &&
           succeeded(document, document_string(document, arena, name));
}

struct error *document_require(struct document *document, const struct mapping *mapping,
                               uint64_t required)
{
    TRY(document_status(document));
    uint64_t missing = required & ~mapping->seen;
    if (!missing)
        return NULL;
    return document_error(document, mapping->place, "the key '%s' is missing",
                          mapping->keys[__builtin_ctzll(missing)]);
}

struct error *document_long_text(struct document *document, struct buffer *out)
{
    TRY(take_scalar(document, "a text"));
    put_slice(out, document->event.text);
    return buffer_status(out);
}

struct error *document_text(struct document *document, struct slice *text)
{
    TRY(take_scalar(document, "a text"));
    *text = document->event.text;
    if (slice_length(*text) > LIMIT_NAME_BYTES)
        return ERROR_HERE(document, "the text is longer than the limit of %zu KiB",
                          LIMIT_NAME_BYTES >> 10);
    if (!is_valid_text(*text))
        return ERROR_HERE(document, "the text holds a NUL, or is not UTF-8");
    return NULL;
}

struct error *document_string(struct document *document, struct arena *arena, const char **string)
{
    struct slice text = {0};
    TRY(document_text(document, &text));
    TRY_ALLOCATE(*string = arena_text(arena, text.start, slice_length(text)));
    return NULL;
}

struct error *document_count(struct document *document, uint64_t *count)
{
    static const char what[] = "a whole number from 0 to 2^64-1";
    TRY(take_scalar(document, what));
    struct slice text = document->event.text;
    return take_unsigned(&text, count) && slice_is_empty(text) ? NULL : expected(document, what);
}

struct error *document_int32(struct document *document, int32_t *number)
{
    static const char what[] = "a whole number of 32 bits";
    TRY(take_scalar(document, what));
    struct slice text = document->event.text;
    return take_int32(&text, number) && slice_is_empty(text) ? NULL : expected(document, what);
}

struct error *document_int64(struct document *document, int64_t *number)
{
    static const char what[] = "a whole number of 64 bits";
    TRY(take_scalar(document, what));
    struct slice text = document->event.text;
    bool negative = take_prefix(&text, "-");
    uint64_t magnitude;
    if (!take_unsigned(&text, &magnitude) || magnitude > INT64_MAX || !slice_is_empty(text))
        return expected(document, what);
    *number = negative ? -(int64_t)magnitude : (int64_t)magnitude;
    return NULL;
}

struct error *document_real(struct document *document, double *number)
{
    TRY(take_scalar(document, "a number"));
    struct slice text = document->event.text;
    char *end;
    *number = strtod(text.start, &end); /* both sources end a scalar with NUL */
    bool valid = !slice_is_empty(text) && end == text.end && isfinite(*number);
    return valid ? NULL : expected(document, "a number");
}

struct error *document_bool(struct document *document, bool *value)
{
    static const char *const words[] = {"false", "true", "False", "True", "FALSE", "TRUE",
                                        "no",    "yes",  "off",   "on",   NULL};
    TRY(take_scalar(document, "true or false"));
    int found = find_word(document->event.text, words, 0);
    *value = found & 1;
    return found >= 0 ? NULL : expected(document, "true or false");
}

struct error *document_choice(struct document *document, const char *const *words, int *choice)
{
    TRY(take_scalar(document, "a word"));
    *choice = find_word(document->event.text, words, 0);
    return *choice >= 0 ? NULL : unknown_word(document, "value", words);
}

struct error *document_locate(const struct document *document, struct document_place place,
                              struct error *cause)
{
    return cause ? document->source->locate(document->source, place, cause) : NULL;
}

struct error *document_strings(struct document *document, struct arena *arena, name_list *strings)
{
    CLEANUP(vector_release) VECTOR(const char *) all = {0};
    const char *string;
    if (document_peek(document) == NODE_SCALAR) {
        TRY(document_string(document, arena, &string));
        TRY_ALLOCATE(!*string || VECTOR_PUSH(&all, string));
    } else {
        TRY(document_sequence(document));
        while (document_next_item(document)) {
            TRY(document_string(document, arena, &string));
            TRY_ALLOCATE(VECTOR_PUSH(&all, string));
        }
    }
    TRY_ALLOCATE(ARENA_COPY_LIST(arena, strings, all));
    return document_status(document);
}
