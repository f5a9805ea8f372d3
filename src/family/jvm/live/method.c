#include "family/jvm/live/method.h"

#include "family/jvm/live/decode.h"
#include "family/jvm/name.h"

enum { MOST_LINES = 1 << 17, MOST_LOOP_CODES = 10000, TOP_TIER = 4 };

void method_reader_deinit(struct method_reader *reader)
{
    live_symbols_deinit(&reader->symbols);
    buffer_deinit(&reader->code);
    vector_release(&reader->lines);
    vector_release(&reader->steps);
    vector_release(&reader->receivers);
}

static uint32_t take_step(struct vm *vm, uint64_t *next)
{
    uint32_t zigzag = vm_take_packed(vm, next);
    return zigzag >> 1 ^ -(zigzag & 1);
}

static int compare_lines(const void *a_pointer, const void *b_pointer)
{
    const struct live_line *a = a_pointer, *b = b_pointer;
    return a->bci != b->bci ? COMPARE(a->bci, b->bci) : COMPARE(b->line, a->line);
}

/* The table follows the code. A byte holds a step in bci and one in line, unless they are large. */
static struct error *read_lines(struct method_reader *reader, uint64_t body)
{
    enum { LARGE_STEPS = 255, LINE_BITS = 3 };
    struct vm *vm = reader->symbols.vm;
    uint64_t next = body + vm->facts[AT_BODY_SIZE] + vm_get(vm, body, AT_BODY_CODE_SIZE);
    uint32_t bci = 0, line = 0;
    reader->lines.length = 0;
    if (!(vm_get(vm, body, AT_BODY_FLAGS) & vm->facts[AT_BODY_HAS_LINES]))
        return NULL;
    for (uint32_t byte; (byte = (uint32_t)remote_number(&vm->remote, next++, 1));) {
        bci += byte == LARGE_STEPS ? take_step(vm, &next) : byte >> LINE_BITS;
        line += byte == LARGE_STEPS ? take_step(vm, &next) : byte % (1 << LINE_BITS);
        if (remote_expect(&vm->remote, bci <= UINT16_MAX && line <= UINT16_MAX &&
                                           reader->lines.length < MOST_LINES))
            TRY_ALLOCATE(
                VECTOR_PUSH(&reader->lines, (struct live_line){(int32_t)bci, (int32_t)line}));
    }
    SORT(reader->lines, compare_lines); /* a class file may list them in any order */
    return NULL;
}

/* Compiled code that enters a method has the bci -1. It gets the first line. */
int32_t method_line_at(const struct method_reader *reader, int64_t bci)
{
    size_t low = 0;
    for (size_t high = reader->lines.length; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (reader->lines.items[middle].bci <= (bci == -1 ? 0 : bci))
            low = middle + 1;
        else
            high = middle;
    }
    const struct live_line *best = low ? &reader->lines.items[low - 1] : NULL;
    return best && best->line ? best->line : WHOLE;
}

static struct pool pool_of(struct method_reader *reader, uint64_t body)
{
    return (struct pool){&reader->symbols, vm_get(reader->symbols.vm, body, AT_BODY_POOL)};
}

struct error *method_read_names(struct method_reader *reader, uint64_t address,
                                struct method_head *head)
{
    struct vm *vm = reader->symbols.vm;
    uint64_t body = vm_get(vm, address, AT_METHOD_BODY);
    struct pool pool = pool_of(reader, body);
    uint64_t class = vm_get(vm, pool.address, AT_POOL_CLASS);
    head->holder = symbol_text(&reader->symbols, vm_get(vm, class, AT_CLASS_NAME));
    head->member = pool_text(pool, vm_get(vm, body, AT_BODY_NAME));
    head->descriptor = pool_text(pool, vm_get(vm, body, AT_BODY_DESCRIPTOR));
    reader->code.length = 0;
    remote_expect(&vm->remote, !slice_is_empty(head->holder) && !slice_is_empty(head->member) &&
                                   put_jvm_signature(&reader->code, head->descriptor));
    TRY_ALLOCATE(!reader->symbols.lacks_memory && !reader->code.failed);
    return read_lines(reader, body);
}

static struct error *read_code(struct method_reader *reader, uint64_t body)
{
    struct vm *vm = reader->symbols.vm;
    struct pool pool = pool_of(reader, body);
    reader->code.length = reader->steps.length = 0;
    put_remote(&reader->code, &vm->remote, body + vm->facts[AT_BODY_SIZE],
               (size_t)vm_get(vm, body, AT_BODY_CODE_SIZE));
    struct cursor code = cursor_over(buffer_slice(&reader->code));
    while (cursor_left(&code) && !vm->remote.failed)
        TRY_ALLOCATE(VECTOR_PUSH(&reader->steps,
                                 (struct live_step){.code = decode_instruction(pool, &code)}));
    return buffer_status(&reader->code);
}

/* The low bits are flags, of which the highest says that the counter has overflowed. */
static uint64_t counter_value(const struct vm *vm, uint64_t word)
{
    enum { FIRST_WITH_ONE_FLAG = 15, OVERFLOWED = 1 << 30 };
    unsigned flags = vm->jdk >= FIRST_WITH_ONE_FLAG ? 1 : 3;
    return word >> (flags - 1) & 1 ? OVERFLOWED : word >> flags;
}

/* No table has the MethodData's own two counters. They stand just before _tenure_traps. */
static void read_counters(struct vm *vm, uint64_t address, uint64_t data, struct method_head *head)
{
    enum { CALLS_BEFORE = 16, LOOPS_BEFORE = 12 };
    uint64_t landmark = data + vm->facts[AT_DATA_TENURE_TRAPS];
    uint64_t counters = vm_get(vm, address, AT_METHOD_COUNTERS);
    head->invocations = counter_value(vm, remote_number(&vm->remote, landmark - CALLS_BEFORE, 4));
    head->backedges = counter_value(vm, remote_number(&vm->remote, landmark - LOOPS_BEFORE, 4));
    if (counters) {
        head->invocations += counter_value(vm, vm_get(vm, counters, AT_COUNTERS_CALLS));
        head->backedges += counter_value(vm, vm_get(vm, counters, AT_COUNTERS_LOOPS));
    }
    head->decompiles = vm_get(vm, data, AT_DATA_DECOMPILES);
    head->has_decompiles = true;
}

static void read_traps(struct live_symbols *symbols, uint64_t data, row_list *traps)
{
    struct vm *vm = symbols->vm;
    uint8_t counts[MOST_REASONS] = {0};
    size_t used = 0;
    remote_copy(&vm->remote, data + vm->facts[AT_DATA_TRAPS], counts,
                (size_t)MIN_OF(vm->facts[AT_COUNTED_REASONS], MOST_REASONS));
    for (size_t reason = 0; reason < MOST_REASONS; reason++)
        used += counts[reason] != 0;
    traps->items = live_symbols_allocate(symbols, used, sizeof *traps->items);
    for (size_t reason = 0; traps->items && reason < MOST_REASONS; reason++) {
        if (counts[reason] && vm->reasons[reason])
            traps->items[traps->length++] =
                (struct row){.name = vm->reasons[reason], .count = counts[reason]};
    }
    rows_sort_by_name(*traps);
}

static unsigned tier_of_code(struct vm *vm, uint64_t code, uint64_t method)
{
    uint64_t tier =
        code && vm_get(vm, code, AT_CODE_METHOD) == method ? vm_get(vm, code, AT_CODE_TIER) : 0;
    return tier <= TOP_TIER ? (unsigned)tier : 0;
}

/* Code that is entered in the middle of a loop hangs on the class, and not on its method. */
static unsigned read_tier(struct vm *vm, uint64_t class, uint64_t method)
{
    unsigned best = tier_of_code(vm, vm_get(vm, method, AT_METHOD_CODE), method), seen = 0;
    for (uint64_t code = vm_get(vm, class, AT_CLASS_LOOP_CODE);
         code && remote_expect(&vm->remote, seen++ < MOST_LOOP_CODES);
         code = vm_get(vm, code, AT_CODE_NEXT_LOOP)) {
        unsigned tier = tier_of_code(vm, code, method);
        best = MAX_OF(best, tier);
    }
    return best;
}

struct error *method_read(struct method_reader *reader, uint64_t address,
                          struct live_method *method)
{
    struct vm *vm = reader->symbols.vm;
    struct arena *arena = &reader->symbols.arena;
    uint64_t body = vm_get(vm, address, AT_METHOD_BODY), data = vm_get(vm, address, AT_METHOD_DATA);
    struct pool pool = pool_of(reader, body);
    remote_expect(&vm->remote, vm_get(vm, pool.address, AT_POOL_CLASS) == method->class->address);
    remote_expect(&vm->remote, vm_get(vm, data, AT_DATA_METHOD) == address);
    TRY(method_read_names(reader, address, &method->head));
    TRY(read_code(reader, body));
    TRY(method_read_records(reader, data, method));
    read_counters(vm, address, data, &method->head);
    read_traps(&reader->symbols, data, &method->traps);
    method->source_file = pool_source_file(pool);
    method->tier = read_tier(vm, method->class->address, address);
    TRY_ALLOCATE(!reader->symbols.lacks_memory);
    if (vm->remote.failed)
        return NULL;
    FOR_EACH (step, reader->steps)
        step->line =
            step->record || !step->code.bci ? method_line_at(reader, step->code.bci) : WHOLE;
    TRY_ALLOCATE(ARENA_COPY_LIST(arena, &method->steps, reader->steps));
    // NOLINTNEXTLINE(bugprone-sizeof-expression): the items are pointers
    TRY_ALLOCATE(ARENA_COPY_LIST(arena, &method->receivers, reader->receivers));
    return NULL;
}
