/* Has the recorded node parse scripts, with tree.cjs. Each source is parsed only once. */
#pragma once

#include "family/v8/log/log.h"

#include <sys/types.h>

/* Starts as {0}. */
struct parser {
    struct arena arena;
    struct name_table trees; /* by source */
    pid_t process;           /* 0 until it is needed */
    const char *node;        /* the program of that process */
    int channel;
    bool is_reading_ahead; /* it has yet to say that it is done */
};

void parser_deinit(struct parser *parser);

/* Starts the process ahead of need, if this is the first. A failure shows when it is needed. */
void parser_warm_up(struct parser *parser, const char *node);

/*
 * Has an idle process parse the scripts in the growing logs of `folder`, and does not wait for it.
 * The name must have no line break.
 */
void parser_read_ahead(struct parser *parser, const char *folder);

/* Sets the tree of each script that can have a record; in a sampled run, of those in a sample. They
 * last as long as the parser. */
MUST_CHECK struct error *parser_add_trees(struct parser *parser, struct v8_log *log);
