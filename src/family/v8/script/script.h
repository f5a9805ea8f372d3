/* A script of one run: what the log says of it, and what its source and coverage add. */
#pragma once

#include "family/v8/family.h"
#include "family/v8/script/source.h"
#include "family/v8/script/source_map.h"

struct function {
    struct script *script;
    const char *given_name; /* V8's, which may be a guess, or empty */
    struct position position;
    struct function *next;
    const struct function *twin; /* of a logged one in a sampled run: the same among the covered */

    /* From coverage. */
    uint32_t start, end; /* offsets in the source */
    uint64_t calls, turns;
    struct function *parent;
    SPAN(uint32_t) tokens; /* the numbers of its own, without those of the functions inside it */
    uint32_t code_hash;

    /* For its record. */
    const char *path, *name;
    bool is_anonymous;
    bool is_ignored; /* a source map lists its file as a library */
    uint32_t line;
    size_t number;
};

enum event_kind { EVENT_LOAD, EVENT_STORE, EVENT_CREATION, EVENT_DEOPTIMIZATION };

/* All that the log says of one kind and key at one position. */
struct event {
    enum event_kind kind;
    struct position position;
    const char *key; /* a property, a reason, or a shape once it is spelled; NULL if keyed */
    struct function *function; /* the logged one that it is in; may be NULL */
    struct event *next;
    uint64_t count; /* of deoptimizations */
    enum cache_state state;
    bool is_by_index; /* a keyed access that saw a number */
    struct map *maps[MOST_KEPT_SHAPES];
    size_t map_count;
};

/* What is known of a token beside its text. */
struct token_use {
    uint64_t covered;      /* as coverage has it, with a loop's turns added to its test and step */
    uint64_t count;        /* how often it is known to have run */
    uint64_t hidden_turns; /* of the for-of or for-in loop that it begins, and one for each start */
    bool is_in_loop_pattern;
    struct function *owner;
    uint32_t ordinal;   /* among its owner's tokens, so that edits elsewhere leave it alone */
    uint32_t statement; /* the number of the first token of its statement */
};

/* Microseconds on the wall clock, from the samples of --prof. */
struct sampled_time {
    double in_scripts; /* and in what they call, but not in node, the collector or a wait */
    double counting;   /* the part in the built-in function that makes the counts */
};

struct script {
    const char *url;
    struct slice logged_source; /* its start is NULL if it was not logged */
    const char *tree; /* as in source.h; empty if the parser failed, and NULL if it was not asked */
    struct position shift;              /* the lineOffset and columnOffset that node:vm was given */
    struct sampled_time sampled_before; /* it was first logged */
    uint64_t unparsed_work; /* if the parser failed: each character as often as it ran, or more */
    struct event *events;
    struct function *logged;

    struct function *covered; /* NULL without coverage, and then the next two are empty */
    struct source source;
    struct token_use *uses;

    const char *path;
    struct source_map source_map;
    SPAN(struct function *) functions; /* the covered ones or else the logged ones, in order */
};

static inline bool script_is_parsed(const struct script *script)
{
    return script && script->tree && *script->tree;
}

/* V8 adds the shift to each position that it logs; that of the column only on the first line. */
static inline struct position position_in_text(const struct script *script, struct position logged)
{
    struct position position = position_minus(logged, script->shift);
    return (struct position){position.line, position.line == 1 ? position.column : logged.column};
}
