/* A site from a record's raw numbers. Those that depend on the VM wait for settle.c. */
#include "family/jvm/code/stages.h"

#include "family/jvm/family.h"
#include "family/jvm/name.h"

static const struct site_kind *const site_kinds[RECORD_KIND_COUNT] = {
    [RECORD_BRANCH] = SITE_BRANCH,   [RECORD_JUMP] = SITE_BRANCH,
    [RECORD_SWITCH] = SITE_SWITCH,   [RECORD_VIRTUAL_CALL] = SITE_TYPE,
    [RECORD_TYPE_CHECK] = SITE_TYPE, [RECORD_COUNTER] = SITE_CALL,
    [RECORD_BITS] = SITE_TRAP,       [RECORD_ARRAY_STORE] = SITE_TYPE,
    [RECORD_ARRAY_LOAD] = SITE_TRAP,
};

static struct error *name_traps(struct assembler *assembler, const struct raw_record *record,
                                row_list *traps)
{
    struct builder *builder = &assembler->builder;
    FOR_EACH (reason, record->traps) {
        struct row trap = {.count = 1};
        put_slice(&builder->name, *reason);
        TRY(assembler_take_name(assembler, &trap.name));
        if (*trap.name && builder->rows.length < MOST_RECORD_ROWS &&
            !rows_find((row_list){builder->rows.items, builder->rows.length}, trap.name))
            TRY_ALLOCATE(VECTOR_PUSH(&builder->rows, trap));
    }
    return builder_take_rows(builder, traps);
}

static struct error *name_arms(struct assembler *assembler, const struct raw_record *record,
                               row_list *arms)
{
    struct builder *builder = &assembler->builder;
    const struct bytecode *code = assembler_last_bytecode(assembler);
    if (traits_of(code)->group != GROUP_SWITCH || code->cases.length != record->case_counts.length)
        return input_error(builder->input, assembler->place,
                           "the counts of a switch do not fit the bytecode at %d", code->bci);
    for (size_t i = 0; i < code->cases.length; i++) {
        struct row arm = {.count = record->case_counts.items[i]};
        put_signed(&builder->name, code->cases.items[i].key);
        TRY(builder_take_name(builder, assembler->place, &arm.name));
        TRY_ALLOCATE(VECTOR_PUSH(&builder->rows, arm));
    }
    struct row fallback = {.name = "default", .count = record->count};
    TRY_ALLOCATE(VECTOR_PUSH(&builder->rows, fallback));
    return builder_take_rows(builder, arms);
}

static struct error *name_rows(struct assembler *assembler, raw_row_list raw_rows, row_list *rows)
{
    struct builder *builder = &assembler->builder;
    *rows = (row_list){
        arena_allocate(&builder->profile->arena, raw_rows.length, sizeof *rows->items), 0};
    TRY_ALLOCATE(rows->items);
    FOR_EACH (raw, raw_rows) {
        struct row *row = &rows->items[rows->length++];
        bool is_method = !slice_is_empty(raw->member);
        const char *key;
        *row = (struct row){.count = raw->count};
        put_bytecode_class(&builder->name, raw->holder);
        for (size_t i = 0; i < raw->dimensions; i++)
            put_string(&builder->name, "[]");
        if (is_method) {
            put_char(&builder->name, '.');
            put_slice(&builder->name, raw->member);
            put_jvm_signature(&builder->name, raw->descriptor);
        }
        TRY(assembler_take_name(assembler, &row->name));
        if (!is_method)
            TRY(lambda_note_use(assembler, raw->holder, (struct lambda_use){.row = row}, &key));
    }
    return NULL;
}

static struct error *set_counts(struct assembler *assembler, const struct raw_record *record,
                                struct site *site)
{
    site->known = site->kind == SITE_TRAP ? 0 : SITE_HAS_COUNT;
    if (site->kind == SITE_BRANCH) {
        site->known |= SITE_HAS_TAKEN;
        site->taken = record->taken;
        site->count = record->taken + (record->kind == RECORD_BRANCH ? record->count : 0);
    } else if (site->kind == SITE_SWITCH) {
        TRY(name_arms(assembler, record, &site->rows));
        site->count = rows_total(site->rows);
    } else if (site->kind == SITE_TYPE) {
        TRY(name_rows(assembler, record->types, &site->rows));
        assembler->most_rows = MAX_OF(assembler->most_rows, site->rows.length);
        if (record->callees.length)
            TRY(name_rows(assembler, record->callees, &site->callees));
    } else if (site->kind == SITE_CALL) {
        site->count = record->count;
    }
    return NULL;
}

struct error *assembler_add_record(struct assembler *assembler, const struct raw_record *record)
{
    const struct bytecode *code = assembler_last_bytecode(assembler);
    struct site site = {.index = code->bci, .kind = site_kinds[record->kind]};
    struct raw_counts raw = {record->count, record->nonprofiled, record->flags};
    TRY(name_traps(assembler, record, &site.traps));
    TRY(set_counts(assembler, record, &site));
    put_bytecode_op(&assembler->builder.name, code);
    TRY(assembler_take_name(assembler, &site.op));
    TRY_ALLOCATE(VECTOR_PUSH(&assembler->raw, raw) && VECTOR_PUSH(&assembler->builder.sites, site));
    return NULL;
}
