#include "family/jvm/classes/class_file.h"

#include "base/escape.h"
#include "family/jvm/classes/class_source.h"
#include "family/jvm/classes/instructions.h"
#include "family/jvm/family.h"
#include "family/jvm/name.h"

struct class_file {
    struct class_source source;
    bool is_optimised;
    struct buffer wanted, found; /* names, as UTF-8 */
};

static void class_file_deinit(struct class_file *file)
{
    class_source_deinit(&file->source);
    buffer_deinit(&file->wanted);
    buffer_deinit(&file->found);
}

static bool calls_method_of(struct class_file *file, uint32_t index, const char *op)
{
    struct slice text = slice_of(op);
    file->found.length = 0;
    put_char(&file->found, '.');
    put_utf8(&file->found, member_at(&file->source.reader, index).name);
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
    if (opcode >= INVOKEVIRTUAL && opcode < OPCODE_INVOKEDYNAMIC)
        return calls_method_of(file, read_u16(&cursor), site->op);
    return opcode == OPCODE_INVOKEDYNAMIC || opcode == AASTORE || opcode == CHECKCAST ||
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

static bool is_wanted(struct class_file *file, const struct class_member *method)
{
    if (slice_length(method->name) + slice_length(method->descriptor) > 3 * file->wanted.length)
        return false;
    file->found.length = 0;
    put_utf8(&file->found, method->name);
    put_utf8(&file->found, method->descriptor);
    return !strcmp(buffer_string(&file->found), buffer_string(&file->wanted));
}

struct error *class_file_map(struct slice bytes, const struct profiling_info *info,
                             bool is_optimised, struct arena *arena, struct method_lines *lines)
{
    CLEANUP(class_file_deinit) struct class_file file = {.is_optimised = is_optimised};
    struct class_member member;
    struct jvm_method_name method;
    struct slice code = slice_of("");
    if (jvm_name_split(info->name, &method)) {
        put_slice(&file.wanted, method.name);
        put_jvm_method_descriptor(&file.wanted, &method);
    }
    TRY(class_source_init(&file.source, bytes));
    while (slice_is_empty(code) && class_reader_next_method(&file.source.reader, &member))
        TRY(is_wanted(&file, &member) ? class_source_read_method(&file.source, &member, &code)
                                      : NULL);
    bool matches = !slice_is_empty(code) && code_fits(&file, code, info);
    TRY_ALLOCATE(!file.wanted.failed && !file.found.failed);
    if (!matches)
        return error_new("the class does not match the profile of %s", info->name);
    if (!file.source.starts.length || slice_is_empty(file.source.file_name))
        return error_new("the class was compiled without line numbers");
    TRY_ALLOCATE(ARENA_COPY_LIST(arena, &lines->starts, file.source.starts));
    return class_source_name(&file.source, arena, &lines->file);
}
