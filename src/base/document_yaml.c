/* Events from libyaml. Anchored nodes are recorded, so that an alias can stand for them. */
#include "base/document_events.h"

#include "base/limits.h"
#include "base/memory.h"
#include "base/name_table.h"

#include <yaml.h>

struct open_anchor {
    const char *name;
    size_t first_event, depth;
};

struct yaml_source {
    struct event_source source;
    const struct input *input;
    const char *start;
    yaml_parser_t parser;
    yaml_event_t current;
    size_t depth, documents;
    struct arena arena;
    struct name_table anchors; /* each points to a struct event_span */
    VECTOR(struct open_anchor) open_anchors;
    VECTOR(struct event) recorded;
    size_t events_kept;
};

static struct error *locate(const struct event_source *source, struct document_place place,
                            struct error *cause)
{
    const struct yaml_source *yaml = (const struct yaml_source *)source;
    struct slice above = {yaml->input->text.start, yaml->start}, line;
    while (take_line(&above, &line))
        place.line++;
    return error_wrap(cause, "%s:%zu:%zu", yaml->input->name, place.line + 1, place.column + 1);
}

/* NULL if that line has none. A list's dash is part of the indentation. */
static const char *find_indenting_tab(const struct yaml_source *yaml, size_t line_number)
{
    struct slice rest = {yaml->start, yaml->input->text.end}, line;
    while (line_number-- && take_line(&rest, &line))
        continue;
    while (slice_peek(rest) == ' ' || slice_peek(rest) == '-')
        rest.start++;
    return slice_peek(rest) == '\t' ? rest.start : NULL;
}

static struct error *syntax_error(const struct yaml_source *yaml)
{
    const yaml_parser_t *parser = &yaml->parser;
    TRY_ALLOCATE(parser->error != YAML_MEMORY_ERROR && parser->problem);
    if (parser->error == YAML_READER_ERROR)
        return input_error(yaml->input, yaml->start + parser->problem_offset,
                           "%s; YAML must be UTF-8 text", parser->problem);
    struct document_place place = {parser->problem_mark.line, parser->problem_mark.column};
    const char *tab =
        parser->error == YAML_SCANNER_ERROR ? find_indenting_tab(yaml, place.line) : NULL;
    if (tab)
        return input_error(yaml->input, tab,
                           "a tab in the indentation; YAML indents with spaces only");
    return locate(&yaml->source, place,
                  error_new("the YAML is damaged or cut off: %s", parser->problem));
}

static struct error *close_anchor(struct yaml_source *yaml)
{
    struct open_anchor anchor = yaml->open_anchors.items[--yaml->open_anchors.length];
    size_t length = yaml->recorded.length - anchor.first_event;
    struct event_span *span = arena_allocate(&yaml->arena, 1, sizeof *span);
    struct name_entry *entry =
        name_table_add(&yaml->anchors, NULL, anchor.name, strlen(anchor.name));
    TRY_ALLOCATE(span && entry);
    TRY_ALLOCATE(span->next = arena_copy(&yaml->arena, yaml->recorded.items + anchor.first_event,
                                         length, sizeof(struct event)));
    span->end = span->next + length;
    entry->pointer = span;
    if (!yaml->open_anchors.length)
        yaml->recorded.length = 0;
    return NULL;
}

static struct error *record(struct yaml_source *yaml, struct event event, const char *anchor,
                            size_t depth_before)
{
    if (anchor) {
        TRY_ALLOCATE(anchor = arena_string(&yaml->arena, anchor));
        TRY_ALLOCATE(
            VECTOR_PUSH(&yaml->open_anchors,
                        (struct open_anchor){anchor, yaml->recorded.length, depth_before}));
    }
    yaml->events_kept += yaml->open_anchors.length;
    if (yaml->events_kept > LIMIT_ALIAS_NODES)
        return locate(&yaml->source, event.place,
                      error_new("anchors hold more than the limit of %d nodes", LIMIT_ALIAS_NODES));
    if (event.kind == EVENT_SCALAR) {
        size_t length = slice_length(event.text);
        TRY_ALLOCATE(event.text.start = arena_text(&yaml->arena, event.text.start, length));
        event.text.end = event.text.start + length;
    }
    TRY_ALLOCATE(VECTOR_PUSH(&yaml->recorded, event));
    bool complete = yaml->open_anchors.items[yaml->open_anchors.length - 1].depth == yaml->depth;
    return complete ? close_anchor(yaml) : NULL;
}

static struct error *resolve_alias(struct yaml_source *yaml, struct event *event)
{
    const char *name = (const char *)yaml->current.data.alias.anchor;
    const struct name_entry *entry = name_table_find(&yaml->anchors, name, strlen(name));
    if (!entry)
        return locate(&yaml->source, event->place,
                      error_new("no anchor '%s' is complete before this alias; quote a text that "
                                "starts with '*'",
                                name));
    event->kind = EVENT_ALIAS;
    event->anchored = *(const struct event_span *)entry->pointer;
    return NULL;
}

/* Parses on to an event that is part of the data. */
static struct error *parse(struct yaml_source *yaml, struct document_place *place)
{
    yaml_event_t *current = &yaml->current;
    do {
        yaml_event_delete(current);
        if (!yaml_parser_parse(&yaml->parser, current))
            return syntax_error(yaml);
        *place = (struct document_place){current->start_mark.line, current->start_mark.column};
        if (current->type == YAML_DOCUMENT_START_EVENT && yaml->documents++)
            return locate(&yaml->source, *place, error_new("a second YAML document in one file"));
    } while (current->type == YAML_STREAM_START_EVENT ||
             current->type == YAML_DOCUMENT_START_EVENT ||
             current->type == YAML_DOCUMENT_END_EVENT);
    return NULL;
}

static struct error *next(struct event_source *source, struct event *event)
{
    struct yaml_source *yaml = (struct yaml_source *)source;
    const yaml_event_t *current = &yaml->current;
    const yaml_char_t *anchor = NULL;
    size_t depth_before = yaml->depth;
    TRY(parse(yaml, &event->place));
    switch (current->type) {
    case YAML_SCALAR_EVENT:
        event->kind = EVENT_SCALAR;
        event->quoted = current->data.scalar.style != YAML_PLAIN_SCALAR_STYLE;
        event->text.start = (const char *)current->data.scalar.value;
        event->text.end = event->text.start + current->data.scalar.length;
        anchor = current->data.scalar.anchor;
        break;
    case YAML_MAPPING_START_EVENT:
        event->kind = EVENT_MAPPING;
        anchor = current->data.mapping_start.anchor;
        yaml->depth++;
        break;
    case YAML_SEQUENCE_START_EVENT:
        event->kind = EVENT_SEQUENCE;
        anchor = current->data.sequence_start.anchor;
        yaml->depth++;
        break;
    case YAML_MAPPING_END_EVENT:
    case YAML_SEQUENCE_END_EVENT:
        event->kind = EVENT_CLOSE;
        yaml->depth--;
        break;
    case YAML_ALIAS_EVENT:
        TRY(resolve_alias(yaml, event));
        break;
    default:
        event->kind = EVENT_END_OF_FILE;
    }
    if (anchor || yaml->open_anchors.length)
        return record(yaml, *event, (const char *)anchor, depth_before);
    return NULL;
}

static void destroy(struct event_source *source)
{
    struct yaml_source *yaml = (struct yaml_source *)source;
    yaml_event_delete(&yaml->current);
    yaml_parser_delete(&yaml->parser);
    name_table_deinit(&yaml->anchors);
    vector_release(&yaml->open_anchors);
    vector_release(&yaml->recorded);
    arena_deinit(&yaml->arena);
    memory_free(yaml);
}

struct error *yaml_source_create(const struct input *input, const char *start,
                                 struct event_source **source)
{
    struct slice text = {start, input->text.end};
    for (struct slice rest = text, line; take_line(&rest, &line);)
        TRY(input_check_line(input, line));
    TRY(input_check_conflict(input));
    struct yaml_source *yaml = memory_allocate(1, sizeof *yaml);
    TRY_ALLOCATE(yaml);
    yaml->source = (struct event_source){next, destroy, locate};
    yaml->input = input;
    yaml->start = start;
    *source = &yaml->source;
    TRY_ALLOCATE(yaml_parser_initialize(&yaml->parser));
    yaml_parser_set_input_string(&yaml->parser, (const unsigned char *)start, slice_length(text));
    return NULL;
}
