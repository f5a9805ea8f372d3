/* One JVM's dump while it is read. Shared by the files of this folder. */
#pragma once

#include "family/jvm/code/assembler.h"
#include "family/jvm/family.h"
#include "family/jvm/hotspot/bytecode.h"
#include "family/jvm/hotspot/log.h"

struct dump {
    struct assembler assembler;
    struct input *input;
    struct slice rest; /* the unread text */
    struct bytecode_decoder decoder;
    const struct warnings *warnings;
    struct name_table unknown_records; /* the kinds that were warned of */

    /* The lists of the record being read. */
    VECTOR(struct raw_row) types, callees;
    VECTOR(uint64_t) case_counts;
    VECTOR(struct slice) traps;

    /* What the dump shows of the VM that wrote it. */
    struct jvm_facts facts;
    bool has_nonprofiled_count;
    uint64_t branch_record_size, type_record_size; /* the least seen */
};

/* The next line that is not blank, without its indentation. */
bool dump_next_line(struct dump *dump, struct slice *line);

/* header.c */

/* Fills the profile's header. */
MUST_CHECK struct error *dump_read_log_header(struct builder *builder, const struct jvm_log *log);

/* record.c */

/* These continue enum record_kind. */
enum {
    RECORD_UNUSED = RECORD_KIND_COUNT, /* known, and of no use to a profile */
    RECORD_UNKNOWN,
};

/* The start of a line such as "  32  bci: 11   JumpData  taken(7)". */
struct record_head {
    uint64_t offset;
    int32_t bci;
    unsigned kind;
    struct slice name, fields;
};

bool record_parse_head(struct slice line, struct record_head *head);

/* Reads the record and its further lines, and adds it to the assembler. */
MUST_CHECK struct error *record_read(struct dump *dump, const struct record_head *head,
                                     const struct bytecode *code);
