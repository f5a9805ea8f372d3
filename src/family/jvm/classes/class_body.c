#include "family/jvm/classes/class_body.h"

#include "base/escape.h"
#include "family/jvm/classes/instructions.h"
#include "family/jvm/name.h"

#include <stdlib.h>

enum {
    MOST_NESTING = 32,
    /* Methods can share one long descriptor, so a small file could spell gigabytes of names. */
    MOST_NAME_BYTES = 64 << 20
};

/* A value may be an array of values ('['), or an annotation with named values of its own ('@'). */
static void skip_annotation_values(struct cursor *cursor)
{
    struct value_list {
        uint32_t left;
        bool is_named;
    } lists[MOST_NESTING] = {{read_u16(cursor), true}};
    for (size_t depth = 1; depth && !cursor->failed;) {
        struct value_list *list = &lists[depth - 1];
        if (!list->left--) {
            depth--;
            continue;
        }
        cursor_bytes(cursor, list->is_named ? 2 : 0);
        uint64_t tag = cursor_big_endian(cursor, 1);
        if (tag != '[')
            cursor_bytes(cursor, tag == 'e' ? 4 : 2);
        if (tag != '[' && tag != '@')
            continue;
        if (depth == MOST_NESTING)
            cursor_fail(cursor);
        else
            lists[depth++] = (struct value_list){read_u16(cursor), tag == '@'};
    }
}

static void read_annotations(const struct class_reader *reader, struct cursor attributes,
                             struct declared_method *method)
{
    struct cursor cursor = take_attribute(reader, &attributes, "RuntimeVisibleAnnotations");
    for (uint32_t left = read_u16(&cursor); left && !cursor.failed; left--) {
        struct slice type = constant_at(reader, read_u16(&cursor), CONSTANT_UTF8);
        method->force_inline |= slice_equals(type, "Ljdk/internal/vm/annotation/ForceInline;");
        method->dont_inline |= slice_equals(type, "Ljdk/internal/vm/annotation/DontInline;");
        method->is_intrinsic |=
            slice_equals(type, "Ljdk/internal/vm/annotation/IntrinsicCandidate;") ||
            slice_equals(type, "Ljdk/internal/HotSpotIntrinsicCandidate;");
        skip_annotation_values(&cursor);
    }
}

static struct error *read_dynamic_calls(struct arena *arena, const struct class_reader *reader,
                                        struct slice body, struct declared_method *method)
{
    enum { LONGEST_NAMES = 1024 };
    CLEANUP(vector_release) VECTOR(struct dynamic_call) calls = {0};
    CLEANUP(buffer_deinit) struct buffer text = {0};
    CLEANUP(buffer_deinit) struct buffer descriptor = {0};
    struct cursor code = cursor_over(body);
    if (!memchr(body.start, OPCODE_INVOKEDYNAMIC, slice_length(body)))
        return NULL;
    for (struct instruction instruction; next_instruction(&code, &instruction);) {
        struct member_reference member = member_at(reader, read_u16(&instruction.operands));
        struct dynamic_call call = {.bci = instruction.bci};
        if (instruction.opcode != OPCODE_INVOKEDYNAMIC ||
            slice_length(member.name) + slice_length(member.descriptor) > LONGEST_NAMES)
            continue;
        text.length = descriptor.length = 0;
        put_utf8(&text, member.name);
        put_utf8(&descriptor, member.descriptor);
        if (!put_jvm_signature(&text, buffer_slice(&descriptor)))
            continue;
        TRY(buffer_take(&text, arena, &call.signature));
        TRY_ALLOCATE(VECTOR_PUSH(&calls, call));
    }
    TRY_ALLOCATE(ARENA_COPY_LIST(arena, &method->dynamic_calls, calls));
    return buffer_status(&descriptor);
}

/* aload_0, a load of the argument, putfield and return, as in HotSpot's Method::is_setter(). */
static struct error *read_set_field(struct arena *arena, const struct class_reader *reader,
                                    struct slice body, struct declared_method *method)
{
    enum { SETTER_SIZE = 6, PUTFIELD = 0xb5, LONGEST_NAME = 1024 };
    CLEANUP(buffer_deinit) struct buffer text = {0};
    struct cursor code = cursor_over(body);
    if (slice_length(body) != SETTER_SIZE || !slice_starts_with(body, "\x2a") ||
        (cursor_big_endian(&code, 3) & UINT8_MAX) != PUTFIELD)
        return NULL;
    struct slice name = member_at(reader, read_u16(&code)).name;
    if (slice_length(name) > LONGEST_NAME)
        return NULL;
    put_utf8(&text, name);
    return buffer_take(&text, arena, &method->set_field);
}

static struct error *read_code(struct arena *arena, struct class_reader *reader,
                               struct cursor attributes, struct declared_method *method)
{
    struct cursor code = take_attribute(reader, &attributes, "Code");
    if (method->is_abstract || method->is_native)
        return NULL;
    cursor_bytes(&code, 4); /* the sizes of the frame */
    struct slice body = cursor_bytes(&code, cursor_big_endian(&code, 4));
    method->code_size = (uint32_t)slice_length(body);
    /* aload_0 and getfield leave room only for a return. */
    method->is_getter = method->code_size == 5 && slice_starts_with(body, "\x2a\xb4");
    if (code.failed)
        cursor_fail(&reader->cursor);
    TRY(read_set_field(arena, reader, body, method));
    return read_dynamic_calls(arena, reader, body, method);
}

static struct error *name_method(struct arena *arena, const char *class_name,
                                 const struct class_member *member, struct buffer *scratch,
                                 struct body_method *method)
{
    CLEANUP(buffer_deinit) struct buffer converted = {0};
    struct slice descriptor = member->descriptor;
    if (!is_ascii_text(descriptor)) {
        put_utf8(&converted, descriptor);
        descriptor = buffer_slice(&converted);
        TRY(buffer_status(&converted));
    }
    put_string(scratch, class_name);
    put_char(scratch, '.');
    put_utf8(scratch, member->name);
    if (!put_jvm_signature(scratch, descriptor))
        return error_new("byte %zu: a method's descriptor is damaged",
                         cursor_offset(&member->attributes));
    TRY(buffer_take(scratch, arena, &method->declared.name));
    method->signature = slice_of(method->declared.name + strlen(class_name) + 1);
    return NULL;
}

static int compare_signatures(const void *a, const void *b)
{
    struct slice left = ((const struct body_method *)a)->signature;
    struct slice right = ((const struct body_method *)b)->signature;
    int order = COMPARE(slice_length(left), slice_length(right));
    return order ? order : memcmp(left.start, right.start, slice_length(left));
}

static struct error *keep_fields(struct arena *arena, const struct class_reader *reader,
                                 struct buffer *scratch, struct class_body *body)
{
    size_t name_bytes = 0;
    TRY_ALLOCATE(body->fields.items =
                     arena_allocate(arena, reader->fields.length, sizeof *body->fields.items));
    FOR_EACH (field, reader->fields) {
        if ((name_bytes += slice_length(field->name)) > MOST_NAME_BYTES)
            break;
        struct body_field *kept = &body->fields.items[body->fields.length++];
        kept->is_volatile = field->is_volatile;
        put_utf8(scratch, field->name);
        TRY(buffer_take(scratch, arena, &kept->name));
    }
    return NULL;
}

struct error *class_body_read(struct arena *arena, struct slice bytes, const char *class_name,
                              bool is_trusted, struct class_body *body)
{
    enum { LEAST_METHOD_BYTES = 8 };
    CLEANUP(class_reader_deinit) struct class_reader reader = {0};
    CLEANUP(buffer_deinit) struct buffer scratch = {0};
    size_t name_bytes = 0;
    TRY(class_reader_init(&reader, bytes));
    if (!cursor_expect(&reader.cursor, reader.methods_left, LEAST_METHOD_BYTES))
        return class_reader_status(&reader);
    *body = (struct class_body){.major_version = reader.major_version, .access = reader.access};
    body->methods.items = arena_allocate(arena, reader.methods_left, sizeof *body->methods.items);
    TRY_ALLOCATE(body->methods.items);
    TRY(keep_fields(arena, &reader, &scratch, body));
    for (struct class_member member; class_reader_next_method(&reader, &member);) {
        struct body_method *method = &body->methods.items[body->methods.length++];
        method->access = member.access;
        method->declared =
            (struct declared_method){.is_abstract = member.access & ACCESS_ABSTRACT,
                                     .is_native = member.access & ACCESS_NATIVE,
                                     .is_static = member.access & ACCESS_STATIC,
                                     .is_synchronized = member.access & ACCESS_SYNCHRONIZED,
                                     .is_final = member.access & (ACCESS_FINAL | ACCESS_PRIVATE) ||
                                                 reader.access & ACCESS_FINAL};
        TRY(name_method(arena, class_name, &member, &scratch, method));
        TRY(read_code(arena, &reader, member.attributes, &method->declared));
        if (slice_equals(member.name, "<clinit>"))
            TRY(enum_keys_read(arena, &reader, member.attributes, &body->enum_keys));
        if (is_trusted)
            read_annotations(&reader, member.attributes, &method->declared);
        name_bytes += strlen(class_name) + slice_length(method->signature);
        if (name_bytes > MOST_NAME_BYTES)
            cursor_fail(&reader.cursor);
    }
    SORT(body->methods, compare_signatures);
    return class_reader_status(&reader);
}

const struct body_method *class_body_find(const struct class_body *body, struct slice signature)
{
    const struct body_method key = {.signature = signature};
    return bsearch(&key, body->methods.items, body->methods.length, sizeof key, compare_signatures);
}
