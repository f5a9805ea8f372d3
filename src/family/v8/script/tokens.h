/* JavaScript as tokens. That is enough to find a statement, a call or a loop, in any version. */
#pragma once

#include "base/arena.h"
#include "base/error.h"
#include "base/slice.h"

/* As V8 counts them: from 1, in UTF-16 code units. */
struct position {
    int32_t line, column;
};

enum token_kind { TOKEN_WORD, TOKEN_LITERAL, TOKEN_MARK };

struct token {
    uint32_t start, end;
    uint32_t mate; /* the number of the bracket that matches it, or else its own */
    enum token_kind kind;
};

struct source {
    /*
     * One byte for each UTF-16 code unit, so that V8's offsets fit. What is not ASCII is mangled.
     */
    struct slice text;
    SPAN(uint32_t) line_starts;
    SPAN(struct token) tokens;
};

/* `logged` is the source as a field of the log. */
MUST_CHECK struct error *source_read(struct arena *arena, struct slice logged,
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

bool is_word_part(char character);

/* Whether the token is one of `words`, which each have a blank before and after: " if for ". */
bool token_is(const struct source *source, size_t number, const char *words);

static inline bool token_is_word(const struct source *source, size_t number)
{
    return number < source->tokens.length && source->tokens.items[number].kind == TOKEN_WORD;
}

/* Whether an operator could follow it. */
bool token_ends_value(const struct source *source, size_t number);

/* The first token that ends after the offset; the number of tokens if there is none. */
uint32_t token_at(const struct source *source, uint32_t offset);

struct position position_of(const struct source *source, uint32_t offset);

/* Past the end for a position that the source does not have. */
uint32_t offset_of(const struct source *source, struct position position);
