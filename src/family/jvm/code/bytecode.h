/* A decoded instruction, as the class file has it and not as a VM rewrote it. */
#pragma once

#include "base/buffer.h"
#include "base/slice.h"
#include "family/jvm/code/opcodes.h"

/* What an ldc loads. */
enum loaded_constant {
    LOADS_NOTHING, /* it is no ldc */
    LOADS_INTEGER, /* an int, in `number` */
    LOADS_NUMBER,  /* a long, or a finite float or double: `text` spells it as %lld or %f does */
    LOADS_OBJECT,  /* anything else, NaN and the infinities too; `text` has it if it is a string */
};

struct switch_case {
    int32_t key, target;
};

/* In the order of the code. A tableswitch has one for each key from its lowest to its highest. */
typedef SPAN(struct switch_case) case_list;

/*
 * Start with bytecode_of(), and fill the fields that opcodes[opcode].operands names. Names and
 * strings are borrowed, in the VM's spelling: modified UTF-8 with slashes, "java/lang/String" or
 * "[I", and a hidden class with its address. Targets are bcis, not offsets.
 */
struct bytecode {
    int32_t bci;
    uint8_t opcode;   /* enum opcode; never OPCODE_WIDE */
    uint8_t constant; /* enum loaded_constant */
    bool is_wide;     /* a wide precedes it, at `bci` */
    int32_t local, number, target;
    /*
     * "Shop$Item", "cost" and "(I)I". JDK 21 prints none of these for an invokedynamic, so they
     * stay empty there for its code hashes to agree. OPCODE_UNKNOWN has its name in `descriptor`.
     */
    struct slice holder, member, descriptor;
    union {
        case_list cases;   /* of a switch */
        struct slice text; /* of any other: a constant, or operands that were not understood */
    };
};

static inline const struct opcode_traits *traits_of(const struct bytecode *code)
{
    return &opcodes[code->opcode];
}

/* With empty operands, but for the local or number that the opcode implies. */
struct bytecode bytecode_of(int32_t bci, enum opcode opcode);

/* In bytes, with its operands. */
uint32_t bytecode_length(const struct bytecode *code);

/* A holder as name.h spells it, and what a call names as "cost(int)int". Neither is UTF-8 yet. */
void put_bytecode_class(struct buffer *out, struct slice holder);
bool put_bytecode_signature(struct buffer *out, const struct bytecode *call);

/* "invokeinterface Shop$Item.cost", likewise. */
void put_bytecode_op(struct buffer *out, const struct bytecode *code);

/* What of it is the same in every run and JDK. Code hashes are stored, so this must not change. */
void put_bytecode_identity(struct buffer *out, const struct bytecode *code);
