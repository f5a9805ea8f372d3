/* Decoding a dump's bytecode lines. */
#pragma once

#include "base/memory.h"
#include "base/name_table.h"
#include "family/jvm/code/bytecode.h"

/* "12 fast_iload #4" */
struct bytecode_line {
    int32_t bci;
    struct slice name, operands;
};

/* False if the line, which has no indentation, is not a bytecode. */
bool bytecode_parse(struct slice text, struct bytecode_line *line);

/* Starts as {0}, and must outlast the bytecodes that it gave. */
struct bytecode_decoder {
    struct name_table opcodes; /* by the name that was printed */
    VECTOR(struct switch_case) cases;
    struct arena arena;
};

void bytecode_decoder_deinit(struct bytecode_decoder *decoder);

/* False if memory runs out. A target that cannot be read is -1. */
bool bytecode_decode(struct bytecode_decoder *decoder, const struct bytecode_line *line,
                     struct bytecode *code);
