/* The records of a MethodData: each is a header and then cells of one word, with 32-bit counts. */
#include "family/jvm/live/method.h"

#include <stdlib.h>

enum { MOST_DATA_BYTES = 1 << 24 };

struct walk {
    struct method_reader *reader;
    struct vm *vm;
    struct live_method *method;
    uint64_t next; /* the address of the next header or cell */
};

static uint64_t take_cell(struct walk *walk)
{
    walk->next += REMOTE_WORD;
    return remote_word(&walk->vm->remote, walk->next - REMOTE_WORD);
}

static uint64_t take_count(struct walk *walk)
{
    return take_cell(walk) & UINT32_MAX;
}

static void skip_cells(struct walk *walk, uint64_t count)
{
    walk->next += count * REMOTE_WORD;
}

static bool is_tag(const struct walk *walk, uint64_t header, enum vm_fact tag)
{
    return vm_get(walk->vm, header, AT_RECORD_TAG) == walk->vm->facts[tag];
}

/* A class that is not listed was loaded or unloaded just now. Its row is left out. */
static struct error *take_receivers(struct walk *walk, struct raw_record *record)
{
    struct method_reader *reader = walk->reader;
    struct raw_row rows[MOST_TYPE_ROWS];
    raw_row_list used = {rows, 0};
    record->count = take_count(walk);
    record->nonprofiled = walk->vm->has_nonprofiled_count ? take_count(walk) : 0;
    for (uint32_t i = 0; i < walk->vm->type_rows; i++) {
        const struct live_class *class = live_classes_find(reader->classes, take_cell(walk));
        uint64_t count = take_count(walk);
        if (!class)
            continue;
        struct slice name = symbol_text(&reader->symbols, class->name), none = slice_of("");
        remote_expect(&walk->vm->remote, !slice_is_empty(name));
        rows[used.length++] = (struct raw_row){name, none, none, 0, count};
        TRY_ALLOCATE(VECTOR_PUSH(&reader->receivers, class));
    }
    TRY_ALLOCATE(ARENA_COPY_LIST(&reader->symbols.arena, &record->types, used));
    return NULL;
}

/* The number of cells, and then a count and a displacement for the default and for each case. */
static void take_arms(struct walk *walk, const struct bytecode *code, struct raw_record *record)
{
    size_t cases = code->cases.length;
    remote_expect(&walk->vm->remote, take_count(walk) == 2 * (cases + 1));
    record->count = take_count(walk);
    skip_cells(walk, 1);
    record->case_counts.items =
        live_symbols_allocate(&walk->reader->symbols, cases, sizeof(uint64_t));
    record->case_counts.length = cases;
    FOR_EACH (count, record->case_counts) {
        *count = take_count(walk);
        skip_cells(walk, 1);
    }
}

/* False if the record is not of the kind that the instruction has. */
static bool find_kind(const struct walk *walk, uint64_t header, const struct bytecode *code,
                      enum record_kind *kind)
{
    enum opcode_group group = traits_of(code)->group;
    bool is_jump = traits_of(code)->operands == OPERANDS_TARGET && group != GROUP_IF;
    bool is_check = group == GROUP_CHECK || code->opcode == OPCODE_AASTORE;
    bool has_receiver =
        code->opcode == OPCODE_INVOKEVIRTUAL || code->opcode == OPCODE_INVOKEINTERFACE;
    const struct {
        enum vm_fact tag;
        enum record_kind kind;
        bool fits;
    } kinds[] = {{AT_TAG_BRANCH, RECORD_BRANCH, group == GROUP_IF},
                 {AT_TAG_JUMP, RECORD_JUMP, is_jump},
                 {AT_TAG_SWITCH, RECORD_SWITCH, group == GROUP_SWITCH},
                 {AT_TAG_VIRTUAL_CALL, RECORD_VIRTUAL_CALL, has_receiver},
                 {AT_TAG_TYPED_VIRTUAL_CALL, RECORD_VIRTUAL_CALL, has_receiver},
                 {AT_TAG_COUNTER, RECORD_COUNTER, group == GROUP_CALL},
                 {AT_TAG_TYPED_CALL, RECORD_COUNTER, group == GROUP_CALL},
                 {AT_TAG_TYPE_CHECK, RECORD_TYPE_CHECK, is_check},
                 {AT_TAG_BITS, RECORD_BITS, true}};
    for (size_t i = 0; i < LENGTH_OF(kinds); i++) {
        if (kinds[i].fits && is_tag(walk, header, kinds[i].tag)) {
            *kind = kinds[i].kind;
            return true;
        }
    }
    return false;
}

/* The top bit says that the trap led to a recompilation. The rest is its reason, or all ones. */
static const char *trap_reason(struct walk *walk, uint64_t header)
{
    uint64_t state = vm_get(walk->vm, header, AT_RECORD_TRAPS), reason = state & INT32_MAX;
    walk->method->has_recompiled |= state != reason;
    if (!state)
        return NULL;
    const char *name = reason == INT32_MAX     ? "many"
                       : reason < MOST_REASONS ? walk->vm->reasons[reason]
                                               : NULL;
    remote_expect(&walk->vm->remote, name);
    return name;
}

static struct error *add_trap(struct walk *walk, uint64_t header, struct raw_record *record)
{
    const char *reason = trap_reason(walk, header);
    size_t count = record->traps.length;
    if (!reason || count == MOST_REASONS)
        return NULL;
    struct slice *traps = live_symbols_allocate(&walk->reader->symbols, count + 1, sizeof *traps);
    TRY_ALLOCATE(traps);
    for (size_t i = 0; i < count; i++)
        traps[i] = record->traps.items[i];
    traps[record->traps.length++] = slice_of(reason);
    record->traps.items = traps;
    return NULL;
}

static struct error *take_record(struct walk *walk, uint64_t header, struct live_step *step)
{
    struct vm *vm = walk->vm;
    enum record_kind kind = RECORD_BITS;
    if (!remote_expect(&vm->remote, !step->record && find_kind(walk, header, &step->code, &kind)))
        return NULL;
    struct raw_record *record = live_symbols_allocate(&walk->reader->symbols, 1, sizeof *record);
    TRY_ALLOCATE(step->record = record);
    record->kind = kind;
    record->flags = (uint8_t)vm_get(vm, header, AT_RECORD_FLAGS);
    if (kind == RECORD_BRANCH || kind == RECORD_JUMP) {
        record->taken = take_count(walk);
        skip_cells(walk, 1);
    }
    if (kind == RECORD_BRANCH || kind == RECORD_COUNTER)
        record->count = take_count(walk);
    if (kind == RECORD_SWITCH)
        take_arms(walk, &step->code, record);
    if (kind == RECORD_VIRTUAL_CALL || kind == RECORD_TYPE_CHECK)
        TRY(take_receivers(walk, record));
    if (kind == RECORD_VIRTUAL_CALL)
        skip_cells(walk, 2 * (uint64_t)vm->method_rows);
    if (is_tag(walk, header, AT_TAG_TYPED_CALL) || is_tag(walk, header, AT_TAG_TYPED_VIRTUAL_CALL))
        skip_cells(walk, take_count(walk)); /* the types of arguments */
    return add_trap(walk, header, record);
}

static int compare_bcis(const void *bci, const void *step)
{
    return COMPARE(*(const int32_t *)bci, ((const struct live_step *)step)->code.bci);
}

static struct live_step *step_of(struct walk *walk, uint64_t header)
{
    int32_t bci = (int32_t)vm_get(walk->vm, header, AT_RECORD_BCI);
    const struct method_reader *reader = walk->reader;
    struct live_step *step =
        reader->steps.length
            ? bsearch(&bci, reader->steps.items, reader->steps.length, sizeof *step, compare_bcis)
            : NULL;
    return remote_expect(&walk->vm->remote, step) ? step : NULL;
}

static uint64_t take_header(struct walk *walk)
{
    uint64_t header = walk->next;
    walk->next += MAX_OF(walk->vm->facts[AT_RECORD_CELLS], 1);
    return header;
}

/* After the records come spare ones, for traps at other instructions and for failed speculation. */
static struct error *take_spare_records(struct walk *walk, uint64_t end)
{
    while (walk->next < end && !walk->vm->remote.failed) {
        uint64_t header = take_header(walk);
        bool is_speculation = is_tag(walk, header, AT_TAG_SPECULATION);
        if (!is_speculation && !is_tag(walk, header, AT_TAG_BITS))
            break;
        struct live_step *step = step_of(walk, header);
        skip_cells(walk, is_speculation);
        if (step && is_speculation && step->record)
            TRY(add_trap(walk, header, step->record));
        else if (step && !is_speculation && !step->record)
            TRY(take_record(walk, header, step));
    }
    return NULL;
}

struct error *method_read_records(struct method_reader *reader, uint64_t data,
                                  struct live_method *method)
{
    struct vm *vm = reader->symbols.vm;
    struct walk walk = {reader, vm, method, data + vm->facts[AT_DATA_RECORDS]};
    uint64_t size = vm_get(vm, data, AT_DATA_SIZE), used = vm_get(vm, data, AT_DATA_RECORDS_SIZE);
    uint64_t end = walk.next + used;
    reader->receivers.length = 0;
    remote_expect(&vm->remote, used <= size && size <= MOST_DATA_BYTES);
    while (walk.next < end && !vm->remote.failed) {
        uint64_t header = take_header(&walk);
        struct live_step *step = step_of(&walk, header);
        if (step && step->code.opcode == OPCODE_RET && is_tag(&walk, header, AT_TAG_RET))
            skip_cells(&walk, 1 + 3 * (uint64_t)vm->ret_rows);
        else if (step)
            TRY(take_record(&walk, header, step));
    }
    remote_expect(&vm->remote, walk.next == end);
    return take_spare_records(&walk, data + size);
}
