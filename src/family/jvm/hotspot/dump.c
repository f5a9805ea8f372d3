/* HotSpot's -XX:+PrintMethodData: finding the dumps in a file, and the methods in a dump. */
#include "family/jvm/hotspot/dump.h"

#include "base/escape.h"
#include "base/hash.h"
#include "base/limits.h"
#include "family/jvm/hotspot/log.h"
#include "family/jvm/name.h"
#include "load/format.h"
#include "model/combine.h"
#include "model/validate.h"

#define PARTIAL_HINT "; to read a part of a dump, use profdump --partial"

enum { STUCK_COUNTER = 1 << 30, MOST_CONSTANT_BYTES = 8 << 16, MOST_NAMED_RECORDS = 20 };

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

struct error *dump_take_name(struct dump *dump, const char *place, const char **name)
{
    struct buffer *raw = &dump->builder.name, plain = dump->unescaped;
    const char *text = buffer_string(raw);
    TRY(buffer_status(raw));
    plain.length = 0;
    put_unescaped(&plain, (struct slice){text, text + raw->length});
    dump->unescaped = *raw;
    *raw = plain;
    return builder_take_name(&dump->builder, place, name);
}

static void dump_deinit(struct dump *dump)
{
    builder_deinit(&dump->builder);
    buffer_deinit(&dump->unescaped);
    name_table_deinit(&dump->lambda_targets);
    name_table_deinit(&dump->unknown_records);
    vector_release(&dump->lambda_uses);
    vector_release(&dump->raw);
    vector_release(&dump->steps);
    vector_release(&dump->step_counts);
}

/* The method being read. */
struct method {
    struct profiling_info info;
    const char *lambda_key;
    struct bytecode code;      /* the last one; its bci is -1 before the first */
    struct record_head record; /* the last one that has a place in the layout */
    struct buffer *identity;
    bool is_open; /* no separator ends it, so bytecodes may be missing */

    /*
     * A string constant is printed raw, and may hold a line that looks like the next bytecode. If
     * the real one turns up later, what was read since this point is dropped.
     */
    struct {
        int32_t bci;
        size_t sites, steps, identity;
    } after_string;
};

static struct error *cut_off(const struct dump *dump)
{
    if (dump->builder.input->may_be_partial)
        return NULL;
    return input_error(dump->builder.input, dump->rest.start,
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
static bool take_counters(struct dump *dump, struct profiling_info *info)
{
    uint64_t ignored;
    if (!take_method_counter(dump, FIRST_COUNTER, &ignored) ||
        !take_method_counter(dump, "invocation_counter:", &info->invocations) ||
        !take_method_counter(dump, "backedge_counter:", &info->backedges))
        return false;
    info->known = INFO_HAS_INVOCATIONS | INFO_HAS_BACKEDGES;
    if (take_method_counter(dump, "decompile_count:", &info->decompiles))
        info->known |= INFO_HAS_DECOMPILES;
    take_method_counter(dump, "mdo size:", &ignored);
    uint64_t calls = info->invocations, loops = info->backedges;
    info->wrapped = calls >= STUCK_COUNTER || loops >= STUCK_COUNTER;
    /* A fifth of the default tier 4 thresholds, which is the VM's own test. */
    info->mature = (uint8_t)tristate_of(calls >= 1000 || loops >= 8000 ||
                                        (calls >= 120 && calls + loops >= 3000));
    return true;
}

static struct error *read_method_name(struct dump *dump, struct slice line, struct method *method)
{
    struct builder *builder = &dump->builder;
    struct slice holder;
    while (take_prefix(&line, "static ") || take_prefix(&line, "final ") ||
           take_prefix(&line, "synchronized ") || take_prefix(&line, "native "))
        continue;
    const char *place = line.start;
    if (!take_until(&line, "::", &holder) || !put_vm_method(&builder->name, holder, line))
        return input_error(builder->input, place,
                           "the dump is damaged: expected Class::method(DESCRIPTOR)");
    TRY(dump_take_name(dump, place, &method->info.name));
    dump->ran_jvmci |= slice_starts_with(holder, "jdk.vm.ci.hotspot.");
    return lambda_note_use(dump, holder,
                           (struct lambda_use){.method = builder->profile->methods.length},
                           &method->lambda_key);
}

/* Before JDK 25 a string is printed raw, so anything may follow until the next bytecode. */
static struct error *skip_string(struct dump *dump, struct method *method)
{
    int32_t next = method->code.bci + (int32_t)bytecode_length(&method->code);
    const char *start = dump->rest.start;
    for (struct slice unread = dump->rest, line; dump_next_line(dump, &line); unread = dump->rest) {
        struct bytecode code;
        struct record_head head;
        if (record_parse_head(line, &head)
                ? head.bci == method->code.bci && head.kind == RECORD_BITS
                : bytecode_parse(line, &code) && code.bci == next) {
            dump->rest = unread;
            method->after_string.bci = next;
            method->after_string.sites = dump->builder.sites.length;
            method->after_string.steps = dump->steps.length;
            method->after_string.identity = method->identity->length;
            return NULL;
        }
        if (dump->rest.start - start > MOST_CONSTANT_BYTES)
            break;
    }
    if (slice_is_empty(dump->rest) &&
        !slice_find((struct slice){start, dump->rest.end}, DUMP_LAST_LINE))
        return cut_off(dump);
    return input_error(dump->builder.input, start,
                       "the dump is damaged or cut off: expected the bytecode at %d", next);
}

static struct error *add_bytecode(struct dump *dump, struct method *method,
                                  const struct bytecode *code, const char *place)
{
    if (code->bci <= method->code.bci) {
        if (code->bci != method->after_string.bci)
            return input_error(dump->builder.input, place,
                               "the dump is damaged, or mixed with other output: bytecode %d "
                               "follows %d",
                               code->bci, method->code.bci);
        dump->raw.length -= dump->builder.sites.length - method->after_string.sites;
        dump->builder.sites.length = method->after_string.sites;
        dump->steps.length = method->after_string.steps;
        method->identity->length = method->after_string.identity;
    }
    if (method->code.bci < 0 && place[-1] == '\n')
        dump->old_layout = true; /* JDK 21 began to indent */
    method->code = *code;
    TRY_ALLOCATE(VECTOR_PUSH(&dump->steps, (struct step){.code = *code}));
    put_bytecode_identity(method->identity, code);
    if (method->lambda_key && slice_starts_with(code->opcode, "invoke"))
        TRY(lambda_note_call(dump, method->lambda_key, method->info.name, code));
    return code->is_object ? skip_string(dump, method) : NULL;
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
        input_error(dump->builder.input, place,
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
        enum record_kind before = method->record.kind;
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
    struct builder *builder = &dump->builder;
    if (head->bci != method->code.bci || head->bci < 0 ||
        (builder->sites.length &&
         builder->sites.items[builder->sites.length - 1].index >= head->bci))
        return input_error(builder->input, place,
                           "the dump is damaged: the record for bci %d is not under its bytecode",
                           head->bci);
    return record_read(dump, head, &method->code);
}

/* Reads up to and including the separator. Lines that the program printed meanwhile are skipped. */
static struct error *read_body(struct dump *dump, struct method *method)
{
    const struct input *input = dump->builder.input;
    const char *previous = NULL; /* the line before, if it was skipped */
    method->is_open = true;
    for (struct slice line; dump_next_line(dump, &line);) {
        struct record_head head;
        struct bytecode code;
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

static struct error *read_method(struct dump *dump, struct slice name,
                                 const struct profiling_info *counters, struct buffer *identity)
{
    struct method method = {.info = *counters,
                            .code.bci = -1,
                            .record.kind = RECORD_UNUSED,
                            .identity = identity,
                            .after_string.bci = -1};
    size_t first_step = dump->steps.length;
    identity->length = 0;
    TRY(read_method_name(dump, name, &method));
    TRY(read_body(dump, &method));
    TRY(buffer_status(identity));
    if (method.code.bci >= 0 && !method.is_open) {
        method.info.known |= INFO_HAS_CODE_SIZE | INFO_HAS_CODE_HASH;
        method.info.code_size = (uint32_t)method.code.bci + bytecode_length(&method.code);
        method.info.code_hash = (uint32_t)hash_bytes(identity->data, identity->length, 0);
    }
    TRY(builder_take_sites(&dump->builder, &method.info));
    TRY_ALLOCATE(VECTOR_PUSH(&dump->step_counts, dump->steps.length - first_step) &&
                 VECTOR_PUSH(&dump->builder.profile->methods, method.info));
    return NULL;
}

static struct error *read_methods(struct dump *dump)
{
    CLEANUP(buffer_deinit) struct buffer identity = {0};
    for (struct slice line; dump_next_line(dump, &line);) {
        struct profiling_info counters = {0};
        bool started = dump->builder.profile->methods.length;
        TRY(input_check_line(dump->builder.input, line));
        if (started && slice_starts_with(line, DUMP_LAST_LINE))
            return NULL;
        const char *before = dump->rest.start;
        if (take_counters(dump, &counters))
            TRY(read_method(dump, line, &counters, &identity));
        else if (started && (dump->rest.start != before || slice_find(line, "bci: ")))
            return input_error(dump->builder.input, line.start,
                               "the dump is damaged or cut off: expected a method's name and its "
                               "counters");
    }
    return cut_off(dump);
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
    bool records_exceptions = jvm_log_flag(&log, "EnableJVMCI", false);
    if (!slice_is_empty(log.release))
        strip_log_markup(input);
    profile->header = (struct profile_header){.family = FAMILY_JVM};
    struct slice rest = input->text;
    do {
        CLEANUP(profile_deinit) struct profile run = {.header = logged.header};
        CLEANUP(dump_deinit)
        struct dump dump = {.builder = {.input = input, .profile = &run},
                            .rest = rest,
                            .hierarchy = hierarchy,
                            .warnings = warnings};
        TRY(read_methods(&dump));
        TRY(dump_settle(&dump, records_exceptions));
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
