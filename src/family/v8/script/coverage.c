#include "family/v8/script/coverage.h"

#include "base/document.h"
#include "family/v8/script/outline.h"

struct range {
    uint64_t start, end, count;
};

struct coverage_reader {
    struct document *document;
    struct v8_log *log;
    struct script *script;
    uint64_t *counts; /* for each token of the script */
};

static void reader_deinit(struct coverage_reader *reader)
{
    document_destroy(&reader->document);
    memory_free(reader->counts);
}

static struct error *open_mapping(struct coverage_reader *reader, const char *const *keys,
                                  struct mapping *mapping)
{
    TRY(document_mapping(reader->document, keys, mapping));
    mapping->skips_unknown = true;
    return NULL;
}

/* V8 counts in 32 bits without a sign, and writes them with one. */
static struct error *read_count(struct coverage_reader *reader, uint64_t *count)
{
    int64_t number;
    TRY(document_int64(reader->document, &number));
    *count = number < 0 ? (uint32_t)number : (uint64_t)number;
    return NULL;
}

static void add_increments(struct coverage_reader *reader, uint64_t count)
{
    reader->log->increments = saturating_add(reader->log->increments, count);
}

static struct error *read_range(struct coverage_reader *reader, struct range *range)
{
    static const char *const keys[] = {"startOffset", "endOffset", "count", NULL};
    enum { START, END, COUNT };
    struct mapping mapping;
    TRY(open_mapping(reader, keys, &mapping));
    for (int key; document_next_key(reader->document, &mapping, &key);)
        TRY(key == COUNT
                ? read_count(reader, &range->count)
                : document_count(reader->document, key == START ? &range->start : &range->end));
    /* Without tokens, allow for counters that have no range, as add_unlisted_counters() does. */
    add_increments(reader, saturating_multiply(range->count, reader->script->uses ? 1 : 3));
    if (!reader->script->uses && range->end > range->start)
        reader->script->unparsed_work =
            saturating_add(reader->script->unparsed_work,
                           saturating_multiply(range->count, range->end - range->start));
    range->end = MIN_OF(range->end, slice_length(reader->script->source.text));
    range->start = MIN_OF(range->start, range->end);
    return document_require(reader->document, &mapping, 7);
}

/* The first range is the whole function. Each function and range comes after those that hold it. */
static struct error *read_ranges(struct coverage_reader *reader, struct function *function)
{
    const struct source *source = &reader->script->source;
    TRY(document_sequence(reader->document));
    for (bool is_first = true; document_next_item(reader->document); is_first = false) {
        struct range range = {0};
        TRY(read_range(reader, &range));
        if (is_first) {
            function->start = (uint32_t)range.start;
            function->end = (uint32_t)range.end;
            function->calls = range.count;
        }
        for (uint32_t token = token_at(source, (uint32_t)range.start),
                      end = token_at(source, (uint32_t)range.end);
             token < end; token++)
            reader->counts[token] = range.count;
    }
    return document_status(reader->document);
}

static struct error *read_function(struct coverage_reader *reader)
{
    static const char *const keys[] = {"functionName", "ranges", NULL};
    struct arena *arena = &reader->log->arena;
    struct function function = {reader->script, .next = reader->script->covered};
    struct mapping mapping;
    TRY(open_mapping(reader, keys, &mapping));
    for (int key; document_next_key(reader->document, &mapping, &key);)
        TRY(key ? read_ranges(reader, &function)
                : document_string(reader->document, arena, &function.given_name));
    TRY(document_require(reader->document, &mapping, 3));
    TRY_ALLOCATE(reader->script->covered = arena_copy(arena, &function, 1, sizeof function));
    return NULL;
}

/* Coverage has no range for a counter that equals the one around it, as after most "if"s. */
static void add_unlisted_counters(struct coverage_reader *reader)
{
    const struct source *source = &reader->script->source;
    for (size_t i = 0; i < source->tokens.length; i++) {
        if (reader->counts[i] &&
            token_is(source, i, " if else switch case try finally await yield ? ?. && || ?? "))
            add_increments(reader, reader->counts[i]);
    }
}

/* For a script without a tree. Its counts explain the time of counting, and bound its work. */
static struct error *pass_over_functions(struct coverage_reader *reader)
{
    struct script blank = {0};
    struct coverage_reader passing = {reader->document, reader->log, .script = &blank};
    TRY(document_sequence(reader->document));
    while (document_next_item(reader->document))
        TRY(read_function(&passing));
    if (reader->script && reader->script->tree)
        reader->script->unparsed_work =
            saturating_add(reader->script->unparsed_work, blank.unparsed_work);
    return document_status(reader->document);
}

static struct error *read_functions(struct coverage_reader *reader)
{
    struct script *script = reader->script;
    struct arena *arena = &reader->log->arena;
    /* Most of node's own code is compiled before coverage starts, so it is not even parsed. */
    if (!script_is_parsed(script))
        return pass_over_functions(reader);
    TRY(read_source(arena, script));
    size_t length = script->source.tokens.length;
    memory_free(reader->counts);
    TRY_ALLOCATE(reader->counts = memory_allocate(length, sizeof *reader->counts));
    TRY(document_sequence(reader->document));
    while (document_next_item(reader->document))
        TRY(read_function(reader));
    for (size_t i = 0; i < length; i++)
        script->uses[i].covered = saturating_add(script->uses[i].covered, reader->counts[i]);
    add_unlisted_counters(reader);
    return document_status(reader->document);
}

static struct error *read_script_id(struct coverage_reader *reader)
{
    struct slice id;
    TRY(document_text(reader->document, &id));
    const struct name_entry *entry =
        name_table_find(&reader->log->scripts_by_id, id.start, slice_length(id));
    reader->script = entry ? entry->pointer : NULL;
    return NULL;
}

static struct error *read_scripts(struct coverage_reader *reader)
{
    static const char *const keys[] = {"scriptId", "functions", NULL};
    TRY(document_sequence(reader->document));
    while (document_next_item(reader->document)) {
        struct mapping mapping;
        reader->script = NULL;
        TRY(open_mapping(reader, keys, &mapping));
        for (int key; document_next_key(reader->document, &mapping, &key);)
            TRY(key ? read_functions(reader) : read_script_id(reader));
    }
    return document_status(reader->document);
}

struct error *coverage_add(const struct input *input, struct v8_log *log)
{
    static const char *const keys[] = {"result", NULL};
    CLEANUP(reader_deinit) struct coverage_reader reader = {.log = log};
    struct mapping mapping;
    int key;
    TRY(document_create(input, input->text.start, DOCUMENT_JSON, &reader.document));
    TRY(open_mapping(&reader, keys, &mapping));
    /* What follows is node's copy of every source map. */
    return document_next_key(reader.document, &mapping, &key)
               ? read_scripts(&reader)
               : document_require(reader.document, &mapping, 1);
}
