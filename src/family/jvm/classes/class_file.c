#include "family/jvm/classes/class_file.h"

#include "base/cursor.h"
#include "base/escape.h"
#include "base/memory.h"
#include "family/jvm/family.h"
#include "family/jvm/name.h"

enum {
    UTF8 = 1,
    LONG = 5,
    DOUBLE = 6,
    METHOD = 10,
    INTERFACE_METHOD = 11,
    NAME_AND_TYPE = 12,
    LAST_TAG = 20
};

struct constant {
    uint8_t tag;
    struct slice bytes;
};

struct class_file {
    struct cursor cursor;
    bool is_optimised;
    VECTOR(struct constant) pool;
    struct buffer wanted, found; /* names, as UTF-8 */
};

static void class_file_deinit(struct class_file *file)
{
    vector_release(&file->pool);
    buffer_deinit(&file->wanted);
    buffer_deinit(&file->found);
}

static uint32_t read_u16(struct cursor *cursor)
{
    return (uint32_t)cursor_big_endian(cursor, 2);
}

static struct error *read_pool(struct class_file *file)
{
    static const uint8_t sizes[LAST_TAG + 1] = {0, 0, 0, 4, 4, 8, 8, 2, 2, 4, 4,
                                                4, 4, 0, 0, 3, 2, 4, 4, 2, 2};
    struct cursor *cursor = &file->cursor;
    const struct constant unused = {0, cursor_bytes(cursor, 0)};
    TRY_ALLOCATE(VECTOR_PUSH(&file->pool, unused));
    for (uint32_t count = read_u16(cursor); file->pool.length < count && !cursor->failed;) {
        uint8_t tag = (uint8_t)cursor_big_endian(cursor, 1);
        if (tag > LAST_TAG || (tag != UTF8 && !sizes[tag])) {
            cursor_fail(cursor);
            break;
        }
        struct constant constant = {
            tag, cursor_bytes(cursor, tag == UTF8 ? read_u16(cursor) : sizes[tag])};
        TRY_ALLOCATE(VECTOR_PUSH(&file->pool, constant) &&
                     ((tag != LONG && tag != DOUBLE) || VECTOR_PUSH(&file->pool, unused)));
    }
    return NULL;
}

/* Empty unless the constant has that tag. */
static struct slice constant_at(const struct class_file *file, uint32_t index, unsigned tag)
{
    bool fits = index < file->pool.length && file->pool.items[index].tag == tag;
    return fits ? file->pool.items[index].bytes : slice_of("");
}

static bool next_attribute(const struct class_file *file, struct cursor *cursor, uint32_t *left,
                           struct slice *name, struct cursor *body)
{
    if (!*left || cursor->failed)
        return false;
    --*left;
    *name = constant_at(file, read_u16(cursor), UTF8);
    *body = cursor_section(cursor, cursor_big_endian(cursor, 4));
    return !cursor->failed;
}

/*
 * The attribute of that name, after which all of them have been consumed. Failed if there is none.
 */
static struct cursor take_attribute(const struct class_file *file, struct cursor *cursor,
                                    const char *wanted)
{
    struct cursor found = cursor_section(cursor, 0), body;
    struct slice name;
    found.failed = true;
    for (uint32_t left = read_u16(cursor); next_attribute(file, cursor, &left, &name, &body);) {
        if (slice_equals(name, wanted))
            found = body;
    }
    return found;
}

static bool calls_method_of(struct class_file *file, uint32_t index, const char *op)
{
    struct slice reference = constant_at(file, index, METHOD), text = slice_of(op);
    struct cursor member = cursor_over(
        slice_is_empty(reference) ? constant_at(file, index, INTERFACE_METHOD) : reference);
    read_u16(&member);
    struct cursor name_and_type = cursor_over(constant_at(file, read_u16(&member), NAME_AND_TYPE));
    file->found.length = 0;
    put_char(&file->found, '.');
    put_utf8(&file->found, constant_at(file, read_u16(&name_and_type), UTF8));
    return take_suffix(&text, buffer_string(&file->found));
}

static bool site_fits(struct class_file *file, struct slice code, const struct site *site)
{
    enum {
        AASTORE = 83,
        IFEQ = 153,
        JSR = 168,
        TABLESWITCH = 170,
        LOOKUPSWITCH = 171,
        INVOKEVIRTUAL = 182,
        INVOKEDYNAMIC = 186,
        CHECKCAST = 192,
        INSTANCEOF = 193,
        IFNULL = 198,
        JSR_W = 201
    };
    static const char *const tests[] = {"ifeq",      "ifne",      "iflt",      "ifge",
                                        "ifgt",      "ifle",      "if_icmpeq", "if_icmpne",
                                        "if_icmplt", "if_icmpge", "if_icmpgt", "if_icmple",
                                        "if_acmpeq", "if_acmpne", "goto",      "jsr"};
    struct cursor cursor = cursor_over(code);
    cursor_bytes(&cursor, (uint32_t)site->index);
    unsigned opcode = (unsigned)cursor_big_endian(&cursor, 1);
    if (site->kind == SITE_BRANCH && opcode >= IFEQ && opcode <= JSR)
        return !site->op || !strcmp(site->op, tests[opcode - IFEQ]);
    if (site->kind == SITE_BRANCH)
        return opcode >= IFNULL && opcode <= JSR_W;
    if (site->kind == SITE_SWITCH)
        return opcode == TABLESWITCH || opcode == LOOKUPSWITCH;
    if (site->kind == SITE_TRAP || !site->op)
        return !cursor.failed;
    if (opcode >= INVOKEVIRTUAL && opcode < INVOKEDYNAMIC)
        return calls_method_of(file, read_u16(&cursor), site->op);
    return opcode == INVOKEDYNAMIC || opcode == AASTORE || opcode == CHECKCAST ||
           opcode == INSTANCEOF;
}

static bool code_fits(struct class_file *file, struct slice code, const struct profiling_info *info)
{
    if (info->known & INFO_HAS_CODE_SIZE && info->code_size != slice_length(code))
        return false;
    FOR_EACH (site, info->sites) {
        bool fits = file->is_optimised ? site->index < (int64_t)slice_length(code)
                                       : site_fits(file, code, site);
        if (!fits)
            return false;
    }
    return true;
}

static void read_code(struct class_file *file, struct cursor body,
                      const struct profiling_info *info, int32_t bci, struct class_lines *result)
{
    struct cursor table;
    struct slice name;
    int64_t nearest = -1;
    cursor_bytes(&body, 4);
    result->matches = code_fits(file, cursor_bytes(&body, cursor_big_endian(&body, 4)), info);
    cursor_bytes(&body, (uint64_t)read_u16(&body) * 8); /* the exception table */
    for (uint32_t left = read_u16(&body); next_attribute(file, &body, &left, &name, &table);) {
        if (!slice_equals(name, "LineNumberTable"))
            continue;
        for (uint32_t entries = read_u16(&table); entries && !table.failed; entries--) {
            int64_t start = read_u16(&table);
            uint32_t line = read_u16(&table);
            if (start <= MAX_OF(bci, 0) && start > nearest) {
                nearest = start;
                result->line = line;
            }
        }
        body.failed |= table.failed;
    }
    if (body.failed) {
        file->cursor.next = body.next;
        cursor_fail(&file->cursor);
    }
}

static bool is_wanted(struct class_file *file, struct slice name, struct slice descriptor)
{
    file->found.length = 0;
    put_utf8(&file->found, name);
    put_utf8(&file->found, descriptor);
    return !strcmp(buffer_string(&file->found), buffer_string(&file->wanted));
}

struct error *class_file_find_line(struct slice bytes, const struct profiling_info *info,
                                   int32_t bci, bool is_optimised, struct class_lines *result)
{
    CLEANUP(class_file_deinit)
    struct class_file file = {.cursor = cursor_over(bytes), .is_optimised = is_optimised};
    struct cursor *cursor = &file.cursor;
    struct jvm_method_name method;
    *result = (struct class_lines){0};
    if (jvm_name_split(info->name, &method)) {
        put_slice(&file.wanted, method.name);
        put_jvm_method_descriptor(&file.wanted, &method);
    }
    if (cursor_big_endian(cursor, 8) >> 32 != 0xcafebabe)
        return error_new("byte 0: this is not a class file");
    TRY(read_pool(&file));
    cursor_bytes(cursor, 6);
    cursor_bytes(cursor, (uint64_t)read_u16(cursor) * 2); /* the interfaces */
    for (int of_methods = 0; of_methods < 2; of_methods++) {
        for (uint32_t left = read_u16(cursor); left && !cursor->failed; left--) {
            read_u16(cursor);
            struct slice name = constant_at(&file, read_u16(cursor), UTF8);
            struct slice descriptor = constant_at(&file, read_u16(cursor), UTF8);
            struct cursor code = take_attribute(&file, cursor, "Code");
            if (of_methods && !code.failed &&
                slice_length(name) + slice_length(descriptor) <= 3 * file.wanted.length &&
                is_wanted(&file, name, descriptor))
                read_code(&file, code, info, bci, result);
        }
    }
    struct cursor source = take_attribute(&file, cursor, "SourceFile");
    result->source_file = constant_at(&file, read_u16(&source), UTF8);
    TRY_ALLOCATE(!file.wanted.failed && !file.found.failed);
    return cursor->failed
               ? error_new("byte %zu: the class file is damaged or cut off", cursor_offset(cursor))
               : NULL;
}
