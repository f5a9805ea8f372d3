/* Events from yajl. It pushes, so a chunk's events are queued and then handed out one by one. */
#include "base/document_events.h"

#include "base/limits.h"
#include "base/memory.h"

#include <yajl/yajl_parse.h>

enum { CHUNK_BYTES = 32 << 10 };

struct json_source {
    struct event_source source;
    const struct input *input;
    yajl_handle parser;
    struct slice unread;
    bool complete;
    struct arena texts;
    VECTOR(struct event) queue;
    size_t handed_out;
};

static struct error *locate(const struct event_source *source, struct document_place place,
                            struct error *cause)
{
    const struct input *input = ((const struct json_source *)source)->input;
    return input_locate(input, input->text.start + place.column, cause);
}

/* The start of a token of `length` bytes that the parser has just passed. */
static struct document_place place_of(const struct json_source *json, size_t length)
{
    size_t end = (size_t)(json->unread.start - json->input->text.start);
    if (!json->complete)
        end += yajl_get_bytes_consumed(json->parser);
    return (struct document_place){.column = end - MIN_OF(length, end)};
}

static int push(struct json_source *json, enum event_kind kind)
{
    return VECTOR_PUSH(&json->queue, (struct event){.kind = kind, .place = place_of(json, 1)});
}

static int push_scalar(struct json_source *json, const char *text, size_t length, bool quoted)
{
    const char *copy = arena_text(&json->texts, text, length);
    return copy && VECTOR_PUSH(&json->queue,
                               (struct event){.kind = EVENT_SCALAR,
                                              .quoted = quoted,
                                              .place = place_of(json, length + (quoted ? 2 : 0)),
                                              .text = {copy, copy + length}});
}

static int on_null(void *json)
{
    return push_scalar(json, "", 0, false);
}

static int on_boolean(void *json, int value)
{
    const char *word = value ? "true" : "false";
    return push_scalar(json, word, strlen(word), false);
}

static int on_number(void *json, const char *text, size_t length)
{
    return push_scalar(json, text, length, false);
}

static int on_string(void *json, const unsigned char *text, size_t length)
{
    return push_scalar(json, (const char *)text, length, true);
}

static int on_mapping(void *json)
{
    return push(json, EVENT_MAPPING);
}

static int on_sequence(void *json)
{
    return push(json, EVENT_SEQUENCE);
}

static int on_close(void *json)
{
    return push(json, EVENT_CLOSE);
}

static struct error *syntax_error(const struct json_source *json)
{
    unsigned char *message = yajl_get_error(json->parser, 0, NULL, 0);
    TRY_ALLOCATE(message);
    struct slice rest = slice_of((const char *)message), line = rest;
    take_line(&rest, &line);
    struct error *cause = error_new("the JSON is damaged or cut off: %.*s", SLICE_ARGUMENTS(line));
    yajl_free_error(json->parser, message);
    return locate(&json->source, place_of(json, 0), cause);
}

static struct error *parse_chunk(struct json_source *json, size_t most)
{
    size_t length = MIN_OF(slice_length(json->unread), most);
    json->complete = length == 0;
    yajl_status status =
        json->complete
            ? yajl_complete_parse(json->parser)
            : yajl_parse(json->parser, (const unsigned char *)json->unread.start, length);
    TRY_ALLOCATE(status != yajl_status_client_canceled);
    if (status != yajl_status_ok)
        return syntax_error(json);
    json->unread.start += length;
    TRY_ALLOCATE(!json->complete || push(json, EVENT_END_OF_FILE));
    return NULL;
}

static struct error *next(struct event_source *source, struct event *event)
{
    struct json_source *json = (struct json_source *)source;
    if (json->handed_out == json->queue.length) {
        json->handed_out = json->queue.length = 0;
        arena_reset(&json->texts);
    }
    /* yajl scans an unfinished token again for each chunk, so a huge one must be stopped,
     * or read in chunks that grow with it. */
    for (const char *from = json->unread.start; !json->queue.length;) {
        size_t unfinished = (size_t)(json->unread.start - from);
        if (unfinished > LIMIT_LINE_BYTES && !json->input->has_long_values)
            return input_error(json->input, from, "a value is longer than the limit of %zu MiB",
                               LIMIT_LINE_BYTES >> 20);
        TRY(parse_chunk(json, CHUNK_BYTES + (json->input->has_long_values ? unfinished : 0)));
    }
    *event = json->queue.items[json->handed_out++];
    return NULL;
}

static void destroy(struct event_source *source)
{
    struct json_source *json = (struct json_source *)source;
    if (json->parser)
        yajl_free(json->parser);
    vector_release(&json->queue);
    arena_deinit(&json->texts);
    memory_free(json);
}

struct error *json_source_create(const struct input *input, const char *start,
                                 struct event_source **source)
{
    static const yajl_callbacks callbacks = {
        .yajl_null = on_null,
        .yajl_boolean = on_boolean,
        .yajl_number = on_number,
        .yajl_string = on_string,
        .yajl_start_map = on_mapping,
        .yajl_map_key = on_string,
        .yajl_end_map = on_close,
        .yajl_start_array = on_sequence,
        .yajl_end_array = on_close,
    };
    TRY(input_check_conflict(input));
    struct json_source *json = memory_allocate(1, sizeof *json);
    TRY_ALLOCATE(json);
    json->source = (struct event_source){next, destroy, locate};
    json->input = input;
    json->unread = (struct slice){start, input->text.end};
    *source = &json->source;
    TRY_ALLOCATE(json->parser = yajl_alloc(&callbacks, NULL, json));
    return NULL;
}

static char next_token(struct slice *text)
{
    while (!slice_is_empty(*text) && *text->start && strchr(" \t\r\n", *text->start))
        text->start++;
    return slice_peek(*text);
}

const char *json_find_start(struct slice text)
{
    for (struct slice rest = text, line; next_token(&rest); take_line(&rest, &line)) {
        struct slice inside = rest;
        if (take_prefix(&inside, "{") && next_token(&inside) == '"')
            return rest.start;
    }
    return NULL;
}

bool json_has_key(struct slice text, const char *quoted_key)
{
    text.start = json_find_start(text);
    for (struct slice before; text.start && take_until(&text, quoted_key, &before);) {
        if (next_token(&text) == ':')
            return true;
    }
    return false;
}
