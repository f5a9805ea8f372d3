#include "family/jvm/classes/creations.h"

#include "base/escape.h"
#include "family/jvm/classes/class_source.h"
#include "family/jvm/classes/instructions.h"
#include "family/jvm/name.h"

enum { LONGEST_NAME = 1024 };

/* The places of one type form a ring, which the table enters at the last. */
struct noted {
    struct creation creation;
    struct noted *next;
};

struct scan {
    struct creation_index *index;
    struct class_source source;
    VECTOR(uint32_t) handles; /* for each bootstrap method, the method that it makes a lambda of */
    struct creation here;
    struct class_member method;
    struct buffer type, text;
};

static void scan_deinit(struct scan *scan)
{
    class_source_deinit(&scan->source);
    vector_release(&scan->handles);
    buffer_deinit(&scan->type);
    buffer_deinit(&scan->text);
}

void creation_index_deinit(struct creation_index *index)
{
    name_table_deinit(&index->by_type);
}

/* LambdaMetafactory takes the lambda's body as its second argument. */
static struct error *read_handles(struct scan *scan)
{
    struct cursor methods = scan->source.bootstrap_methods;
    for (uint32_t left = read_u16(&methods); left && !methods.failed; left--) {
        read_u16(&methods);
        struct cursor arguments = cursor_section(&methods, 2 * (uint64_t)read_u16(&methods));
        read_u16(&arguments);
        struct cursor handle = cursor_over(
            constant_at(&scan->source.reader, read_u16(&arguments), CONSTANT_METHOD_HANDLE));
        cursor_bytes(&handle, 1); /* its kind */
        TRY_ALLOCATE(VECTOR_PUSH(&scan->handles, read_u16(&handle)));
    }
    return NULL;
}

static void put_class(struct scan *scan, struct buffer *out, struct slice name)
{
    scan->text.length = 0;
    put_utf8(&scan->text,
             (struct slice){name.start, name.start + MIN_OF(slice_length(name), LONGEST_NAME)});
    put_jvm_class(out, buffer_slice(&scan->text));
    out->failed |= scan->text.failed;
}

static struct error *name_method(struct scan *scan)
{
    CLEANUP(buffer_deinit) struct buffer name = {0};
    put_class(scan, &name, scan->source.reader.name);
    put_char(&name, '.');
    put_utf8(&name, scan->method.name);
    scan->text.length = 0;
    put_utf8(&scan->text, scan->method.descriptor);
    put_jvm_signature(&name, buffer_slice(&scan->text));
    return buffer_take(&name, scan->index->arena, &scan->here.method);
}

/* Notes that scan->type is made here, unless the same line has said so already. */
static struct error *note(struct scan *scan)
{
    struct arena *arena = scan->index->arena;
    struct slice type = buffer_slice(&scan->type);
    TRY(buffer_status(&scan->type));
    TRY(scan->here.method ? NULL : name_method(scan));
    struct name_entry *entry =
        name_table_add(&scan->index->by_type, arena, type.start, slice_length(type));
    scan->type.length = 0;
    TRY_ALLOCATE(entry);
    struct noted *last = entry->pointer, *noted;
    if (last && last->creation.line == scan->here.line &&
        last->creation.file.path == scan->here.file.path)
        return NULL;
    TRY_ALLOCATE(entry->pointer = noted = arena_allocate(arena, 1, sizeof *noted));
    *noted = (struct noted){scan->here, last ? last->next : noted};
    if (last)
        last->next = noted;
    return NULL;
}

/* The lambda's class is spelled as name.h has it. */
static struct error *note_lambda(struct scan *scan, uint32_t bootstrap)
{
    const struct class_reader *reader = &scan->source.reader;
    struct member_reference body =
        member_at(reader, bootstrap < scan->handles.length ? scan->handles.items[bootstrap] : 0);
    struct slice owner = class_name_at(reader, body.owner), package = owner, simple = owner;
    if (slice_is_empty(body.name) || slice_length(body.name) > LONGEST_NAME)
        return NULL;
    put_class(scan, &scan->type, reader->name);
    put_string(&scan->type, "$$Lambda@");
    if (!slice_same(owner, reader->name)) {
        take_after_last(&package, '/', &simple);
        put_class(scan, &scan->type, simple);
        put_string(&scan->type, "::");
    }
    put_utf8(&scan->type, body.name);
    TRY(note(scan));
    if (!slice_equals(body.name, "<init>"))
        return NULL;
    put_class(scan, &scan->type, owner);
    return note(scan);
}

/* A singleton or an enum constant is made once, so the edit is where another class takes it. */
static struct error *note_constant(struct scan *scan, struct member_reference field)
{
    struct slice owner = class_name_at(&scan->source.reader, field.owner), type = field.descriptor;
    if (!take_prefix(&type, "L") || !take_suffix(&type, ";") || !slice_same(type, owner) ||
        slice_same(owner, scan->source.reader.name))
        return NULL;
    put_class(scan, &scan->type, owner);
    return note(scan);
}

static struct error *scan_method(struct scan *scan)
{
    const struct class_reader *reader = &scan->source.reader;
    struct slice bytes;
    scan->here.method = NULL;
    if (slice_length(scan->method.name) + slice_length(scan->method.descriptor) > LONGEST_NAME)
        return NULL;
    TRY(class_source_read_method(&scan->source, &scan->method, &bytes));
    struct cursor code = cursor_over(bytes);
    for (struct instruction instruction; next_instruction(&code, &instruction);) {
        scan->here.is_constant = instruction.opcode == OPCODE_GETSTATIC;
        if (instruction.opcode != OPCODE_NEW && instruction.opcode != OPCODE_INVOKEDYNAMIC &&
            !scan->here.is_constant)
            continue;
        uint32_t constant = read_u16(&instruction.operands);
        scan->here.line = line_at(
            (line_table){scan->source.starts.items, scan->source.starts.length}, instruction.bci);
        if (instruction.opcode == OPCODE_NEW)
            put_class(scan, &scan->type, class_name_at(reader, constant));
        TRY(instruction.opcode == OPCODE_NEW ? note(scan)
            : scan->here.is_constant         ? note_constant(scan, member_at(reader, constant))
                                     : note_lambda(scan, member_at(reader, constant).owner));
    }
    return NULL;
}

struct error *creation_index_add(struct creation_index *index, struct slice class_file)
{
    CLEANUP(scan_deinit) struct scan scan = {.index = index};
    TRY(class_source_init(&scan.source, class_file));
    TRY(class_source_name(&scan.source, index->arena, &scan.here.file));
    TRY(read_handles(&scan));
    while (class_reader_next_method(&scan.source.reader, &scan.method))
        TRY(scan_method(&scan));
    return NULL;
}

static bool is_listed(const creation_list *creations, const struct creation *creation)
{
    enum { MOST_COMPARED = 64 };
    for (size_t i = 0; i < MIN_OF(creations->length, MOST_COMPARED); i++) {
        const struct creation *other = &creations->items[i];
        if (other->line == creation->line &&
            !compare_optional_names(other->file.path, creation->file.path) &&
            (creation->line || !strcmp(other->method, creation->method)))
            return true;
    }
    return false;
}

/* Each constructor repeats a field's initialiser, and a jar may repeat a folder. */
struct error *creation_index_find(const struct creation_index *index, struct slice type,
                                  creation_list *creations)
{
    const struct name_entry *entry =
        name_table_find(&index->by_type, type.start, slice_length(type));
    const struct noted *last = entry ? entry->pointer : NULL;
    for (const struct noted *noted = last ? last->next : NULL; noted;
         noted = noted == last ? NULL : noted->next)
        TRY_ALLOCATE(is_listed(creations, &noted->creation) ||
                     VECTOR_PUSH(creations, noted->creation));
    return NULL;
}
