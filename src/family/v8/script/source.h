/*
 * A script's text, with what tree.cjs says of it. That is a line of numbers: how many tokens and
 * regions there are; for each token its distance from the last, its length, flags, operations and
 * the distance to its link; and for each region its fields.
 */
#pragma once

#include "base/arena.h"
#include "base/error.h"
#include "base/slice.h"

/* As V8 counts them: from 1, in UTF-16 code units. */
struct position {
    int32_t line, column;
};

/* It wraps around, since a damaged log may have any number. */
static inline struct position position_minus(struct position a, struct position b)
{
    return (struct position){(int32_t)((int64_t)a.line - b.line),
                             (int32_t)((int64_t)a.column - b.column)};
}

enum token_flag {
    TOKEN_WORD = 1,
    TOKEN_LITERAL = 2,
    TOKEN_PROPERTY = 4,     /* the word after a dot */
    TOKEN_AFTER_BREAK = 8,  /* a semicolon is left out between a value and it */
    TOKEN_CALL = 16,        /* the "(" of a call; it links to the name that is called */
    TOKEN_ARRAY_LOOP = 32,  /* such a "(" after a name like map or forEach */
    TOKEN_HANDED = 64,      /* it starts the `a.f` of `list.map(a.f)`, and links to the `f` */
    TOKEN_NAMED = 128,      /* it starts a function that its author named */
    TOKEN_PARAMETERS = 256, /* their "("; it links to the start of the function */
    TOKEN_INVARIANT = 512,  /* a read that is the same on every turn; it links to the loop */
};

struct token {
    uint32_t start, end;
    uint32_t flags;
    uint32_t operations; /* each time that it runs, without those of a call */

    /*
     * Another token's number, or else its own. A closing bracket links to its opening one. The
     * start of a function links to the name that it is assigned to, or of the call that it is
     * passed to.
     */
    uint32_t link;
};

enum region_kind {
    REGION_CLASS,      /* its anchor is its name */
    REGION_LOOP_TEST,  /* with the step; the anchor of a loop is its keyword */
    REGION_DO_TEST,    /* the same after the body */
    REGION_ITERATION,  /* the variables of for-of or for-in */
    REGION_CHAIN_TAIL, /* what follows `?.name`, and runs as often as that anchor */
    REGION_UNCOUNTED, /* a default, or the right of `??=`; it runs at most as often as its anchor */
    REGION_KINDS
};

/* A range of tokens. */
struct region {
    enum region_kind kind;
    uint32_t first, end, anchor;
    uint32_t body; /* the first token of a loop's */
};

struct source {
    /*
     * One byte for each UTF-16 code unit, so that V8's offsets fit. What is not ASCII is mangled.
     */
    struct slice text;
    SPAN(uint32_t) line_starts;
    SPAN(struct token) tokens;
    SPAN(struct region) regions; /* in order, outer ones first */
};

/* `logged` is the source as a field of the log. */
MUST_CHECK struct error *source_read(struct arena *arena, struct slice logged, struct slice tree,
                                     struct source *source);

/* Empty for a number past the end, such as one less than 0. */
static inline struct slice token_text(const struct source *source, size_t number)
{
    const char *text = source->text.start;
    if (number >= source->tokens.length)
        return (struct slice){text, text};
    return (struct slice){text + source->tokens.items[number].start,
                          text + source->tokens.items[number].end};
}

/* Whether the token is one of `words`, which each have a blank before and after: " if for ". */
bool token_is(const struct source *source, size_t number, const char *words);

/* Whether it has one of the flags. False for a number past the end. */
static inline bool token_has(const struct source *source, size_t number, uint32_t flags)
{
    return number < source->tokens.length && source->tokens.items[number].flags & flags;
}

static inline uint32_t token_link(const struct source *source, size_t number)
{
    return number < source->tokens.length ? source->tokens.items[number].link : (uint32_t)number;
}

/* The first token that ends after the offset; the number of tokens if there is none. */
uint32_t token_at(const struct source *source, uint32_t offset);

struct position position_of(const struct source *source, uint32_t offset);

/* Past the end for a position that the source does not have. */
uint32_t offset_of(const struct source *source, struct position position);
