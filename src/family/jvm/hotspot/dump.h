/* One JVM's dump while it is read. Shared by the files of this folder. */
#pragma once

#include "family/jvm/cost/flow.h"
#include "family/jvm/family.h"
#include "family/jvm/hotspot/bytecode.h"
#include "family/jvm/hotspot/log.h"
#include "load/builder.h"

/* A row or a method that is named after a lambda class, whose target is known only at the end. */
struct lambda_use {
    const char *key; /* the class's number or address */
    struct row *row; /* NULL for a method */
    size_t method;
};

/* A record's numbers as printed. What they mean depends on the JDK, which shows only at the end. */
struct raw_counts {
    uint64_t count, nonprofiled; /* at a call or a type check */
    uint8_t flags;
};

struct dump {
    struct builder builder;
    struct slice rest; /* the unread text */
    struct buffer unescaped;
    struct hierarchy *hierarchy; /* may be NULL */
    const struct warnings *warnings;
    struct name_table unknown_records; /* the kinds that were warned of */

    struct name_table lambda_targets; /* by key */
    VECTOR(struct lambda_use) lambda_uses;
    VECTOR(struct raw_counts) raw; /* one for each site, in the order that they were read */

    VECTOR(struct step) steps;  /* the bytecodes of all methods, in the order that they were read */
    VECTOR(size_t) step_counts; /* one for each method */

    /* What the dump shows of the VM that wrote it. */
    bool old_layout; /* JDK 21 or earlier */
    bool has_nonprofiled_count, has_recompiled, ran_jvmci;
    uint64_t branch_record_size, type_record_size; /* the least seen */
    size_t most_rows;
};

/* The next line that is not blank, without its indentation. */
bool dump_next_line(struct dump *dump, struct slice *line);

/* Spells dump->builder.name without the VM's escapes, and takes it. */
MUST_CHECK struct error *dump_take_name(struct dump *dump, const char *place, const char **name);

/* header.c */

/* Fills the profile's header. */
MUST_CHECK struct error *dump_read_log_header(struct builder *builder, const struct jvm_log *log);

/* record.c */

enum record_kind {
    RECORD_BRANCH,
    RECORD_JUMP,
    RECORD_SWITCH,
    RECORD_VIRTUAL_CALL,
    RECORD_TYPE_CHECK,
    RECORD_COUNTER,
    RECORD_BITS,
    RECORD_ARRAY_STORE,
    RECORD_ARRAY_LOAD,
    RECORD_UNUSED, /* known, and of no use to a profile */
    RECORD_UNKNOWN,
};

/* The start of a line such as "  32  bci: 11   JumpData  taken(7)". */
struct record_head {
    uint64_t offset;
    int32_t bci;
    enum record_kind kind;
    struct slice name, fields;
};

bool record_parse_head(struct slice line, struct record_head *head);

/* Reads the record and its further lines into a new site, and a new item of dump->raw. */
MUST_CHECK struct error *record_read(struct dump *dump, const struct record_head *head,
                                     const struct bytecode *code);

/* labels.c */

/* Renames the arms of switches on strings, and with a hierarchy those of switches on enums. */
MUST_CHECK struct error *dump_label_switches(struct dump *dump);

/* lambdas.c */

/* Whether a target such as "Integer::valueOf" only converts a lambda's argument or result. */
bool lambda_target_is_boxing(const char *target);

/* Whether the method of a lambda's class that has this name is one that calls its body. */
bool lambda_member_calls_body(struct slice member);

/* Notes the use if `class_name`, as the VM prints it, is a lambda's. Gives its key, or NULL. */
MUST_CHECK struct error *lambda_note_use(struct dump *dump, struct slice class_name,
                                         struct lambda_use use, const char **key);

/* Notes a call that a method of the lambda class makes. `host` is that method's name so far. */
MUST_CHECK struct error *lambda_note_call(struct dump *dump, const char *key, const char *host,
                                          const struct bytecode *call);
MUST_CHECK struct error *lambda_rename_all(struct dump *dump);

/* settle.c: what can be read only when the whole dump is known. */

/* The header holds what a log said of the mode and width. */
MUST_CHECK struct error *dump_settle(struct dump *dump, bool records_exceptions);
