/*
 * Makes one JVM's profile from its methods' code and raw counts, wherever they were read. For each
 * method: begin it, add each instruction and after it its record, if it has one, and end it. Then
 * finish. The text and the cases of instructions must last until then; all else is copied.
 */
#pragma once

#include "family/jvm/classes/hierarchy.h"
#include "family/jvm/code/bytecode.h"
#include "family/jvm/cost/flow.h"
#include "load/builder.h"

struct method_head {
    struct slice holder, member, descriptor; /* "pkg/Shop" or "pkg.Shop", "cost" and "(I)I" */
    /* Those of the method and of its MethodData together. One that overflowed is 1 << 30 or more.
     */
    uint64_t invocations, backedges;
    uint64_t decompiles;
    bool has_decompiles;
};

/* The kinds of HotSpot's ProfileData that make a site. */
enum record_kind {
    RECORD_BRANCH,
    RECORD_JUMP,
    RECORD_SWITCH,
    RECORD_VIRTUAL_CALL, /* with or without the types of its arguments */
    RECORD_TYPE_CHECK,
    RECORD_COUNTER, /* likewise */
    RECORD_BITS,
    RECORD_ARRAY_STORE,
    RECORD_ARRAY_LOAD,
    RECORD_KIND_COUNT
};

/* A receiver's class, spelled as in a struct bytecode, or with JVMCI a method that was called. */
struct raw_row {
    struct slice holder, member, descriptor;
    size_t dimensions; /* further ones, if `holder` is only the element of an array */
    uint64_t count;
};

typedef SPAN(struct raw_row) raw_row_list;

enum { MOST_RECORD_ROWS = 64 };

/* Counts are the VM's cells as unsigned 32-bit numbers, so one that went below 0 is large. */
struct raw_record {
    enum record_kind kind;
    uint8_t flags;        /* of its header, as they are */
    uint64_t taken;       /* of a branch or a jump */
    uint64_t count;       /* a branch's "not taken", a switch's default, or else the count cell */
    uint64_t nonprofiled; /* the cell that JDK 21 and earlier have if built with JVMCI */
    SPAN(uint64_t) case_counts;  /* one for each case of the switch */
    raw_row_list types, callees; /* the rows that are in use, in the VM's order */
    SPAN(struct slice) traps;    /* reasons, such as "class_check"; "many" for several */
};

/* What the numbers mean depends on the VM, which a dump shows only by its end. */
struct jvm_facts {
    bool old_layout;             /* JDK 21 or earlier */
    bool has_recompiled;         /* some trap has its recompile bit set */
    bool records_exceptions;     /* it runs with EnableJVMCI */
    bool is_partial;             /* methods are missing, so nothing is predicted or estimated */
    bool skips_estimate;         /* C2's dispatch is predicted, and no cost is counted */
    struct hierarchy *hierarchy; /* may be NULL */
};

/* A row or a method that is named after a lambda class, whose target is known only at the end. */
struct lambda_use {
    const char *key; /* the class's number or address */
    struct row *row; /* NULL for a method */
    size_t method;
};

/* What of a record waits for the facts. */
struct raw_counts {
    uint64_t count, nonprofiled;
    uint8_t flags;
};

struct assembler {
    struct builder builder;
    const char *place; /* in the input, for errors; a reader of text keeps it up to date */
    struct buffer unescaped, identity;

    struct profiling_info method; /* the one that was begun */
    const char *lambda_key;       /* of its class, or NULL */
    size_t first_step;

    struct name_table lambda_targets; /* by key */
    VECTOR(struct lambda_use) lambda_uses;
    VECTOR(struct raw_counts) raw; /* one for each site, in the order that they were added */
    VECTOR(struct step) steps;     /* the bytecodes of all methods, likewise */
    VECTOR(size_t) step_counts;    /* one for each method */
    size_t most_rows;
    bool ran_jvmci;
};

/*
 * `profile` is empty but for its header: the family, one run, and what is known of the VM, its
 * flags, its mode and its type width. `input` names the source in errors, and may have no text.
 */
struct assembler assembler_for(struct input *input, struct profile *profile);
void assembler_deinit(struct assembler *assembler);

MUST_CHECK struct error *assembler_begin_method(struct assembler *assembler,
                                                const struct method_head *head);

/* In the order of their bcis. */
MUST_CHECK struct error *assembler_add_bytecode(struct assembler *assembler,
                                                const struct bytecode *code);

/* The method must have one. */
static inline struct bytecode *assembler_last_bytecode(const struct assembler *assembler)
{
    return &assembler->steps.items[assembler->steps.length - 1].code;
}

/* For the last instruction, which has no record yet. */
MUST_CHECK struct error *assembler_add_record(struct assembler *assembler,
                                              const struct raw_record *record);

/* Takes back the method's instructions from `bci` on, and their records. */
void assembler_drop_from(struct assembler *assembler, int32_t bci);

/* If all its instructions were added, they give the method its code size and hash. */
MUST_CHECK struct error *assembler_end_method(struct assembler *assembler, bool has_all_code);

/*
 * Settles the counts, names lambdas and the arms of switches, predicts C2's dispatch, estimates the
 * cost, and validates the records. The profile is then a whole run.
 */
MUST_CHECK struct error *assembler_finish(struct assembler *assembler,
                                          const struct jvm_facts *facts);
