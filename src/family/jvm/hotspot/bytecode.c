#include "family/jvm/hotspot/bytecode.h"

#include "family/jvm/name.h"

enum { MOST_BCI = 65535 };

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

bool bytecode_parse(struct slice line, struct bytecode *code)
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
    *code =
        (struct bytecode){.bci = (int32_t)bci, .opcode = original_opcode(name), .operands = line};
    /* JDK 21 prints no bootstrap method, and an unrelated constant in place of the call's name. */
    if (slice_equals(code->opcode, "invokedynamic") && !slice_starts_with(line, "bsm="))
        code->operands.end = code->operands.start;
    if (slice_starts_with(code->opcode, "ldc")) {
        take_prefix(&line, "-");
        code->is_constant = true;
        code->is_object = slice_starts_with(name, "fast_") || !is_digit(slice_peek(line));
    }
    return true;
}

bool take_switch_label(struct slice *operands, struct slice *label)
{
    for (struct slice before; take_until(operands, ":", &before);) {
        if (take_after_last(&before, ' ', label) && !slice_equals(*label, "(delta"))
            return true;
    }
    return false;
}

static uint32_t switch_length(const struct bytecode *code)
{
    uint32_t cases = 0, padded = 4 - (uint32_t)code->bci % 4;
    for (struct slice rest = code->operands, label; take_switch_label(&rest, &label);)
        cases++;
    return padded + (slice_starts_with(code->opcode, "table") ? 12 + 4 * cases : 8 + 8 * cases);
}

uint32_t bytecode_length(const struct bytecode *code)
{
    static const struct {
        const char *opcode;
        uint32_t length;
    } lengths[] = {{"ldc", 2}, {"ldc_w", 3}, {"ldc2_w", 3}, {"goto", 3}, {"goto_w", 5},
                   {"ret", 2}, {"ret_w", 4}, {"jsr", 3},    {"jsr_w", 5}};
    for (size_t i = 0; i < LENGTH_OF(lengths); i++) {
        if (slice_equals(code->opcode, lengths[i].opcode))
            return lengths[i].length;
    }
    return slice_find(code->opcode, "switch") ? switch_length(code) : 1;
}

/* What stands between the angle brackets of "14 <Shop$Order>". */
static bool take_reference(const struct bytecode *code, struct slice *reference)
{
    struct slice rest = code->operands;
    const char *open = code->is_constant || !take_suffix(&rest, ">")
                           ? NULL
                           : memchr(rest.start, '<', slice_length(rest));
    if (open)
        *reference = (struct slice){open + 1, rest.end};
    return open;
}

/* The dot after a member's class. A hidden class may have another before its address. */
static const char *find_member_dot(struct slice reference)
{
    const char *dot = memchr(reference.start, '.', slice_length(reference));
    if (dot && slice_starts_with((struct slice){dot, reference.end}, ".0x"))
        return memchr(dot + 1, '.', (size_t)(reference.end - dot - 1));
    return dot;
}

void bytecode_target(const struct bytecode *code, struct slice *holder, struct slice *member)
{
    struct slice reference, descriptor;
    *holder = *member = (struct slice){code->operands.start, code->operands.start};
    if (!take_reference(code, &reference))
        return;
    bool dynamic = slice_equals(code->opcode, "invokedynamic");
    const char *dot = dynamic ? NULL : find_member_dot(reference);
    if (!dynamic)
        *holder = (struct slice){reference.start, dot ? dot : reference.end};
    if (!dot && !dynamic)
        return;
    *member = (struct slice){dot ? dot + 1 : reference.start, reference.end};
    if (slice_starts_with(code->opcode, "invoke")) {
        take_jvm_descriptor(member, &descriptor);
        return;
    }
    const char *end = member->start; /* a field reads "name/TYPE" or "name:TYPE" */
    while (end < member->end && *end != '/' && *end != ':')
        end++;
    member->end = end;
}

void put_bytecode_class(struct buffer *out, struct slice holder)
{
    struct slice array = holder;
    if (slice_peek(holder) != '[' || !put_jvm_type(out, &array))
        put_jvm_class(out, holder);
}

bool put_bytecode_signature(struct buffer *out, const struct bytecode *call)
{
    struct slice holder, member, reference;
    bytecode_target(call, &holder, &member);
    put_slice(out, member);
    return !slice_is_empty(member) && take_reference(call, &reference) &&
           put_jvm_signature(out, (struct slice){member.end, reference.end});
}

static void put_target(struct buffer *out, const struct bytecode *code)
{
    struct slice holder, member;
    bytecode_target(code, &holder, &member);
    if (slice_is_empty(holder) && slice_is_empty(member))
        return;
    put_char(out, ' ');
    put_bytecode_class(out, holder);
    if (!slice_is_empty(holder) && !slice_is_empty(member))
        put_char(out, '.');
    put_slice(out, member);
}

void put_bytecode_op(struct buffer *out, const struct bytecode *code)
{
    put_slice(out, code->opcode);
    put_target(out, code);
}

void put_bytecode_identity(struct buffer *out, const struct bytecode *code)
{
    put_char(out, '\n');
    put_slice(out, code->opcode);
    if (slice_is_empty(code->operands) || code->is_object)
        return;
    struct slice reference;
    if (take_reference(code, &reference))
        put_target(out, code);
    else if (!slice_find(code->opcode, "newarray")) /* its class may be hidden, with an address */
        put_slice(out, code->operands);
}
