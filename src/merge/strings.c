#include "merge/strings.h"

#include "packed/string_list.h"

/* One of the distinct lists. */
struct source {
    const struct packed_file *file;
    struct string_reader reader;
    bool ended, has_least;
    VECTOR(uint32_t) numbers; /* of its strings in the union */
};

typedef VECTOR(struct source) source_list;

static void sources_deinit(source_list *sources)
{
    FOR_EACH (source, *sources) {
        string_reader_deinit(&source->reader);
        vector_release(&source->numbers);
    }
    vector_release(sources);
}

/* Sets `owners[i]`, if that is given, to the source of part i. */
static struct error *find_sources(const struct packed_part *parts, size_t count,
                                  enum packed_tag tag, source_list *sources, size_t *owners)
{
    for (size_t i = 0; i < count; i++) {
        size_t owner = 0;
        while (owner < sources->length &&
               !sections_are_equal(sources->items[owner].file, &parts[i].file, tag))
            owner++;
        if (owner == sources->length)
            TRY_ALLOCATE(VECTOR_PUSH(sources, (struct source){.file = &parts[i].file}));
        if (owners)
            owners[i] = owner;
    }
    return NULL;
}

static struct error *advance(struct source *source)
{
    source->ended = !source->reader.left;
    return source->ended ? NULL : string_reader_next(&source->reader);
}

/* Marks the sources that are at the least string, and returns it; NULL at the end. */
static const struct buffer *find_least(source_list sources)
{
    const struct buffer *least = NULL;
    struct source *first_with_least = sources.items;
    FOR_EACH (source, sources) {
        const struct buffer *own = &source->reader.current;
        int order = source->ended ? 1 : least ? strcmp(own->data, least->data) : -1;
        source->has_least = order <= 0;
        if (order < 0) {
            least = own;
            for (; first_with_least < source; first_with_least++)
                first_with_least->has_least = false;
        }
    }
    return least;
}

static struct error *unite(source_list sources, enum packed_tag tag, struct buffer *out)
{
    CLEANUP(string_writer_deinit) struct string_writer writer = {0};
    FOR_EACH (source, sources) {
        TRY(string_reader_open(&source->reader, source->file, tag));
        TRY(advance(source));
    }
    for (const struct buffer *least; (least = find_least(sources));) {
        uint32_t number = (uint32_t)writer.count;
        string_writer_add(&writer, least->data, least->length);
        FOR_EACH (source, sources) {
            if (!source->has_least)
                continue;
            TRY_ALLOCATE(tag != PACKED_STRINGS || VECTOR_PUSH(&source->numbers, number));
            TRY(advance(source));
        }
    }
    string_writer_finish(&writer, out);
    return buffer_status(out);
}

struct error *unite_string_lists(const struct packed_part *parts, size_t count, enum packed_tag tag,
                                 struct buffer *out)
{
    CLEANUP(sources_deinit) source_list sources = {0};
    TRY(find_sources(parts, count, tag, &sources, NULL));
    if (sources.length != 1)
        return unite(sources, tag, out);
    TRY(string_list_check(&parts->file, tag));
    put_slice(out, parts->file.sections[tag].bytes);
    return buffer_status(out);
}

struct error *unite_string_tables(const struct packed_part *parts, size_t count,
                                  struct arena *arena, name_list *table, name_list *strings)
{
    CLEANUP(sources_deinit) source_list sources = {0};
    CLEANUP(buffer_deinit) struct buffer united = {0};
    size_t *owners = arena_allocate(arena, count, sizeof *owners);
    name_list *lists = arena_allocate(arena, count, sizeof *lists);
    TRY_ALLOCATE(owners && lists);
    TRY(find_sources(parts, count, PACKED_STRINGS, &sources, owners));
    struct packed_file holder = parts->file;
    if (sources.length > 1) {
        TRY(unite(sources, PACKED_STRINGS, &united));
        holder = (struct packed_file){"<merged>",
                                      .sections[PACKED_STRINGS].bytes = buffer_slice(&united)};
    }
    TRY(string_list_read(&holder, PACKED_STRINGS, arena, table));
    lists[0] = *table;
    for (size_t i = 0; sources.length > 1 && i < sources.length; i++) {
        const struct source *source = &sources.items[i];
        lists[i].length = source->numbers.length;
        TRY_ALLOCATE(lists[i].items = arena_reserve(arena, lists[i].length, sizeof(char *)));
        for (size_t j = 0; j < lists[i].length; j++)
            lists[i].items[j] = table->items[source->numbers.items[j]];
    }
    for (size_t i = 0; i < count; i++)
        strings[i] = lists[owners[i]];
    return NULL;
}
