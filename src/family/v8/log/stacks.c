/* The samples of --prof, with their stacks. */
#include "family/v8/log/reader.h"

/* V8's StateTag. */
enum { STATE_COLLECTOR = 1, STATE_ATOMICS_WAIT = 7, STATE_IDLE = 8 };

/* Code that only leads from one function to the next, which no reader would know. */
static bool is_glue(struct slice name)
{
    static const char *const starts[] = {"Adaptor", "Baseline",    "CEntry",
                                         "Call",    "Construct",   "Interpreter",
                                         "JSEntry", "JSConstruct", "JSBuiltinsConstruct",
                                         NULL};
    return slice_starts_with_any(name, starts);
}

struct error *name_built_in(struct log_reader *reader, struct code *code)
{
    enum { LONGEST = 200 };
    struct slice tag = reader->fields[1], name = reader->fields[6];
    name.end = name.start + MIN_OF(slice_length(name), LONGEST);
    if (slice_equals(tag, "RegExp"))
        put_string(&reader->text, "RegExp: ");
    else if (!slice_equals(tag, "Callback") && (!slice_equals(tag, "Builtin") || is_glue(name)))
        return NULL;
    return slice_is_empty(name) && !reader->text.length ? NULL
                                                        : read_text(reader, name, &code->built_in);
}

/* A return address follows its call, and so may belong to the next line already. */
static struct error *add_frames(struct log_reader *reader, uint64_t address, bool is_return)
{
    const struct code *code = code_map_find(&reader->code, address);
    if (code && code->function) {
        uint64_t offset = address - code->start;
        return add_source_frames(reader, code, offset - (is_return && offset && code->is_machine));
    }
    TRY_ALLOCATE(
        !code || !code->built_in ||
        VECTOR_PUSH(&reader->frames, (struct logged_frame){NULL, code->built_in, NO_OFFSET}));
    return NULL;
}

struct callee {
    const struct code *code;
    uint64_t offset;
};

/*
 * A small built-in function, such as that of a megamorphic load, makes no frame, so the return
 * addresses skip the compiled function that called it. If the same ones were last seen under a
 * compiled function, the place of that sample stands in for the call.
 */
static struct error *add_top_frames(struct log_reader *reader, uint64_t address,
                                    struct slice returns)
{
    const struct code *code = code_map_find(&reader->code, address);
    TRY(add_frames(reader, address, false));
    if (!code || slice_is_empty(returns) || !(code->is_machine || code->built_in))
        return NULL;
    struct name_entry *entry =
        name_table_add(&reader->callees, NULL, returns.start, slice_length(returns));
    TRY_ALLOCATE(entry);
    struct callee *callee = entry->pointer;
    if (!code->function)
        return callee ? add_source_frames(reader, callee->code, callee->offset) : NULL;
    TRY_ALLOCATE(entry->pointer = callee =
                     callee ? callee : arena_allocate(&reader->log->arena, 1, sizeof *callee));
    *callee = (struct callee){code, address - code->start};
    return NULL;
}

/* A built-in function that is returned to has a frame, and so hides no caller. */
static void forget_callee(struct log_reader *reader, uint64_t address, struct slice returns)
{
    const struct code *code = code_map_find(&reader->code, address);
    struct name_entry *entry =
        code && code->built_in
            ? name_table_find(&reader->callees, returns.start, slice_length(returns))
            : NULL;
    if (entry)
        entry->pointer = NULL;
}

static struct error *read_frames(struct log_reader *reader)
{
    uint64_t address;
    reader->frames.length = 0;
    TRY(read_address(reader, slice_equals(reader->fields[3], "1") ? 4 : 1, &address));
    struct slice rest = {reader->fields[5].end, reader->line.end};
    take_prefix(&rest, ",overflow"); /* samples before this one were dropped */
    TRY(add_top_frames(reader, address, rest));
    while (take_prefix(&rest, ",")) {
        take_prefix(&rest, "0x");
        if (!take_hex(&rest, &address))
            break;
        TRY(add_frames(reader, address, true));
        forget_callee(reader, address, rest);
    }
    return slice_is_empty(rest) ? NULL : log_expected(reader, 6, "a stack of addresses");
}

/* Sets reader->last_stack to the log's one copy of reader->frames. */
static struct error *find_stack(struct log_reader *reader)
{
    struct arena *arena = &reader->log->arena;
    FOR_EACH (frame, reader->frames) {
        const uint64_t key[] = {(uintptr_t)frame->function, (uintptr_t)frame->built_in,
                                frame->offset};
        put_bytes(&reader->text, key, sizeof key);
    }
    struct name_entry *entry = find_entry(reader, &reader->stacks, &(uint64_t){0}, 1, slice_of(""));
    TRY_ALLOCATE(entry);
    if (!entry->pointer) {
        struct logged_stack *stack = arena_allocate(arena, 1, sizeof *stack);
        TRY_ALLOCATE(stack && ARENA_COPY_LIST(arena, &stack->frames, reader->frames) &&
                     VECTOR_PUSH(&reader->log->stacks.stacks, stack));
        entry->pointer = stack;
    }
    reader->last_stack = entry->pointer;
    return NULL;
}

/*
 * tick,ADDRESS,TIME,IN_CALLBACK,CALLBACK,STATE and then the return addresses. The collector's has
 * no stack, so it takes that of the sample before, which probably asked for the memory.
 */
struct error *read_sampled_stack(struct log_reader *reader)
{
    struct slice clock = reader->fields[2];
    uint64_t time;
    int32_t state;
    if (!take_unsigned(&clock, &time) || !slice_is_empty(clock))
        return log_expected(reader, 2, "a time");
    TRY(read_number(reader, 5, &state));
    uint64_t interval =
        reader->last_stack && time > reader->last_tick ? time - reader->last_tick : 0;
    reader->last_tick = time;
    if (state == STATE_IDLE) /* the preload script reports that time */
        return NULL;
    if (state != STATE_COLLECTOR || !reader->last_stack) {
        TRY(read_frames(reader));
        TRY(find_stack(reader));
    }
    struct logged_stack *stack = reader->last_stack;
    if (state == STATE_ATOMICS_WAIT) {
        stack->microseconds_waiting = saturating_add(stack->microseconds_waiting, interval);
        return NULL;
    }
    ++*(state == STATE_COLLECTOR ? &stack->collecting : &stack->running);
    TRY_ALLOCATE(!interval || VECTOR_PUSH(&reader->log->stacks.intervals, interval));
    return NULL;
}
