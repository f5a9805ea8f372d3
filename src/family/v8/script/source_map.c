#include "family/v8/script/source_map.h"

#include "base/document.h"
#include "base/escape.h"
#include "base/memory.h"
#include "family/v8/log/escapes.h"
#include "family/v8/name.h"

#include <unistd.h>

enum map_key { MAPPINGS, SOURCES, ROOT, NAMES, IGNORED, IGNORED_BY_CHROME, SECTIONS };
static const char *const map_keys[] = {"mappings", "sources",    "sourceRoot",
                                       "names",    "ignoreList", "x_google_ignoreList",
                                       "sections", NULL};

/* The numbers in a segment of the mappings. */
enum { COLUMN, SOURCE, LINE, SOURCE_COLUMN, NAME, FIELDS };

/* One map, or one section of an index map. Its keys come in any order. */
struct map_parts {
    struct buffer mappings;
    name_list sources, names;
    const char *root;
    VECTOR(uint64_t) ignored;    /* numbers of sources */
    struct original_file *files; /* for each source */
};

struct map_reader {
    struct arena *arena;
    const char *folder, *path; /* `path` is what its sources are relative to */
    struct input input;
    struct document *document;
    struct buffer text;
    VECTOR(struct mapped_place) places;
};

static void parts_deinit(struct map_parts *parts)
{
    buffer_deinit(&parts->mappings);
    vector_release(&parts->ignored);
}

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

static struct error *add_segment(struct map_reader *reader, const struct map_parts *parts,
                                 struct slice segment, int32_t line, int64_t *values)
{
    size_t count = 0;
    while (!slice_is_empty(segment)) {
        if (count == FIELDS || !take_vlq(&segment, &values[count++]) ||
            (count > SOURCE && (size_t)values[SOURCE] >= parts->sources.length))
            return error_new("%s: the mappings of line %d are damaged", reader->input.name, line);
    }
    struct mapped_place place = {{line, (int32_t)values[COLUMN] + 1},
                                 .line = (uint32_t)values[LINE] + 1};
    if (count > LINE && parts->files[values[SOURCE]].path)
        place.file = &parts->files[values[SOURCE]];
    if (count > NAME && (size_t)values[NAME] < parts->names.length)
        place.name = parts->names.items[values[NAME]];
    TRY_ALLOCATE(!count || VECTOR_PUSH(&reader->places, place));
    return NULL;
}

static struct error *add_mappings(struct map_reader *reader, struct map_parts *parts)
{
    int64_t values[FIELDS] = {0}; /* each segment adds to those of the last */
    int32_t number = 0;
    for (struct slice rest = buffer_slice(&parts->mappings), line, segment;
         take_item(&rest, ";", &line);) {
        values[COLUMN] = 0;
        number++;
        while (take_item(&line, ",", &segment))
            TRY(add_segment(reader, parts, segment, number, values));
    }
    return NULL;
}

/*
 * An address is a URL, such as "a%20b.js?v=1". Many tools write a plain path instead, which may
 * have a "%" or a "#", so a file of that very name comes first.
 */
static struct error *resolve(struct map_reader *reader, const char *address, const char **path)
{
    CLEANUP(buffer_deinit) struct buffer decoded = {0};
    put_script_path(&reader->text, reader->folder, reader->path, address);
    if (strpbrk(address, "%?#") && !slice_starts_with(slice_of(address), "file://") &&
        access(buffer_string(&reader->text), F_OK) != 0) {
        put_path_of_url(&decoded, slice_of(address));
        reader->text.length = 0;
        put_script_path(&reader->text, reader->folder, reader->path, buffer_string(&decoded));
        TRY(buffer_status(&decoded));
    }
    return buffer_take(&reader->text, reader->arena, path);
}

static struct error *resolve_sources(struct map_reader *reader, struct map_parts *parts)
{
    TRY_ALLOCATE(parts->files =
                     arena_allocate(reader->arena, parts->sources.length, sizeof *parts->files));
    for (size_t i = 0; i < parts->sources.length; i++) {
        const char *address = parts->sources.items[i];
        if (!address)
            continue;
        if (parts->root)
            TRY_ALLOCATE(address = arena_format(reader->arena, "%s/%s", parts->root, address));
        TRY(resolve(reader, address, &parts->files[i].path));
    }
    FOR_EACH (number, parts->ignored) {
        if (*number < parts->sources.length)
            parts->files[*number].is_ignored = true;
    }
    return NULL;
}

/* NULL for null or "". Rollup's plugins put a NUL into the names of the modules that they make. */
static struct error *read_name(struct map_reader *reader, const char **name)
{
    CLEANUP(buffer_deinit) struct buffer bytes = {0};
    TRY(document_long_text(reader->document, &bytes));
    *name = NULL;
    put_utf8(&reader->text, buffer_slice(&bytes));
    return bytes.length ? buffer_take(&reader->text, reader->arena, name) : NULL;
}

static struct error *read_names(struct map_reader *reader, name_list *names)
{
    CLEANUP(vector_release) VECTOR(const char *) all = {0};
    TRY(document_sequence(reader->document));
    for (const char *name; document_next_item(reader->document);) {
        TRY(read_name(reader, &name));
        TRY_ALLOCATE(VECTOR_PUSH(&all, name));
    }
    TRY_ALLOCATE(ARENA_COPY_LIST(reader->arena, names, all));
    return document_status(reader->document);
}

static struct error *read_ignored(struct document *document, struct map_parts *parts)
{
    TRY(document_sequence(document));
    for (uint64_t number; document_next_item(document);) {
        TRY(document_count(document, &number));
        TRY_ALLOCATE(VECTOR_PUSH(&parts->ignored, number));
    }
    return document_status(document);
}

static struct error *read_part(struct map_reader *reader, int key, struct map_parts *parts)
{
    switch (key) {
    case MAPPINGS:
        return document_long_text(reader->document, &parts->mappings);
    case SOURCES:
        return read_names(reader, &parts->sources);
    case ROOT:
        return read_name(reader, &parts->root);
    case NAMES:
        return read_names(reader, &parts->names);
    case IGNORED:
    case IGNORED_BY_CHROME:
        return read_ignored(reader->document, parts);
    default:
        return document_error(reader->document, document_place(reader->document),
                              "a section cannot have sections");
    }
}

static struct error *add_parts(struct map_reader *reader, const struct mapping *mapping,
                               struct map_parts *parts)
{
    TRY(document_require(reader->document, mapping, 1 << SOURCES | 1 << MAPPINGS));
    TRY(resolve_sources(reader, parts));
    return add_mappings(reader, parts);
}

static struct error *open_object(struct document *document, const char *const *keys,
                                 struct mapping *mapping)
{
    TRY(document_mapping(document, keys, mapping));
    mapping->skips_unknown = true;
    return NULL;
}

static struct error *read_section_map(struct map_reader *reader)
{
    CLEANUP(parts_deinit) struct map_parts parts = {0};
    struct mapping mapping;
    TRY(open_object(reader->document, map_keys, &mapping));
    for (int key; document_next_key(reader->document, &mapping, &key);)
        TRY(read_part(reader, key, &parts));
    return add_parts(reader, &mapping, &parts);
}

static struct error *read_offset(struct document *document, struct position *offset)
{
    static const char *const keys[] = {"line", "column", NULL};
    struct mapping mapping;
    TRY(open_object(document, keys, &mapping));
    for (int key; document_next_key(document, &mapping, &key);)
        TRY(document_int32(document, key ? &offset->column : &offset->line));
    return document_require(document, &mapping, 3);
}

static struct error *read_section(struct map_reader *reader)
{
    static const char *const keys[] = {"offset", "map", NULL};
    struct mapping mapping;
    struct position offset = {0};
    size_t first = reader->places.length;
    TRY(open_object(reader->document, keys, &mapping));
    for (int key; document_next_key(reader->document, &mapping, &key);)
        TRY(key ? read_section_map(reader) : read_offset(reader->document, &offset));
    TRY(document_require(reader->document, &mapping, 3));
    for (size_t i = first; i < reader->places.length; i++) {
        struct position *at = &reader->places.items[i].generated;
        if (__builtin_add_overflow(at->column, at->line == 1 ? offset.column : 0, &at->column) ||
            __builtin_add_overflow(at->line, offset.line, &at->line))
            return document_error(reader->document, mapping.place, "the offset is too large");
    }
    return NULL;
}

static struct error *read_sections(struct map_reader *reader)
{
    TRY(document_sequence(reader->document));
    while (document_next_item(reader->document))
        TRY(read_section(reader));
    return document_status(reader->document);
}

static struct error *read_map(struct map_reader *reader)
{
    CLEANUP(parts_deinit) struct map_parts parts = {0};
    struct mapping mapping;
    reader->input.has_long_values = true;
    TRY(document_create(&reader->input, reader->input.text.start, DOCUMENT_JSON,
                        &reader->document));
    TRY(open_object(reader->document, map_keys, &mapping));
    for (int key; document_next_key(reader->document, &mapping, &key);)
        TRY(key == SECTIONS ? read_sections(reader) : read_part(reader, key, &parts));
    return mapping.seen & 1 << SECTIONS ? document_status(reader->document)
                                        : add_parts(reader, &mapping, &parts);
}

static struct error *open_map(struct map_reader *reader, struct slice url)
{
    struct slice data = url, type;
    if (!take_prefix(&data, "data:") || !take_until(&data, ",", &type)) {
        const char *address = arena_text(reader->arena, url.start, slice_length(url));
        TRY_ALLOCATE(address);
        TRY(resolve(reader, address, &reader->path));
        return input_open(&reader->input, reader->path);
    }
    CLEANUP(buffer_deinit) struct buffer bytes = {0};
    if (!take_suffix(&type, ";base64"))
        put_url_decoded(&bytes, data);
    else if (!put_base64_bytes(&bytes, data))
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
                              struct slice url, struct source_map *map)
{
    CLEANUP(reader_deinit) struct map_reader reader = {arena, folder, .path = path};
    TRY(open_map(&reader, url));
    TRY(read_map(&reader));
    SORT(reader.places, compare_places);
    TRY_ALLOCATE(ARENA_COPY_LIST(arena, &map->places, reader.places));
    return NULL;
}

/* Whether only blanks lie between `place` and the token before it, or the start of its line. */
static bool can_start_comment(const struct source *source, const char *place)
{
    uint32_t next = token_at(source, (uint32_t)(place - source->text.start));
    if (next < source->tokens.length && token_text(source, next).start <= place)
        return false;
    const char *gap = token_text(source, (size_t)next - 1).end;
    while (place > gap && (place[-1] == ' ' || place[-1] == '\t'))
        place--;
    return place == gap || place[-1] == '\n';
}

/* In the source's text. It is empty if there is none. */
static struct slice find_url(const struct source *source)
{
    struct slice rest = source->text, url = {rest.start, rest.start};
    for (struct slice before, line; take_until(&rest, " sourceMappingURL=", &before);) {
        bool is_block = take_suffix(&before, "/*#") || take_suffix(&before, "/*@");
        if (!(is_block || take_suffix(&before, "//#") || take_suffix(&before, "//@")) ||
            !can_start_comment(source, before.end) || !take_line(&rest, &line))
            continue;
        if (!is_block || !take_until(&line, "*/", &url))
            url = line;
        take_suffix(&url, " ");
    }
    return url;
}

/* The source's text has mangled what is not ASCII, so this takes the same part of the log's. */
void put_source_map_url(struct buffer *out, const struct source *source, struct slice logged)
{
    struct slice url = find_url(source), field = {logged.start, logged.start};
    for (const char *unit = source->text.start; unit < url.end; unit++) {
        take_unit(&logged);
        *(unit < url.start ? &field.start : &field.end) = logged.start;
    }
    if (!slice_is_empty(url))
        put_field_of_units(out, field);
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
                   places[low].file
               ? &places[low]
               : NULL;
}
