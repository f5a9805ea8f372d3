#include "family/v8/script/source.h"

#include "base/memory.h"
#include "family/v8/log/escapes.h"

static char narrow(uint16_t unit)
{
    if (unit == 0x2028 || unit == 0x2029)
        return '\n';
    if (!unit || unit == 0xa0 || unit == 0xfeff || unit == 0x3000 ||
        (unit >= 0x2000 && unit <= 0x200a))
        return ' ';
    return (char)(unit < 0x80 ? unit : unit | 0x80);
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

static struct error *read_text(struct arena *arena, struct slice logged, struct source *source)
{
    CLEANUP(vector_release) VECTOR(uint32_t) line_starts = {0};
    char *text = arena_allocate(arena, slice_length(logged) + 1, 1);
    uint32_t length = 0;
    TRY_ALLOCATE(text && VECTOR_PUSH(&line_starts, 0));
    while (!slice_is_empty(logged) && length < INT32_MAX) {
        char character = text[length++] = narrow(take_unit(&logged));
        if (character == '\n' || (character == '\r' && !slice_starts_with(logged, "\\n")))
            TRY_ALLOCATE(VECTOR_PUSH(&line_starts, length));
    }
    *source = (struct source){.text = {text, text + length}};
    TRY_ALLOCATE(ARENA_COPY_LIST(arena, &source->line_starts, line_starts));
    return NULL;
}

/* Takes a number, and gives it plus `base` if that is less than `limit`. */
static bool take_field(struct slice *tree, uint32_t base, size_t limit, uint32_t *value)
{
    int32_t number;
    skip_spaces(tree);
    if (!take_int32(tree, &number))
        return false;
    *value = base + (uint32_t)number;
    return *value < limit;
}

static bool take_tokens(struct slice *tree, struct source *source)
{
    size_t limit = slice_length(source->text) + 1;
    uint32_t last = 0, number = 0;
    FOR_EACH (token, source->tokens) {
        if (!take_field(tree, last, limit, &token->start) ||
            !take_field(tree, token->start, limit, &token->end) ||
            !take_field(tree, 0, INT32_MAX, &token->flags) ||
            !take_field(tree, 0, INT32_MAX, &token->operations) ||
            !take_field(tree, number++, source->tokens.length, &token->link) ||
            token->start < last || token->end <= token->start)
            return false;
        last = token->end;
    }
    return true;
}

static bool take_regions(struct slice *tree, struct source *source)
{
    size_t tokens = source->tokens.length;
    FOR_EACH (region, source->regions) {
        uint32_t kind;
        if (!take_field(tree, 0, REGION_KINDS, &kind) ||
            !take_field(tree, 0, tokens + 1, &region->first) ||
            !take_field(tree, 0, tokens + 1, &region->end) ||
            !take_field(tree, 0, tokens, &region->anchor) ||
            !take_field(tree, 0, tokens, &region->body))
            return false;
        region->kind = kind;
    }
    return true;
}

struct error *source_read(struct arena *arena, struct slice logged, struct slice tree,
                          struct source *source)
{
    uint32_t tokens = 0, regions = 0;
    TRY(read_text(arena, logged, source));
    bool has_lengths = take_field(&tree, 0, slice_length(tree), &tokens) &&
                       take_field(&tree, 0, slice_length(tree), &regions);
    source->tokens.length = has_lengths ? tokens : 0;
    source->regions.length = has_lengths ? regions : 0;
    TRY_ALLOCATE((source->tokens.items =
                      arena_reserve(arena, source->tokens.length, sizeof(struct token))) &&
                 (source->regions.items =
                      arena_reserve(arena, source->regions.length, sizeof(struct region))));
    return has_lengths && take_tokens(&tree, source) && take_regions(&tree, source)
               ? NULL
               : error_new("the parser's tree does not fit its script");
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
