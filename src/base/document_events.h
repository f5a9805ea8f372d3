/* The events under base/document.h, and the two parsers that produce them. */
#pragma once

#include "base/document.h"

enum event_kind {
    EVENT_SCALAR = NODE_SCALAR,
    EVENT_MAPPING = NODE_MAPPING,
    EVENT_SEQUENCE = NODE_SEQUENCE,
    EVENT_END_OF_FILE = NODE_NONE,
    EVENT_CLOSE,
    EVENT_ALIAS,
};

struct event_span {
    const struct event *next, *end;
};

struct event {
    enum event_kind kind;
    bool quoted;
    struct document_place place;
    union {
        struct slice text;          /* of a scalar; lasts until the next event */
        struct event_span anchored; /* what an alias stands for */
    };
};

struct event_source {
    struct error *(*next)(struct event_source *source, struct event *event);
    void (*destroy)(struct event_source *source);

    /* Consumes `cause`, and puts the file and place before its message. */
    struct error *(*locate)(const struct event_source *source, struct document_place place,
                            struct error *cause);
};

/* `*source` is set whenever there is something to destroy. */
MUST_CHECK struct error *yaml_source_create(const struct input *input, const char *start,
                                            struct event_source **source);
MUST_CHECK struct error *json_source_create(const struct input *input, const char *start,
                                            struct event_source **source);
