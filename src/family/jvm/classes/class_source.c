#include "family/jvm/classes/class_source.h"

#include "base/escape.h"

void class_source_deinit(struct class_source *source)
{
    class_reader_deinit(&source->reader);
    vector_release(&source->inlined);
    vector_release(&source->starts);
}

/* "LINE[#FILE][,REPEAT]:FIRST[,INCREMENT]" (JSR 45). Here all of its lines stand for one call. */
static bool parse_inlined(struct slice text, struct inlined_lines *lines)
{
    uint64_t line, file, repeat = 1, increment = 1;
    if (!take_unsigned(&text, &line) || (take_prefix(&text, "#") && !take_unsigned(&text, &file)) ||
        (take_prefix(&text, ",") && !take_unsigned(&text, &repeat)) || !take_prefix(&text, ":") ||
        !take_unsigned(&text, &lines->first) ||
        (take_prefix(&text, ",") && !take_unsigned(&text, &increment)))
        return false;
    lines->count = saturating_multiply(repeat, increment);
    lines->line = (uint32_t)line;
    return line <= UINT16_MAX;
}

/* Kotlin's stratum "KotlinDebug" maps the lines of inlined functions to their calls. */
static struct error *read_source_map(struct class_source *source, struct slice map)
{
    bool is_in_stratum = false, is_in_lines = false;
    for (struct slice line; take_line(&map, &line);) {
        struct inlined_lines lines;
        if (slice_starts_with(line, "*S"))
            is_in_stratum = slice_equals(line, "*S KotlinDebug");
        if (slice_starts_with(line, "*"))
            is_in_lines = is_in_stratum && slice_equals(line, "*L");
        else if (is_in_lines && parse_inlined(line, &lines))
            TRY_ALLOCATE(VECTOR_PUSH(&source->inlined, lines));
    }
    return NULL;
}

static int compare_inlined(const void *a, const void *b)
{
    return COMPARE(((const struct inlined_lines *)a)->first,
                   ((const struct inlined_lines *)b)->first);
}

struct error *class_source_init(struct class_source *source, struct slice bytes)
{
    struct class_reader *reader = &source->reader;
    struct class_member method;
    struct cursor body;
    struct slice name;
    TRY(class_reader_init(reader, bytes));
    struct cursor first_method = reader->cursor;
    uint32_t methods = reader->methods_left;
    while (class_reader_next_method(reader, &method))
        continue;
    source->file_name = slice_of("");
    source->bootstrap_methods = cursor_over(source->file_name);
    for (uint32_t left = read_u16(&reader->cursor);
         next_attribute(reader, &reader->cursor, &left, &name, &body);) {
        if (slice_equals(name, "SourceFile"))
            source->file_name = constant_at(reader, read_u16(&body), CONSTANT_UTF8);
        else if (slice_equals(name, "BootstrapMethods"))
            source->bootstrap_methods = body;
        else if (slice_equals(name, "SourceDebugExtension"))
            TRY(read_source_map(source, cursor_bytes(&body, cursor_left(&body))));
    }
    TRY(class_reader_status(reader));
    SORT(source->inlined, compare_inlined);
    reader->cursor = first_method;
    reader->methods_left = methods;
    return NULL;
}

static uint32_t own_line(const struct class_source *source, uint32_t line)
{
    size_t low = 0, high = source->inlined.length;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        const struct inlined_lines *lines = &source->inlined.items[middle];
        if (line < lines->first)
            high = middle;
        else if (line - lines->first >= lines->count)
            low = middle + 1;
        else
            return lines->line;
    }
    return line;
}

static int compare_starts(const void *a_pointer, const void *b_pointer)
{
    const struct line_start *a = a_pointer, *b = b_pointer;
    return a->index != b->index ? COMPARE(a->index, b->index) : COMPARE(b->line, a->line);
}

struct error *class_source_read_method(struct class_source *source,
                                       const struct class_member *method, struct slice *code)
{
    struct class_reader *reader = &source->reader;
    struct cursor attributes = method->attributes, table,
                  body = take_attribute(reader, &attributes, "Code");
    struct slice name;
    source->starts.length = 0;
    *code = slice_of("");
    if (body.failed)
        return NULL;
    cursor_bytes(&body, 4); /* the sizes of the frame */
    *code = cursor_bytes(&body, cursor_big_endian(&body, 4));
    cursor_bytes(&body, (uint64_t)read_u16(&body) * 8); /* the exception table */
    for (uint32_t left = read_u16(&body); next_attribute(reader, &body, &left, &name, &table);) {
        if (!slice_equals(name, "LineNumberTable"))
            continue;
        for (uint32_t entries = read_u16(&table); entries && !table.failed; entries--) {
            struct line_start start = {.index = (int32_t)read_u16(&table)};
            start.line = own_line(source, read_u16(&table));
            TRY_ALLOCATE(!start.line || VECTOR_PUSH(&source->starts, start));
        }
        body.failed |= table.failed;
    }
    SORT(source->starts, compare_starts);
    if (body.failed) {
        reader->cursor.next = body.next;
        cursor_fail(&reader->cursor);
    }
    return class_reader_status(reader);
}

struct error *class_source_name(const struct class_source *source, struct arena *arena,
                                struct source_name *name)
{
    CLEANUP(buffer_deinit) struct buffer path = {0};
    struct slice package = source->reader.name, file = source->file_name, simple, plain = file;
    /* A class file must not lead out of the source folders. */
    if (slice_is_empty(file) || slice_find(package, ".") || slice_starts_with(package, "/"))
        return NULL;
    if (take_after_last(&package, '/', &simple))
        put_utf8(&path, (struct slice){package.start, simple.start});
    take_after_last(&file, '/', &plain);
    put_utf8(&path, plain);
    name->may_be_higher = !take_suffix(&plain, ".java");
    return buffer_take(&path, arena, &name->path);
}
