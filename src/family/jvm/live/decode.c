#include "family/jvm/live/decode.h"

/* HotSpot's own opcodes, which are the same from JDK 11 to 25. 202 is a debugger's breakpoint. */
enum { FIRST_REWRITTEN = 203, LOAD_OBJECT = 230, LOAD_OBJECT_WIDE = 231 };

/* Its dump names no invokedynamic, and code hashes must agree with a dump's. */
enum { JDK_WITH_NAMELESS_DYNAMIC_CALLS = 21 };

static enum opcode original_opcode(uint64_t byte)
{
    static const struct {
        uint8_t last, opcode;
    } ranges[] = {{210, OPCODE_GETFIELD},      {219, OPCODE_PUTFIELD},
                  {223, OPCODE_ALOAD_0},       {226, OPCODE_ILOAD},
                  {227, OPCODE_INVOKEVIRTUAL}, {229, OPCODE_LOOKUPSWITCH},
                  {LOAD_OBJECT, OPCODE_LDC},   {LOAD_OBJECT_WIDE, OPCODE_LDC_W},
                  {232, OPCODE_RETURN},        {233, OPCODE_INVOKEVIRTUAL},
                  {234, OPCODE_GETFIELD},      {235, OPCODE_PUTFIELD},
                  {236, OPCODE_ALOAD_0},       {237, OPCODE_ILOAD}};
    for (size_t i = 0; byte >= FIRST_REWRITTEN && i < LENGTH_OF(ranges); i++) {
        if (byte <= ranges[i].last)
            return ranges[i].opcode;
    }
    return (enum opcode)MIN_OF(byte, OPCODE_UNKNOWN);
}

static int32_t take_signed(struct cursor *code, unsigned size)
{
    uint64_t sign = UINT64_C(1) << (8 * size - 1);
    return (int32_t)((cursor_big_endian(code, size) ^ sign) - sign);
}

static int32_t take_target(struct cursor *code, unsigned size, int32_t bci)
{
    int64_t target = (int64_t)bci + take_signed(code, size);
    if (target < 0 || target >= code->end - code->origin)
        cursor_fail(code);
    return (int32_t)target;
}

static void take_cases(struct pool pool, struct cursor *code, struct bytecode *out)
{
    bool is_table = out->opcode == OPCODE_TABLESWITCH;
    cursor_bytes(code, (4 - cursor_offset(code) % 4) % 4);
    out->target = take_target(code, 4, out->bci);
    int64_t key = is_table ? take_signed(code, 4) : 0;
    uint64_t count = (uint64_t)(take_signed(code, 4) - key + is_table);
    out->cases = (case_list){0};
    if (!cursor_expect(code, count, is_table ? 4 : 8))
        return;
    out->cases.items = live_symbols_allocate(pool.symbols, (size_t)count, sizeof *out->cases.items);
    out->cases.length = (size_t)count;
    FOR_EACH (arm, out->cases) {
        arm->key = is_table ? (int32_t)key++ : take_signed(code, 4);
        arm->target = take_target(code, 4, out->bci);
    }
}

/* The rewritten operand is in the processor's byte order. Older JDKs invert a dynamic call's. */
static void take_member(struct pool pool, struct cursor *code, struct bytecode *out)
{
    if (out->opcode != OPCODE_INVOKEDYNAMIC) {
        pool_fill_member(pool, cursor_little_endian(code, 2), out);
        cursor_bytes(code, traits_of(out)->length - 3U);
        return;
    }
    uint32_t index = (uint32_t)cursor_little_endian(code, 4);
    if (pool.symbols->vm->jdk != JDK_WITH_NAMELESS_DYNAMIC_CALLS)
        pool_fill_member(pool, index > INT32_MAX ? ~index : index, out);
}

static void take_array(struct pool pool, struct cursor *code, struct bytecode *out)
{
    static const char *const types[] = {[4] = "boolean", "char",  "float", "double",
                                        "byte",          "short", "int",   "long"};
    if (out->opcode != OPCODE_NEWARRAY) {
        out->holder = pool_class(pool, cursor_big_endian(code, 2));
        cursor_bytes(code, traits_of(out)->length - 3U);
        return;
    }
    uint64_t type = cursor_big_endian(code, 1);
    if (type < LENGTH_OF(types) && types[type])
        out->holder = slice_of(types[type]);
    else
        cursor_fail(code);
}

static void take_operands(struct pool pool, struct cursor *code, uint64_t byte,
                          struct bytecode *out)
{
    unsigned size = traits_of(out)->length - 1U, local_size = out->is_wide ? 2 : 1;
    switch (traits_of(out)->operands) {
    case OPERANDS_NONE:
        break;
    case OPERANDS_LOCAL:
        out->local = size ? (int32_t)cursor_big_endian(code, local_size) : out->local;
        break;
    case OPERANDS_INCREMENT:
        out->local = (int32_t)cursor_big_endian(code, local_size);
        out->number = take_signed(code, local_size);
        break;
    case OPERANDS_NUMBER:
        out->number = size ? take_signed(code, size) : out->number;
        break;
    case OPERANDS_CONSTANT:
        pool_fill_constant(pool,
                           byte == LOAD_OBJECT || byte == LOAD_OBJECT_WIDE
                               ? pool_index_of_object(pool, cursor_little_endian(code, size))
                               : cursor_big_endian(code, size),
                           out);
        break;
    case OPERANDS_TARGET:
        out->target = take_target(code, size, out->bci);
        break;
    case OPERANDS_CASES:
        take_cases(pool, code, out);
        break;
    case OPERANDS_FIELD:
    case OPERANDS_METHOD:
        take_member(pool, code, out);
        break;
    case OPERANDS_CLASS:
        out->holder = pool_class(pool, cursor_big_endian(code, 2));
        break;
    case OPERANDS_ARRAY:
        take_array(pool, code, out);
        break;
    }
}

struct bytecode decode_instruction(struct pool pool, struct cursor *code)
{
    int32_t bci = (int32_t)cursor_offset(code);
    uint64_t byte = cursor_big_endian(code, 1);
    bool is_wide = byte == OPCODE_WIDE;
    struct bytecode out =
        bytecode_of(bci, original_opcode(is_wide ? cursor_big_endian(code, 1) : byte));
    enum operand_form form = traits_of(&out)->operands;
    out.is_wide = is_wide;
    if (out.opcode == OPCODE_UNKNOWN ||
        (is_wide && form != OPERANDS_LOCAL && form != OPERANDS_INCREMENT))
        cursor_fail(code);
    else
        take_operands(pool, code, byte, &out);
    remote_expect(&pool.symbols->vm->remote, !code->failed);
    return out;
}
