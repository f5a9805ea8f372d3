/* HotSpot's -XX:+PrintMethodData: finding the dumps in a file, and the methods in a dump. */
#include "family/jvm/hotspot/dump.h"

#include "base/limits.h"
#include "family/jvm/hotspot/log.h"
#include "family/jvm/name.h"
#include "load/format.h"
#include "model/combine.h"
#include "model/validate.h"

#define PARTIAL_HINT "; to read a part of a dump, use profdump --partial"

enum { MOST_WIDTH = 8, MOST_CONSTANT_BYTES = 8 << 16, MOST_NAMED_RECORDS = 20 };

bool dump_next_line(struct dump *dump, struct slice *line)
{
    while (take_line(&dump->rest, line)) {
        while (take_prefix(line, "        "))
            continue;
        skip_spaces(line);
        if (!slice_is_empty(*line))
            return true;
    }
    return false;
}

static void dump_deinit(struct dump *dump)
{
    assembler_deinit(&dump->assembler);
    bytecode_decoder_deinit(&dump->decoder);
    name_table_deinit(&dump->unknown_records);
    vector_release(&dump->types);
    vector_release(&dump->callees);
    vector_release(&dump->case_counts);
    vector_release(&dump->traps);
}

/* The method being read. */
struct method {
    int32_t bci;               /* of the last bytecode; -1 before the first */
    struct record_head record; /* the last one that has a place in the layout */
    bool is_open;              /* no separator ends it, so bytecodes may be missing */

    /*
     * A string constant is printed raw, and may hold a line that looks like the next bytecode. If
     * the real one turns up later, what was read from this bci on is dropped.
     */
    int32_t after_string;
};

static struct error *cut_off(const struct dump *dump)
{
    if (dump->input->may_be_partial)
        return NULL;
    return input_error(dump->input, dump->rest.start,
                       "the dump is cut off: it lacks its last line, '" DUMP_LAST_LINE
                       "'" PARTIAL_HINT);
}

static bool take_method_counter(struct dump *dump, const char *name, uint64_t *value)
{
    struct slice unread = dump->rest, line;
    if (dump_next_line(dump, &line) && take_prefix(&line, name)) {
        skip_spaces(&line);
        if (take_unsigned(&line, value))
            return true;
    }
    dump->rest = unread;
    return false;
}

/* Consumes the counters under a method's name. False if they are not all there. */
static bool take_counters(struct dump *dump, struct method_head *head)
{
    uint64_t ignored;
    if (!take_method_counter(dump, FIRST_COUNTER, &ignored) ||
        !take_method_counter(dump, "invocation_counter:", &head->invocations) ||
        !take_method_counter(dump, "backedge_counter:", &head->backedges))
        return false;
    head->has_decompiles = take_method_counter(dump, "decompile_count:", &head->decompiles);
    take_method_counter(dump, "mdo size:", &ignored);
    return true;
}

static struct error *read_method_name(struct dump *dump, struct slice line,
                                      struct method_head *head)
{
    while (take_prefix(&line, "static ") || take_prefix(&line, "final ") ||
           take_prefix(&line, "synchronized ") || take_prefix(&line, "native "))
        continue;
    dump->assembler.place = line.start;
    if (!take_until(&line, "::", &head->holder) || !take_jvm_descriptor(&line, &head->descriptor) ||
        slice_is_empty(line) || slice_is_empty(head->holder))
        return input_error(dump->input, dump->assembler.place,
                           "the dump is damaged: expected Class::method(DESCRIPTOR)");
    head->member = line;
    return NULL;
}

/* Before JDK 25 a string is printed raw, so anything may follow until the next bytecode. */
static struct error *skip_string(struct dump *dump, struct method *method,
                                 const struct bytecode *ldc)
{
    int32_t next = method->bci + (int32_t)bytecode_length(ldc);
    const char *start = dump->rest.start;
    for (struct slice unread = dump->rest, line; dump_next_line(dump, &line); unread = dump->rest) {
        struct bytecode_line code;
        struct record_head head;
        if (record_parse_head(line, &head) ? head.bci == method->bci && head.kind == RECORD_BITS
                                           : bytecode_parse(line, &code) && code.bci == next) {
            dump->rest = unread;
            method->after_string = next;
            return NULL;
        }
        if (dump->rest.start - start > MOST_CONSTANT_BYTES)
            break;
    }
    if (slice_is_empty(dump->rest) &&
        !slice_find((struct slice){start, dump->rest.end}, DUMP_LAST_LINE))
        return cut_off(dump);
    return input_error(dump->input, start,
                       "the dump is damaged or cut off: expected the bytecode at %d", next);
}

/* Gives a string all its lines, and its blanks, up to the line of the bytecode at `next`. */
static void extend_string(const struct dump *dump, struct bytecode *ldc, const char *next)
{
    struct slice *text = &ldc->text;
    if (slice_is_empty(*text) && *text->start == ' ')
        text->start++;
    text->end = MAX_OF(slice_line_start(dump->input->text, next) - 1, text->start);
}

static struct error *add_bytecode(struct dump *dump, struct method *method,
                                  const struct bytecode_line *line, const char *place)
{
    struct assembler *assembler = &dump->assembler;
    struct bytecode code;
    if (line->bci <= method->bci) {
        if (line->bci != method->after_string)
            return input_error(dump->input, place,
                               "the dump is damaged, or mixed with other output: bytecode %d "
                               "follows %d",
                               line->bci, method->bci);
        assembler_drop_from(assembler, line->bci);
    }
    if (method->bci < 0 && place[-1] == '\n')
        dump->facts.old_layout = true; /* JDK 21 began to indent */
    if (line->bci == method->after_string &&
        assembler_last_bytecode(assembler)->constant == LOADS_OBJECT)
        extend_string(dump, assembler_last_bytecode(assembler), place);
    method->bci = line->bci;
    TRY_ALLOCATE(bytecode_decode(&dump->decoder, line, &code));
    TRY(assembler_add_bytecode(assembler, &code));
    return code.constant == LOADS_OBJECT ? skip_string(dump, method, &code) : NULL;
}

static void note_least(uint64_t *least, uint64_t size)
{
    *least = *least ? MIN_OF(*least, size) : size;
}

static struct error *note_unknown_record(struct dump *dump, const struct record_head *head,
                                         const char *place)
{
    struct name_entry *seen =
        name_table_add(&dump->unknown_records, NULL, head->name.start, slice_length(head->name));
    TRY_ALLOCATE(seen);
    if (seen->number++ || dump->unknown_records.length > MOST_NAMED_RECORDS)
        return NULL;
    struct error *message =
        input_error(dump->input, place,
                    "records of the kind '%.*s' are not known to this release, and are left out",
                    SLICE_ARGUMENTS(head->name));
    if (error_is_no_memory(message))
        return message;
    warn_user(dump->warnings, "%s", error_message(message));
    error_destroy(message);
    return NULL;
}

static struct error *add_record(struct dump *dump, struct method *method,
                                const struct record_head *head, const char *place)
{
    if (head->kind != RECORD_BITS && head->offset > method->record.offset) {
        uint64_t size = head->offset - method->record.offset;
        unsigned before = method->record.kind;
        if (before == RECORD_BRANCH)
            note_least(&dump->branch_record_size, size);
        else if (before == RECORD_TYPE_CHECK || before == RECORD_VIRTUAL_CALL)
            note_least(&dump->type_record_size, size);
    }
    if (head->kind != RECORD_BITS)
        method->record = *head;
    if (head->kind == RECORD_UNKNOWN)
        return note_unknown_record(dump, head, place);
    if (head->kind == RECORD_UNUSED ||
        (head->kind == RECORD_ARRAY_LOAD && slice_is_empty(head->fields)))
        return NULL;
    const struct builder *builder = &dump->assembler.builder;
    if (head->bci != method->bci || head->bci < 0 ||
        (builder->sites.length &&
         builder->sites.items[builder->sites.length - 1].index >= head->bci))
        return input_error(builder->input, place,
                           "the dump is damaged: the record for bci %d is not under its bytecode",
                           head->bci);
    dump->assembler.place = place;
    return record_read(dump, head, assembler_last_bytecode(&dump->assembler));
}

/* Reads up to and including the separator. Lines that the program printed meanwhile are skipped. */
static struct error *read_body(struct dump *dump, struct method *method)
{
    const struct input *input = dump->input;
    const char *previous = NULL; /* the line before, if it was skipped */
    method->is_open = true;
    for (struct slice line; dump_next_line(dump, &line);) {
        struct record_head head;
        struct bytecode_line code;
        const char *skipped = NULL;
        TRY(input_check_line(input, line));
        if (record_parse_head(line, &head)) {
            TRY(add_record(dump, method, &head, line.start));
        } else if (bytecode_parse(line, &code)) {
            TRY(add_bytecode(dump, method, &code, line.start));
        } else if (take_suffix(&line, DUMP_SEPARATOR)) {
            method->is_open = false;
            return NULL;
        } else if (slice_starts_with(line, FIRST_COUNTER) && previous && input->may_be_partial) {
            dump->rest.start = previous; /* the name of the next pasted method */
            return NULL;
        } else if (slice_starts_with(line, FIRST_COUNTER) ||
                   (slice_starts_with(line, "not taken(") &&
                    method->record.kind != RECORD_UNKNOWN)) {
            return input_error(input, line.start,
                               "the dump is damaged: lines are missing above this one%s",
                               input->may_be_partial ? "" : PARTIAL_HINT);
        } else {
            skipped = line.start;
        }
        previous = skipped;
    }
    return cut_off(dump);
}

static struct error *read_method(struct dump *dump, struct slice name, struct method_head *head)
{
    struct method method = {.bci = -1, .record.kind = RECORD_UNUSED, .after_string = -1};
    TRY(read_method_name(dump, name, head));
    TRY(assembler_begin_method(&dump->assembler, head));
    TRY(read_body(dump, &method));
    return assembler_end_method(&dump->assembler, !method.is_open);
}

static struct error *read_methods(struct dump *dump)
{
    for (struct slice line; dump_next_line(dump, &line);) {
        struct method_head counters = {0};
        bool started = dump->assembler.builder.profile->methods.length;
        TRY(input_check_line(dump->input, line));
        if (started && slice_starts_with(line, DUMP_LAST_LINE))
            return NULL;
        const char *before = dump->rest.start;
        if (take_counters(dump, &counters))
            TRY(read_method(dump, line, &counters));
        else if (started && (dump->rest.start != before || slice_find(line, "bci: ")))
            return input_error(dump->input, line.start,
                               "the dump is damaged or cut off: expected a method's name and its "
                               "counters");
    }
    return cut_off(dump);
}

/*
 * TypeProfileWidth, from the size of a type record: a header, one or two counts, and two cells a
 * row. A branch record is a header and three cells. 0 if the dump does not show it.
 */
static uint32_t measured_width(const struct dump *dump)
{
    uint64_t cell = dump->branch_record_size == 32 ? 8 : 4;
    uint64_t fixed = dump->branch_record_size - (dump->has_nonprofiled_count ? 1 : 2) * cell;
    if (dump->branch_record_size < 4 * cell || dump->type_record_size <= fixed)
        return 0;
    uint64_t rows = dump->type_record_size - fixed, width = rows / (2 * cell);
    bool fits = rows % (2 * cell) == 0 && width >= dump->assembler.most_rows && width <= MOST_WIDTH;
    return fits ? (uint32_t)width : 0;
}

static struct error *finish(struct dump *dump)
{
    uint32_t width = measured_width(dump);
    if (width)
        dump->assembler.builder.profile->header.producer.type_width = width;
    dump->assembler.place = dump->rest.start;
    return assembler_finish(&dump->assembler, &dump->facts);
}

/* Where the first method's counters are, or NULL. A name in another format cannot span lines. */
static const char *find_counters(struct slice text)
{
    for (struct slice before, line; take_until(&text, FIRST_COUNTER, &before);) {
        struct slice rest = text;
        if (take_line(&text, &line) && (rest = text, take_line(&rest, &line)) &&
            slice_find(line, "invocation_counter:"))
            return before.end;
    }
    return NULL;
}

static bool recognises(struct slice text)
{
    return find_counters(text);
}

/* Each dump in the file is one run. */
struct error *hotspot_load(struct input *input, struct hierarchy *hierarchy,
                           const struct warnings *warnings, struct profile *profile)
{
    strip_line_prefixes(input);
    CLEANUP(profile_deinit) struct profile logged = {.header = {.family = FAMILY_JVM, .runs = 1}};
    CLEANUP(builder_deinit) struct builder log_builder = {.input = input, .profile = &logged};
    struct jvm_log log = jvm_log_read_header(input->text);
    TRY(dump_read_log_header(&log_builder, &log));
    struct jvm_facts facts = {.records_exceptions = jvm_log_flag(&log, "EnableJVMCI", false),
                              .is_partial = input->may_be_partial,
                              .hierarchy = hierarchy};
    if (!slice_is_empty(log.release))
        strip_log_markup(input);
    profile->header = (struct profile_header){.family = FAMILY_JVM};
    struct slice rest = input->text;
    do {
        CLEANUP(profile_deinit) struct profile run = {.header = logged.header};
        CLEANUP(dump_deinit)
        struct dump dump = {.assembler = assembler_for(input, &run),
                            .input = input,
                            .rest = rest,
                            .facts = facts,
                            .warnings = warnings};
        TRY(read_methods(&dump));
        TRY(finish(&dump));
        TRY(combine_append(profile, &run));
        rest = dump.rest;
    } while (slice_find(rest, FIRST_COUNTER));
    unsigned notes = 0;
    return profile->header.runs > 1 ? combine_equal_records(profile, &notes) : NULL;
}

static struct error *load(struct input *input, const struct warnings *warnings,
                          struct profile *profile)
{
    return hotspot_load(input, NULL, warnings, profile);
}

const struct input_format hotspot_input = {MARK_AMID_OUTPUT, recognises, load};
