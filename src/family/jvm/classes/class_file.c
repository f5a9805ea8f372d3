#include "family/jvm/classes/class_file.h"

#include "base/escape.h"
#include "family/jvm/classes/class_reader.h"
#include "family/jvm/family.h"
#include "family/jvm/name.h"

struct class_file {
    struct class_reader reader;
    bool is_optimised;
    struct buffer wanted, found; /* names, as UTF-8 */
};

static void class_file_deinit(struct class_file *file)
{
    class_reader_deinit(&file->reader);
    buffer_deinit(&file->wanted);
    buffer_deinit(&file->found);
}

static bool calls_method_of(struct class_file *file, uint32_t index, const char *op)
{
    struct slice text = slice_of(op);
    file->found.length = 0;
    put_char(&file->found, '.');
    put_utf8(&file->found, member_at(&file->reader, index).name);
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
    for (uint32_t left = read_u16(&body);
         next_attribute(&file->reader, &body, &left, &name, &table);) {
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
        file->reader.cursor.next = body.next;
        cursor_fail(&file->reader.cursor);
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
    struct class_file file = {.is_optimised = is_optimised};
    struct class_reader *reader = &file.reader;
    struct jvm_method_name method;
    *result = (struct class_lines){0};
    if (jvm_name_split(info->name, &method)) {
        put_slice(&file.wanted, method.name);
        put_jvm_method_descriptor(&file.wanted, &method);
    }
    TRY(class_reader_init(reader, bytes));
    for (struct class_member member; class_reader_next_method(reader, &member);) {
        struct cursor code = take_attribute(reader, &member.attributes, "Code");
        if (!code.failed &&
            slice_length(member.name) + slice_length(member.descriptor) <= 3 * file.wanted.length &&
            is_wanted(&file, member.name, member.descriptor))
            read_code(&file, code, info, bci, result);
    }
    struct cursor source = take_attribute(reader, &reader->cursor, "SourceFile");
    result->source_file = constant_at(reader, read_u16(&source), CONSTANT_UTF8);
    TRY_ALLOCATE(!file.wanted.failed && !file.found.failed);
    return class_reader_status(reader);
}
