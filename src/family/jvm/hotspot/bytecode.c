#include "family/jvm/hotspot/bytecode.h"

#include "family/jvm/name.h"

enum { MOST_BCI = 65535 };
enum { MARK_SEEN = 1 << 8, MARK_WIDE = 1 << 9 };

static struct slice without_fast(struct slice name)
{
    static const char *const rewrites[][2] = {{"access_0", "aload_0"},
                                              {"load_0", "aload_0"},
                                              {"load2", "iload"},
                                              {"caload", "iload"},
                                              {"inearswitch", "lookupswitch"},
                                              {"inaryswitch", "lookupswitch"},
                                              {"nvokevfinal", "invokevirtual"}};
    struct slice untyped = {name.start + !slice_is_empty(name), name.end};
    if (slice_starts_with(untyped, "getfield") || slice_starts_with(untyped, "putfield") ||
        slice_starts_with(untyped, "ldc"))
        return untyped;
    for (size_t i = 0; i < LENGTH_OF(rewrites); i++) {
        if (slice_equals(untyped, rewrites[i][0]))
            return slice_of(rewrites[i][1]);
    }
    return name;
}

static struct slice original_opcode(struct slice name)
{
    if (take_prefix(&name, "fast_"))
        return without_fast(name);
    if (slice_equals(name, "invokehandle"))
        return slice_of("invokevirtual");
    if (slice_equals(name, "return_register_finalizer"))
        return slice_of("return");
    take_prefix(&name, "nofast_");
    return name;
}

static bool is_opcode_character(char character)
{
    return (character >= 'a' && character <= 'z') || character == '_' || is_digit(character);
}

bool bytecode_parse(struct slice line, struct bytecode_line *parsed)
{
    uint64_t bci;
    if (!take_unsigned(&line, &bci) || bci > MOST_BCI || !take_prefix(&line, " ") ||
        slice_peek(line) < 'a')
        return false;
    struct slice name = {line.start, line.start};
    while (name.end < line.end && is_opcode_character(*name.end))
        name.end++;
    line.start = name.end;
    if (slice_is_empty(name) || (!slice_is_empty(line) && !take_prefix(&line, " ")))
        return false;
    *parsed = (struct bytecode_line){(int32_t)bci, name, line};
    return true;
}

void bytecode_decoder_deinit(struct bytecode_decoder *decoder)
{
    name_table_deinit(&decoder->opcodes);
    vector_release(&decoder->cases);
    arena_deinit(&decoder->arena);
}

static enum opcode find_opcode(struct slice name)
{
    enum opcode opcode = 0;
    while (opcode < OPCODE_UNKNOWN &&
           (opcode == OPCODE_WIDE || !slice_equals(name, opcodes[opcode].name)))
        opcode++;
    return opcode;
}

/* The opcode plus the marks that apply. */
static unsigned look_up(struct slice printed)
{
    struct slice name = original_opcode(printed);
    enum opcode opcode = find_opcode(name);
    if (opcode == OPCODE_UNKNOWN && take_suffix(&name, "_w"))
        return MARK_SEEN | (find_opcode(name) == OPCODE_UNKNOWN ? 0 : MARK_WIDE) |
               find_opcode(name);
    return MARK_SEEN | opcode;
}

static int32_t take_target(struct slice *operands)
{
    int32_t bci;
    skip_spaces(operands);
    return take_int32(operands, &bci) ? bci : -1;
}

/* The default's target comes first, and each case reads "KEY:TARGET". */
static bool read_cases(struct bytecode_decoder *decoder, struct slice rest, struct bytecode *code)
{
    code->target = take_target(&rest);
    decoder->cases.length = 0;
    for (struct slice before, label; take_until(&rest, ":", &before);) {
        struct switch_case arm;
        if (!take_after_last(&before, ' ', &label) || !take_int32(&label, &arm.key))
            continue; /* "(delta:" */
        struct slice after = rest;
        arm.target = take_target(&after);
        if (!VECTOR_PUSH(&decoder->cases, arm))
            return false;
    }
    return !decoder->cases.length || ARENA_COPY_LIST(&decoder->arena, &code->cases, decoder->cases);
}

static void read_constant(const struct bytecode_line *line, struct bytecode *code)
{
    struct slice digits = line->operands, rest = digits;
    take_prefix(&digits, "-");
    if (slice_starts_with(line->name, "fast_") || !is_digit(slice_peek(digits)))
        code->constant = LOADS_OBJECT;
    else if (code->opcode != OPCODE_LDC2_W && take_int32(&rest, &code->number) &&
             slice_is_empty(rest))
        code->constant = LOADS_INTEGER;
    else
        code->constant = LOADS_NUMBER;
    if (code->constant != LOADS_INTEGER)
        code->text = line->operands;
}

/* The dot after a member's class. A hidden class may have another before its address. */
static const char *find_member_dot(struct slice reference)
{
    const char *dot = memchr(reference.start, '.', slice_length(reference));
    if (dot && slice_starts_with((struct slice){dot, reference.end}, ".0x"))
        return memchr(dot + 1, '.', (size_t)(reference.end - dot - 1));
    return dot;
}

/* "14 <Shop$Order>", "3 <Shop.cost(I)I>", or for a field "<Shop.name/[C>" or "<Shop.name:[C>". */
static bool read_reference(struct slice rest, struct bytecode *code)
{
    const char *open = take_suffix(&rest, ">") ? memchr(rest.start, '<', slice_length(rest)) : NULL;
    if (!open)
        return false;
    rest.start = open + 1;
    if (code->opcode != OPCODE_INVOKEDYNAMIC) {
        const char *dot = find_member_dot(rest);
        code->holder = (struct slice){rest.start, dot ? dot : rest.end};
        rest.start = dot ? dot + 1 : rest.end;
    }
    code->member = rest;
    if (traits_of(code)->operands == OPERANDS_METHOD) {
        struct slice descriptor;
        if (take_jvm_descriptor(&code->member, &descriptor))
            code->descriptor = descriptor;
        return true;
    }
    while (!slice_is_empty(rest) && *rest.start != '/' && *rest.start != ':')
        rest.start++;
    code->member.end = rest.start;
    code->descriptor = (struct slice){rest.start + !slice_is_empty(rest), rest.end};
    return true;
}

/* False if they do not have the form that the opcode calls for. */
static bool read_operands(const struct bytecode_line *line, struct bytecode *code)
{
    struct slice rest = line->operands;
    enum operand_form form = traits_of(code)->operands;
    switch (form) {
    case OPERANDS_LOCAL:
    case OPERANDS_INCREMENT:
        take_prefix(&rest, "#");
        if (!take_int32(&rest, &code->local))
            code->local = -1;
        else if (form == OPERANDS_INCREMENT && take_prefix(&rest, " "))
            take_int32(&rest, &code->number);
        return slice_is_empty(rest);
    case OPERANDS_NUMBER:
        return take_int32(&rest, &code->number) && slice_is_empty(rest);
    case OPERANDS_CONSTANT:
        read_constant(line, code);
        return true;
    case OPERANDS_TARGET:
        code->target = take_target(&rest);
        return slice_is_empty(rest);
    case OPERANDS_ARRAY:
        take_item(&rest, " ", &code->holder);
        return true;
    default:
        /* JDK 21 prints no bootstrap method, and an unrelated constant in place of the call's name.
         */
        return slice_is_empty(rest) ||
               (code->opcode == OPCODE_INVOKEDYNAMIC && !slice_starts_with(rest, "bsm=")) ||
               read_reference(rest, code);
    }
}

bool bytecode_decode(struct bytecode_decoder *decoder, const struct bytecode_line *line,
                     struct bytecode *code)
{
    struct name_entry *known =
        name_table_add(&decoder->opcodes, NULL, line->name.start, slice_length(line->name));
    if (!known)
        return false;
    if (!known->number)
        known->number = look_up(line->name);
    *code = bytecode_of(line->bci, (enum opcode)(known->number & UINT8_MAX));
    code->is_wide = known->number & MARK_WIDE;
    if (traits_of(code)->operands == OPERANDS_CASES)
        return read_cases(decoder, line->operands, code);
    if (!read_operands(line, code))
        code->text = line->operands;
    if (code->opcode == OPCODE_UNKNOWN)
        code->descriptor = original_opcode(line->name);
    return true;
}
