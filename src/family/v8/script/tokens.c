#include "family/v8/script/tokens.h"

#include "base/memory.h"
#include "family/v8/log/escapes.h"

#include <ctype.h>

struct lexer {
    struct source *source;
    VECTOR(uint32_t) line_starts;
    VECTOR(struct token) tokens;
    VECTOR(uint32_t) open; /* the brackets, and the parts of templates, that are not closed yet */
};

static void lexer_deinit(struct lexer *lexer)
{
    vector_release(&lexer->line_starts);
    vector_release(&lexer->tokens);
    vector_release(&lexer->open);
}

static char narrow(uint16_t unit)
{
    if (unit == 0x2028 || unit == 0x2029)
        return '\n';
    if (!unit || unit == 0xa0 || unit == 0xfeff || unit == 0x3000 ||
        (unit >= 0x2000 && unit <= 0x200a))
        return ' ';
    return (char)(unit < 0x80 ? unit : unit | 0x80);
}

bool is_word_part(char character)
{
    return isalnum((unsigned char)character) || character & 0x80 || character == '_' ||
           character == '$' || character == '#' || character == '\\';
}

bool token_is(const struct source *source, size_t number, const char *words)
{
    struct slice text = token_text(source, number);
    size_t length = slice_length(text);
    for (const char *word = words; length && (word = strchr(word + 1, *text.start));) {
        if (word[-1] == ' ' && !strncmp(word, text.start, length) && word[length] == ' ')
            return true;
    }
    return false;
}

bool token_ends_value(const struct source *source, size_t number)
{
    if (number >= source->tokens.length)
        return false;
    const struct token *token = &source->tokens.items[number];
    if (token->kind == TOKEN_LITERAL)
        return source->text.start[token->end - 1] != '{';
    if (token->kind == TOKEN_WORD)
        return token_is(source, number - 1, " . ?. ") ||
               !token_is(source, number,
                         " return typeof case in of instanceof new delete void throw else do yield "
                         "await const let var function async ");
    if (token_is(source, number, " ) "))
        return !token_is(source, (size_t)token->mate - 1, " if while for with ");
    return token_is(source, number, " ] ++ -- ");
}

/* These take the text at a token's start, which ends with a NUL, and give the token's end. */

static const char *skip_blanks_and_comments(const char *next)
{
    for (;;) {
        next += strspn(next, " \t\r\n\v\f");
        if (!strncmp(next, "//", 2) || !strncmp(next, "#!", 2)) {
            next += strcspn(next, "\r\n");
        } else if (!strncmp(next, "/*", 2)) {
            const char *end = strstr(next + 2, "*/");
            next = end ? end + 2 : next + strlen(next);
        } else {
            return next;
        }
    }
}

/*
 * A string or a regular expression. It stops at the end of the line, so a wrong guess stays there.
 */
static const char *skip_quoted(const char *next)
{
    char quote = *next++;
    for (bool in_class = false; *next && *next != '\n'; next++) {
        if (*next == '\\' && next[1])
            next += next[1] == '\r' && next[2] ? 2 : 1;
        else if (*next == quote && !in_class)
            return next + 1;
        else if (quote == '/' && (*next == '[' || *next == ']'))
            in_class = *next == '[';
    }
    return next;
}

/* Up to the template's end, or its next "${". */
static const char *skip_template(const char *next)
{
    for (next++; *next; next++) {
        if (*next == '\\' && next[1])
            next++;
        else if (*next == '`' || (*next == '$' && next[1] == '{'))
            return next + (*next == '`' ? 1 : 2);
    }
    return next;
}

static const char *skip_word(const char *next, bool is_number)
{
    while (is_word_part(*next) || (is_number && *next == '.'))
        next++;
    return next;
}

static const char *skip_mark(const char *next)
{
    if (!strncmp(next, "...", 3))
        return next + 3;
    if (!strncmp(next, "=>", 2) || (!strncmp(next, "?.", 2) && !is_digit(next[2])))
        return next + 2;
    const char *end = next + 1;
    if (strchr("+-*&|?<>", *next) && *end == *next)
        end += *next == '>' && end[1] == '>' ? 2 : 1;
    if (strchr("+-*/%&|^?<>=!", *next))
        end += MIN_OF(strspn(end, "="), 2);
    return end;
}

static const char *skip_token(const struct lexer *lexer, const char *next, enum token_kind *kind)
{
    const struct source *source = lexer->source;
    bool resumes_template =
        *next == '}' && lexer->open.length &&
        lexer->tokens.items[lexer->open.items[lexer->open.length - 1]].kind == TOKEN_LITERAL;
    *kind = TOKEN_LITERAL;
    if (*next == '`' || resumes_template)
        return skip_template(next);
    if (*next == '"' || *next == '\'')
        return skip_quoted(next);
    if (*next == '/' && !token_ends_value(source, source->tokens.length - 1))
        return skip_word(skip_quoted(next), false);
    if (is_digit(*next) || (*next == '.' && is_digit(next[1])))
        return skip_word(next, true);
    *kind = is_word_part(*next) ? TOKEN_WORD : TOKEN_MARK;
    return *kind == TOKEN_WORD ? skip_word(next, false) : skip_mark(next);
}

static struct error *read_tokens(struct lexer *lexer)
{
    struct source *source = lexer->source;
    const char *text = source->text.start;
    for (const char *next = text, *end; *(next = skip_blanks_and_comments(next)); next = end) {
        uint32_t number = (uint32_t)lexer->tokens.length;
        struct token token = {.start = (uint32_t)(next - text), .mate = number};
        end = skip_token(lexer, next, &token.kind);
        token.end = (uint32_t)(end - text);
        if (strchr(")]}", *next) && lexer->open.length) {
            token.mate = lexer->open.items[--lexer->open.length];
            lexer->tokens.items[token.mate].mate = number;
        }
        if (strchr("([{", *next) || ((*next == '`' || *next == '}') && end[-1] == '{'))
            TRY_ALLOCATE(VECTOR_PUSH(&lexer->open, number));
        TRY_ALLOCATE(VECTOR_PUSH(&lexer->tokens, token));
        source->tokens.items = lexer->tokens.items;
        source->tokens.length = lexer->tokens.length;
    }
    return NULL;
}

struct error *source_read(struct arena *arena, struct slice logged, struct source *source)
{
    CLEANUP(lexer_deinit) struct lexer lexer = {.source = source};
    char *text = arena_allocate(arena, slice_length(logged) + 1, 1);
    uint32_t length = 0;
    TRY_ALLOCATE(text && VECTOR_PUSH(&lexer.line_starts, 0));
    while (!slice_is_empty(logged) && length < INT32_MAX) {
        char character = text[length++] = narrow(take_unit(&logged));
        if (character == '\n' || (character == '\r' && !slice_starts_with(logged, "\\n")))
            TRY_ALLOCATE(VECTOR_PUSH(&lexer.line_starts, length));
    }
    *source = (struct source){.text = {text, text + length}};
    TRY(read_tokens(&lexer));
    TRY_ALLOCATE(ARENA_COPY_LIST(arena, &source->tokens, lexer.tokens) &&
                 ARENA_COPY_LIST(arena, &source->line_starts, lexer.line_starts));
    return NULL;
}

uint32_t token_at(const struct source *source, uint32_t offset)
{
    size_t low = 0, high = source->tokens.length;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (source->tokens.items[middle].end <= offset)
            low = middle + 1;
        else
            high = middle;
    }
    return (uint32_t)low;
}

struct position position_of(const struct source *source, uint32_t offset)
{
    size_t low = 0, high = source->line_starts.length;
    while (high - low > 1) {
        size_t middle = low + (high - low) / 2;
        *(source->line_starts.items[middle] <= offset ? &low : &high) = middle;
    }
    return (struct position){(int32_t)low + 1,
                             (int32_t)(offset - source->line_starts.items[low]) + 1};
}

uint32_t offset_of(const struct source *source, struct position position)
{
    if (position.line < 1 || position.column < 1 ||
        (size_t)position.line > source->line_starts.length)
        return UINT32_MAX;
    return source->line_starts.items[position.line - 1] + (uint32_t)position.column - 1;
}
