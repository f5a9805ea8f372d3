/* One profile record: the lines under a bytecode. */
#include "family/jvm/hotspot/dump.h"

#include "family/jvm/name.h"

enum { MOST_ROWS = 64 };

static const struct {
    const char *name;
    const struct site_kind *site_kind;
} record_kinds[RECORD_UNUSED] = {
    {"BranchData", SITE_BRANCH},      {"JumpData", SITE_BRANCH},
    {"MultiBranchData", SITE_SWITCH}, {"VirtualCallData", SITE_TYPE},
    {"ReceiverTypeData", SITE_TYPE},  {"CounterData", SITE_CALL},
    {"BitData", SITE_TRAP},           {"ArrayStore", SITE_TYPE},
    {"ArrayLoad", SITE_TRAP},
};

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
    while (head->kind < RECORD_UNUSED && !slice_equals(head->name, record_kinds[head->kind].name))
        head->kind++;
    if (head->kind == RECORD_UNUSED && slice_find_word(head->name, unused_kinds) < 0)
        head->kind = RECORD_UNKNOWN;
    return true;
}

static struct error *damaged(const struct dump *dump, const char *place, const char *expected)
{
    return input_error(dump->builder.input, place, "the dump is damaged or cut off: expected %s",
                       expected);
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
    return input_error(dump->builder.input, fields->start,
                       "the dump is damaged or cut off: expected %s(N)", name);
}

static struct error *expect_counter_line(struct dump *dump, const char *name, uint64_t *value)
{
    struct slice line = {dump->rest.end, dump->rest.end};
    dump_next_line(dump, &line);
    return expect_counter(dump, &line, name, value);
}

static struct raw_counts *last_raw(const struct dump *dump)
{
    return &dump->raw.items[dump->raw.length - 1];
}

/* Consumes the traps and flags that any record may start with. */
static struct error *read_marks(struct dump *dump, struct slice *fields, struct site *site)
{
    struct builder *builder = &dump->builder;
    for (;;) {
        struct slice reason;
        uint64_t flags;
        skip_spaces(fields);
        if (take_counter(fields, "flags", &flags)) {
            last_raw(dump)->flags = (uint8_t)flags;
            skip_spaces(fields);
            /* After JDK 25, "ADDRESS/OFFSET" follows, with no blank before the next field. */
            if (is_digit(slice_peek(*fields)) &&
                !(take_until(fields, "/", &reason) && take_unsigned(fields, &flags)))
                return damaged(dump, fields->start, "ADDRESS/OFFSET after the flags");
        } else if (slice_starts_with(*fields, "trap")) {
            if (!take_until(fields, "(", &reason) || !take_until(fields, ")", &reason) ||
                slice_is_empty(reason))
                return damaged(dump, fields->start, "trap(REASON)");
            dump->has_recompiled |= take_suffix(&reason, " recompiled");
            struct row trap = {.count = 1};
            TRY(builder_unescape(builder, reason, &trap.name));
            if (*trap.name && builder->rows.length < MOST_ROWS &&
                !rows_find((row_list){builder->rows.items, builder->rows.length}, trap.name))
                TRY_ALLOCATE(VECTOR_PUSH(&builder->rows, trap));
        } else {
            return builder_take_rows(builder, &site->traps);
        }
    }
}

static struct error *read_switch(struct dump *dump, struct slice fields,
                                 const struct bytecode *code, struct site *site)
{
    struct builder *builder = &dump->builder;
    struct row fallback = {.name = "default"};
    TRY(expect_counter(dump, &fields, "default_count", &fallback.count));
    for (struct slice rest = code->operands, label; take_switch_label(&rest, &label);) {
        struct row arm = {0};
        if (slice_is_empty(label))
            return damaged(dump, label.start, "a case label");
        TRY(builder_unescape(builder, label, &arm.name));
        TRY(expect_counter_line(dump, "count", &arm.count));
        TRY_ALLOCATE(VECTOR_PUSH(&builder->rows, arm));
    }
    TRY_ALLOCATE(VECTOR_PUSH(&builder->rows, fallback));
    TRY(builder_take_rows(builder, &site->rows));
    site->count = rows_total(site->rows);
    return NULL;
}

/*
 * "'a/B'[]", "{type array int}" or "{type array long}[]". `raw` is the class without the brackets.
 */
static bool put_row_type(struct buffer *out, struct slice text, struct slice *raw)
{
    size_t dimensions = 0;
    while (take_suffix(&text, "[]"))
        dimensions++;
    if (take_prefix(&text, "{type array ") && take_suffix(&text, "}"))
        dimensions++;
    else if (!take_prefix(&text, "'") || !take_suffix(&text, "'"))
        return false;
    *raw = text;
    put_jvm_class(out, text);
    while (dimensions--)
        put_string(out, "[]");
    return !slice_is_empty(text);
}

/* "{method} {0x7f} 'cost' '(I)I' in 'Shop$Toy'" */
static bool put_row_method(struct buffer *out, struct slice text)
{
    struct slice skipped, name, descriptor;
    if (!take_until(&text, "'", &skipped) || !take_until(&text, "' '", &name) ||
        !take_until(&text, "' in '", &descriptor) || !take_suffix(&text, "'"))
        return false;
    put_jvm_class(out, text);
    put_char(out, '.');
    put_slice(out, name);
    return put_jvm_signature(out, descriptor);
}

/* The ratio after a row's count is wrong at a type check, so only the count is read. */
static struct error *read_rows(struct dump *dump, uint64_t count, bool of_methods, row_list *rows)
{
    struct builder *builder = &dump->builder;
    if (count > MOST_ROWS)
        return damaged(dump, dump->rest.start, "no more rows than a VM keeps");
    *rows = (row_list){arena_allocate(&builder->profile->arena, (size_t)count, sizeof *rows->items),
                       (size_t)count};
    TRY_ALLOCATE(rows->items);
    FOR_EACH (row, *rows) {
        struct slice line = {dump->rest.end, dump->rest.end}, numbers, raw = line;
        const char *key;
        dump_next_line(dump, &line);
        if (!take_after_last(&line, '(', &numbers) || !take_unsigned(&numbers, &row->count) ||
            row->count > UINT32_MAX || !take_suffix(&numbers, ")") ||
            !(of_methods ? put_row_method(&builder->name, line)
                         : put_row_type(&builder->name, line, &raw)))
            return damaged(dump, line.start, "a row such as 'pkg/Type'(COUNT RATIO)");
        TRY(dump_take_name(dump, line.start, &row->name));
        TRY(lambda_note_use(dump, raw, (struct lambda_use){.row = row}, &key));
    }
    return NULL;
}

static struct error *read_types(struct dump *dump, struct slice fields, struct site *site)
{
    uint64_t rows = 0;
    TRY(expect_counter(dump, &fields, "count", &last_raw(dump)->count));
    if (take_counter(&fields, "nonprofiled_count", &last_raw(dump)->nonprofiled))
        dump->has_nonprofiled_count = dump->old_layout = true;
    TRY(expect_counter(dump, &fields, "entries", &rows));
    TRY(read_rows(dump, rows, false, &site->rows));
    dump->most_rows = MAX_OF(dump->most_rows, site->rows.length);
    struct slice unread = dump->rest, line;
    if (dump_next_line(dump, &line) && take_counter(&line, "method_entries", &rows))
        return read_rows(dump, rows, true, &site->callees);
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

static struct error *read_counts(struct dump *dump, enum record_kind kind, struct slice fields,
                                 const struct bytecode *code, struct site *site)
{
    site->known = site->kind == SITE_TRAP ? 0 : SITE_HAS_COUNT;
    if (kind == RECORD_BRANCH && slice_is_empty(fields)) /* after JDK 25, flags end the line */
        dump_next_line(dump, &fields);
    if (kind == RECORD_ARRAY_STORE)
        TRY(find_element_fields(dump, &fields));
    if (site->kind == SITE_BRANCH) {
        site->known |= SITE_HAS_TAKEN;
        TRY(expect_counter(dump, &fields, "taken", &site->taken));
        if (kind == RECORD_BRANCH)
            TRY(expect_counter_line(dump, "not taken", &site->count));
        site->count += site->taken;
    } else if (site->kind == SITE_SWITCH) {
        return read_switch(dump, fields, code, site);
    } else if (site->kind == SITE_TYPE) {
        return read_types(dump, fields, site);
    } else if (site->kind == SITE_CALL) {
        return expect_counter(dump, &fields, "count", &site->count);
    }
    return NULL;
}

struct error *record_read(struct dump *dump, const struct record_head *head,
                          const struct bytecode *code)
{
    struct builder *builder = &dump->builder;
    struct site site = {.index = head->bci, .kind = record_kinds[head->kind].site_kind};
    struct slice fields = head->fields;
    TRY_ALLOCATE(VECTOR_PUSH(&dump->raw, (struct raw_counts){0}));
    TRY(read_marks(dump, &fields, &site));
    TRY(read_counts(dump, head->kind, fields, code, &site));
    put_bytecode_op(&builder->name, code);
    TRY(dump_take_name(dump, head->fields.start, &site.op));
    TRY_ALLOCATE(VECTOR_PUSH(&builder->sites, site));
    return NULL;
}
