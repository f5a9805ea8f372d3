#include "family/v8/script/source_map.h"

#include "base/document.h"
#include "base/memory.h"
#include "family/v8/name.h"

#define COMMENT "//# sourceMappingURL="

struct map_reader {
    struct arena *arena;
    const char *folder, *path; /* `path` is what its sources are relative to */
    struct input input;
    struct document *document;
    struct buffer text;
    VECTOR(struct mapped_place) places;
};

static void reader_deinit(struct map_reader *reader)
{
    document_destroy(&reader->document);
    input_deinit(&reader->input);
    buffer_deinit(&reader->text);
    vector_release(&reader->places);
}

/* The value of the base64 digit at the front, or -1 if there is none, and nothing is consumed. */
static int take_digit(struct slice *text)
{
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    const char *digit = memchr(digits, slice_peek(*text), sizeof digits - 1);
    text->start += digit != NULL;
    return digit ? (int)(digit - digits) : -1;
}

/* False unless all of `text` is base64, with its padding. */
static bool put_base64_bytes(struct buffer *out, struct slice text)
{
    unsigned bits = 0, count = 0;
    for (int digit; skip_spaces(&text), (digit = take_digit(&text)) >= 0;) {
        bits = bits << 6 | (unsigned)digit;
        count += 6;
        if (count >= 8) {
            count -= 8;
            put_char(out, (char)(bits >> count));
            bits &= (1U << count) - 1;
        }
    }
    return !bits && count < 6 && slice_equals(text, count == 4 ? "==" : count ? "=" : "");
}

/*
 * Each base64 digit has five bits, lowest first, and one for "more". The lowest of all is the sign.
 */
static bool take_vlq(struct slice *text, int64_t *value)
{
    int64_t bits = 0;
    for (int shift = 0, digit; shift <= 30 && (digit = take_digit(text)) >= 0; shift += 5) {
        bits |= (int64_t)(digit & 31) << shift;
        if (digit < 32) {
            *value += bits & 1 ? -(bits >> 1) : bits >> 1;
            return *value >= 0 && *value < INT32_MAX;
        }
    }
    return false;
}

static struct error *read_mappings(struct map_reader *reader, struct slice mappings,
                                   name_list sources)
{
    enum { COLUMN, SOURCE, LINE, SOURCE_COLUMN, NAME, FIELDS };
    int64_t values[FIELDS] = {0}; /* each segment adds to those of the last */
    int32_t number = 0;
    for (struct slice line, segment; take_item(&mappings, ";", &line);) {
        values[COLUMN] = 0;
        number++;
        while (take_item(&line, ",", &segment)) {
            size_t count = 0;
            while (!slice_is_empty(segment)) {
                if (count == FIELDS || !take_vlq(&segment, &values[count++]) ||
                    (count > SOURCE && (size_t)values[SOURCE] >= sources.length))
                    return error_new("%s: the mappings of line %d are damaged", reader->input.name,
                                     number);
            }
            struct mapped_place place = {{number, (int32_t)values[COLUMN] + 1},
                                         count > LINE ? sources.items[values[SOURCE]] : NULL,
                                         (uint32_t)values[LINE] + 1};
            TRY_ALLOCATE(!count || VECTOR_PUSH(&reader->places, place));
        }
    }
    return NULL;
}

static struct error *resolve_sources(struct map_reader *reader, const char *root, name_list sources)
{
    FOR_EACH (source, sources) {
        const char *url = *root ? arena_format(reader->arena, "%s/%s", root, *source) : *source;
        TRY_ALLOCATE(url);
        put_script_path(&reader->text, reader->folder, reader->path, url);
        TRY(buffer_take(&reader->text, reader->arena, source));
    }
    return NULL;
}

static struct error *read_map(struct map_reader *reader)
{
    enum { SOURCES, MAPPINGS, ROOT };
    static const char *const keys[] = {"sources", "mappings", "sourceRoot", NULL};
    CLEANUP(buffer_deinit) struct buffer mappings = {0};
    name_list sources = {0};
    const char *root = "";
    struct mapping mapping;
    TRY(document_create(&reader->input, reader->input.text.start, DOCUMENT_JSON,
                        &reader->document));
    TRY(document_mapping(reader->document, keys, &mapping));
    mapping.skips_unknown = true;
    for (int key; document_next_key(reader->document, &mapping, &key);) {
        if (key == SOURCES)
            TRY(document_strings(reader->document, reader->arena, &sources));
        else
            TRY(key == ROOT ? document_string(reader->document, reader->arena, &root)
                            : document_long_text(reader->document, &mappings));
    }
    TRY(document_require(reader->document, &mapping, 1 << SOURCES | 1 << MAPPINGS));
    TRY(resolve_sources(reader, strcmp(root, "null") ? root : "", sources));
    return read_mappings(reader, buffer_slice(&mappings), sources);
}

static struct error *open_map(struct map_reader *reader, struct slice url)
{
    struct slice type;
    bool is_inline = take_prefix(&url, "data:") && take_until(&url, ";base64,", &type);
    if (!is_inline) {
        const char *text = arena_text(reader->arena, url.start, slice_length(url));
        TRY_ALLOCATE(text);
        put_script_path(&reader->text, reader->folder, reader->path, text);
        TRY(buffer_take(&reader->text, reader->arena, &reader->path));
        return input_open(&reader->input, reader->path);
    }
    CLEANUP(buffer_deinit) struct buffer bytes = {0};
    if (!put_base64_bytes(&bytes, url))
        return error_new("%s: its inline source map is not base64", reader->path);
    const char *decoded = buffer_string(&bytes);
    TRY(buffer_status(&bytes));
    return input_from_bytes(&reader->input, reader->path, decoded, bytes.length);
}

static int compare_places(const void *a_pointer, const void *b_pointer)
{
    const struct position *a = a_pointer, *b = b_pointer;
    return a->line != b->line ? COMPARE(a->line, b->line) : COMPARE(a->column, b->column);
}

struct error *source_map_read(struct arena *arena, const char *folder, const char *path,
                              struct slice script, struct source_map *map)
{
    CLEANUP(reader_deinit) struct map_reader reader = {arena, folder, .path = path};
    struct slice url = {0};
    while ((script.start = slice_find_line(script, COMMENT))) {
        take_prefix(&script, COMMENT);
        take_line(&script, &url);
    }
    if (slice_is_empty(url))
        return NULL;
    TRY(open_map(&reader, url));
    TRY(read_map(&reader));
    SORT(reader.places, compare_places);
    TRY_ALLOCATE(ARENA_COPY_LIST(arena, &map->places, reader.places));
    return NULL;
}

const struct mapped_place *source_map_find(const struct source_map *map, struct position position)
{
    const struct mapped_place *places = map->places.items;
    size_t low = 0, high = map->places.length;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (compare_places(&places[middle].generated, &position) <= 0)
            low = middle + 1;
        else
            high = middle;
    }
    low -= low && places[low - 1].generated.line == position.line;
    return low < map->places.length && places[low].generated.line == position.line &&
                   places[low].path
               ? &places[low]
               : NULL;
}
