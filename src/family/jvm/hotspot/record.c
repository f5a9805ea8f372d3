/* One profile record: the lines under a bytecode. */
#include "family/jvm/hotspot/dump.h"

#include "family/jvm/name.h"

/* By enum record_kind. */
static const char *const record_names[RECORD_KIND_COUNT] = {
    "BranchData",  "JumpData", "MultiBranchData", "VirtualCallData", "ReceiverTypeData",
    "CounterData", "BitData",  "ArrayStore",      "ArrayLoad"};

/* Subroutines, changed arguments, and types for speculation. A site repeats a speculative trap. */
static const char *const unused_kinds[] = {"RetData", "ArgInfoData", "ParametersTypeData",
                                           "SpeculativeTrapData", NULL};

bool record_parse_head(struct slice line, struct record_head *head)
{
    if (!take_unsigned(&line, &head->offset))
        return false;
    skip_spaces(&line);
    if (!take_prefix(&line, "bci:"))
        return false;
    skip_spaces(&line);
    if (!take_int32(&line, &head->bci))
        return false;
    skip_spaces(&line);
    head->fields = line;
    take_item(&head->fields, " ", &head->name);
    skip_spaces(&head->fields);
    head->kind = 0;
    while (head->kind < RECORD_UNUSED && !slice_equals(head->name, record_names[head->kind]))
        head->kind++;
    if (head->kind == RECORD_UNUSED && slice_find_word(head->name, unused_kinds) < 0)
        head->kind = RECORD_UNKNOWN;
    return true;
}

static struct error *damaged(const struct dump *dump, const char *place, const char *expected)
{
    return input_error(dump->input, place, "the dump is damaged or cut off: expected %s", expected);
}

/* Consumes "NAME(N)". A counter is 32 bits wide, and some VMs print it signed. */
static bool take_counter(struct slice *fields, const char *name, uint64_t *value)
{
    struct slice rest = *fields;
    skip_spaces(&rest);
    if (!take_prefix(&rest, name) || !take_prefix(&rest, "("))
        return false;
    bool negative = take_prefix(&rest, "-");
    if (!take_unsigned(&rest, value) || *value > UINT32_MAX || !take_prefix(&rest, ")"))
        return false;
    if (negative)
        *value = (uint32_t) - *value;
    *fields = rest;
    return true;
}

static struct error *expect_counter(struct dump *dump, struct slice *fields, const char *name,
                                    uint64_t *value)
{
    if (take_counter(fields, name, value))
        return NULL;
    skip_spaces(fields);
    return input_error(dump->input, fields->start, "the dump is damaged or cut off: expected %s(N)",
                       name);
}

static struct error *expect_counter_line(struct dump *dump, const char *name, uint64_t *value)
{
    struct slice line = {dump->rest.end, dump->rest.end};
    dump_next_line(dump, &line);
    return expect_counter(dump, &line, name, value);
}

/* Consumes the traps and flags that any record may start with. */
static struct error *read_marks(struct dump *dump, struct slice *fields, struct raw_record *record)
{
    for (;;) {
        struct slice reason;
        uint64_t flags;
        skip_spaces(fields);
        if (take_counter(fields, "flags", &flags)) {
            record->flags = (uint8_t)flags;
            skip_spaces(fields);
            /* After JDK 25, "ADDRESS/OFFSET" follows, with no blank before the next field. */
            if (is_digit(slice_peek(*fields)) &&
                !(take_until(fields, "/", &reason) && take_unsigned(fields, &flags)))
                return damaged(dump, fields->start, "ADDRESS/OFFSET after the flags");
        } else if (slice_starts_with(*fields, "trap")) {
            if (!take_until(fields, "(", &reason) || !take_until(fields, ")", &reason) ||
                slice_is_empty(reason))
                return damaged(dump, fields->start, "trap(REASON)");
            dump->facts.has_recompiled |= take_suffix(&reason, " recompiled");
            TRY_ALLOCATE(VECTOR_PUSH(&dump->traps, reason));
        } else {
            return NULL;
        }
    }
}

static struct error *read_switch(struct dump *dump, struct slice fields,
                                 const struct bytecode *code, struct raw_record *record)
{
    size_t cases = traits_of(code)->group == GROUP_SWITCH ? code->cases.length : 0;
    TRY(expect_counter(dump, &fields, "default_count", &record->count));
    while (dump->case_counts.length < cases) {
        uint64_t count = 0;
        TRY(expect_counter_line(dump, "count", &count));
        TRY_ALLOCATE(VECTOR_PUSH(&dump->case_counts, count));
    }
    return NULL;
}

/* "'a/B'[]", "{type array int}" or "{type array long}[]" */
static bool parse_row_type(struct slice text, struct raw_row *row)
{
    while (take_suffix(&text, "[]"))
        row->dimensions++;
    if (take_prefix(&text, "{type array ") && take_suffix(&text, "}"))
        row->dimensions++;
    else if (!take_prefix(&text, "'") || !take_suffix(&text, "'"))
        return false;
    row->holder = text;
    return !slice_is_empty(text);
}

/* "{method} {0x7f} 'cost' '(I)I' in 'Shop$Toy'" */
static bool parse_row_method(struct slice text, struct raw_row *row)
{
    struct slice skipped;
    if (!take_until(&text, "'", &skipped) || !take_until(&text, "' '", &row->member) ||
        !take_until(&text, "' in '", &row->descriptor) || !take_suffix(&text, "'"))
        return false;
    row->holder = text;
    return put_jvm_signature(NULL, row->descriptor);
}

/* The ratio after a row's count is wrong at a type check, so only the count is read. */
static struct error *read_rows(struct dump *dump, uint64_t count, bool of_methods)
{
    if (count > MOST_RECORD_ROWS)
        return damaged(dump, dump->rest.start, "no more rows than a VM keeps");
    while (count--) {
        struct slice line = {dump->rest.end, dump->rest.end}, numbers;
        struct raw_row row = {0};
        dump_next_line(dump, &line);
        if (!take_after_last(&line, '(', &numbers) || !take_unsigned(&numbers, &row.count) ||
            row.count > UINT32_MAX || !take_suffix(&numbers, ")") ||
            !(of_methods ? parse_row_method(line, &row) : parse_row_type(line, &row)))
            return damaged(dump, line.start, "a row such as 'pkg/Type'(COUNT RATIO)");
        TRY_ALLOCATE(of_methods ? VECTOR_PUSH(&dump->callees, row)
                                : VECTOR_PUSH(&dump->types, row));
    }
    return NULL;
}

static struct error *read_types(struct dump *dump, struct slice fields, struct raw_record *record)
{
    uint64_t rows = 0;
    TRY(expect_counter(dump, &fields, "count", &record->count));
    if (take_counter(&fields, "nonprofiled_count", &record->nonprofiled))
        dump->has_nonprofiled_count = dump->facts.old_layout = true;
    TRY(expect_counter(dump, &fields, "entries", &rows));
    TRY(read_rows(dump, rows, false));
    struct slice unread = dump->rest, line;
    if (dump_next_line(dump, &line) && take_counter(&line, "method_entries", &rows))
        return read_rows(dump, rows, true);
    dump->rest = unread;
    return NULL;
}

/* The array's type comes first, and then "element (null seen)  count(0) entries(1)". */
static struct error *find_element_fields(struct dump *dump, struct slice *fields)
{
    if (!dump_next_line(dump, fields) || !take_prefix(fields, "array") ||
        !dump_next_line(dump, fields) || !take_prefix(fields, "element"))
        return damaged(dump, fields->start, "the lines 'array' and 'element'");
    take_prefix(fields, " (null seen)");
    if (slice_is_empty(*fields))
        dump_next_line(dump, fields);
    return NULL;
}

static struct error *read_counts(struct dump *dump, struct slice fields,
                                 const struct bytecode *code, struct raw_record *record)
{
    switch (record->kind) {
    case RECORD_BRANCH:
        if (slice_is_empty(fields)) /* after JDK 25, flags end the line */
            dump_next_line(dump, &fields);
        TRY(expect_counter(dump, &fields, "taken", &record->taken));
        return expect_counter_line(dump, "not taken", &record->count);
    case RECORD_JUMP:
        return expect_counter(dump, &fields, "taken", &record->taken);
    case RECORD_SWITCH:
        return read_switch(dump, fields, code, record);
    case RECORD_ARRAY_STORE:
        TRY(find_element_fields(dump, &fields));
        return read_types(dump, fields, record);
    case RECORD_VIRTUAL_CALL:
    case RECORD_TYPE_CHECK:
        return read_types(dump, fields, record);
    case RECORD_COUNTER:
        return expect_counter(dump, &fields, "count", &record->count);
    default:
        return NULL;
    }
}

struct error *record_read(struct dump *dump, const struct record_head *head,
                          const struct bytecode *code)
{
    struct raw_record record = {.kind = (enum record_kind)head->kind};
    struct slice fields = head->fields;
    dump->types.length = dump->callees.length = dump->case_counts.length = dump->traps.length = 0;
    TRY(read_marks(dump, &fields, &record));
    TRY(read_counts(dump, fields, code, &record));
    record.types = (raw_row_list){dump->types.items, dump->types.length};
    record.callees = (raw_row_list){dump->callees.items, dump->callees.length};
    record.case_counts.items = dump->case_counts.items;
    record.case_counts.length = dump->case_counts.length;
    record.traps.items = dump->traps.items;
    record.traps.length = dump->traps.length;
    return assembler_add_record(&dump->assembler, &record);
}
