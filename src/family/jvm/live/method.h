/* One method of a running JVM, copied out of it. What does not hold together fails the read. */
#pragma once

#include "family/jvm/code/assembler.h"
#include "family/jvm/live/classes.h"
#include "family/jvm/live/pool.h"

struct live_line {
    int32_t bci, line;
};

struct live_step {
    struct bytecode code;
    struct raw_record *record; /* may be NULL */
    int32_t line;              /* or WHOLE */
};

/* All that it points to is in the arena of the symbols. */
struct live_method {
    const struct live_class *class;
    struct method_head head;
    struct slice source_file;
    unsigned tier;
    SPAN(struct live_step) steps;
    SPAN(const struct live_class *) receivers; /* those that its records name */
    row_list traps;                            /* how often, by reason */
    bool has_recompiled;
};

/* Set the first two, and zero the rest. */
struct method_reader {
    struct live_symbols symbols;
    const live_class_list *classes;
    struct buffer code;
    VECTOR(struct live_line) lines;
    VECTOR(struct live_step) steps;
    VECTOR(const struct live_class *) receivers;
};

void method_reader_deinit(struct method_reader *reader);

/* The names in `head`, and reader->lines. */
MUST_CHECK struct error *method_read_names(struct method_reader *reader, uint64_t address,
                                           struct method_head *head);

/* By reader->lines; WHOLE if they do not say. */
int32_t method_line_at(const struct method_reader *reader, int64_t bci);

/* Of a method that has a MethodData. Set method->class, and zero the rest. */
MUST_CHECK struct error *method_read(struct method_reader *reader, uint64_t address,
                                     struct live_method *method);

/* records.c: gives each of reader->steps its record from the MethodData at `data`. */
MUST_CHECK struct error *method_read_records(struct method_reader *reader, uint64_t data,
                                             struct live_method *method);
