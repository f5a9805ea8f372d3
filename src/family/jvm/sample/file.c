#include "family/jvm/sample/file.h"

#include "base/cursor.h"
#include "base/escape.h"
#include "family/jvm/name.h"
#include "family/jvm/sample/format.h"

struct line_start {
    uint32_t bci;
    int32_t line;
};

struct method {
    const char *name; /* NULL if its frames are dropped */
    bool is_included;
    SPAN(struct line_start) lines;
};

/* The sums of all samples that have one stack, by the kind of record. */
struct stack_time {
    struct slice frames;
    uint64_t amounts[RECORD_ARRAY + 1];
};

struct reader {
    struct cursor cursor;
    const struct selection *selection;
    struct arena arena;
    struct buffer text, name;
    VECTOR(struct method) methods;
    VECTOR(struct stack_time) stacks;
    struct name_table stack_numbers; /* by the bytes of the frames; from 1 */
    VECTOR(struct stack_frame) frames;
};

static void reader_deinit(struct reader *reader)
{
    arena_deinit(&reader->arena);
    buffer_deinit(&reader->text);
    buffer_deinit(&reader->name);
    vector_release(&reader->methods);
    vector_release(&reader->stacks);
    name_table_deinit(&reader->stack_numbers);
    vector_release(&reader->frames);
}

static struct jvm_log read_header(struct cursor *cursor)
{
    struct jvm_log log = jvm_log_read_header(slice_of(""));
    if (!slice_equals(cursor_c_string(cursor), SAMPLES_MAGIC))
        cursor_fail(cursor);
    log.command = cursor_c_string(cursor);
    log.class_path = cursor_c_string(cursor);
    return log;
}

struct jvm_log jvm_samples_header(struct slice bytes)
{
    struct cursor cursor = cursor_over(bytes);
    return read_header(&cursor);
}

/*
 * A lambda's class only passes a call on. It has no lines, and a recording names it after its
 * bytecode, which is not here. Without its frame, the caller calls the lambda's body.
 */
static bool is_lambda_class(struct slice holder)
{
    return slice_find(holder, "$$Lambda");
}

static struct error *read_name(struct reader *reader, struct method *method)
{
    struct slice holder = cursor_c_string(&reader->cursor);
    if (!take_prefix(&holder, "L") || !take_suffix(&holder, ";"))
        cursor_fail(&reader->cursor);
    reader->text.length = reader->name.length = 0;
    put_utf8(&reader->text, holder);
    size_t holder_length = reader->text.length;
    put_utf8(&reader->text, cursor_c_string(&reader->cursor));
    put_utf8(&reader->text, cursor_c_string(&reader->cursor));
    struct slice text = buffer_slice(&reader->text);
    TRY(buffer_status(&reader->text));
    const char *member = text.start + holder_length;
    if (!put_vm_method(&reader->name, (struct slice){text.start, member},
                       (struct slice){member, text.end}))
        cursor_fail(&reader->cursor);
    if (reader->cursor.failed || is_lambda_class(holder))
        return NULL;
    TRY(buffer_take(&reader->name, &reader->arena, &method->name));
    method->is_included = selection_matches(reader->selection, method->name);
    return NULL;
}

static struct error *read_method(struct reader *reader)
{
    struct cursor *cursor = &reader->cursor;
    struct method method = {0};
    TRY(read_name(reader, &method));
    uint64_t count = cursor_varint(cursor);
    if (!cursor_expect(cursor, count, 2))
        return NULL;
    method.lines.length = (size_t)count;
    TRY_ALLOCATE(method.lines.items = arena_allocate(&reader->arena, method.lines.length,
                                                     sizeof *method.lines.items));
    FOR_EACH (start, method.lines) {
        start->bci = (uint32_t)cursor_varint_at_most(cursor, UINT16_MAX);
        start->line = (int32_t)cursor_varint_at_most(cursor, UINT16_MAX);
    }
    TRY_ALLOCATE(VECTOR_PUSH(&reader->methods, method));
    return NULL;
}

static struct error *read_sample(struct reader *reader, enum sample_record kind)
{
    struct cursor *cursor = &reader->cursor;
    uint64_t amount = cursor_varint(cursor);
    uint64_t depth = cursor_varint_at_most(cursor, MOST_FRAMES);
    struct cursor start = *cursor;
    while (depth-- && !cursor->failed) {
        if (cursor_varint(cursor) >= reader->methods.length)
            cursor_fail(cursor);
        cursor_varint(cursor);
    }
    if (cursor->failed)
        return NULL;
    struct slice frames = cursor_bytes(&start, cursor_offset(cursor) - cursor_offset(&start));
    struct name_entry *entry =
        name_table_add(&reader->stack_numbers, NULL, frames.start, slice_length(frames));
    TRY_ALLOCATE(entry);
    if (!entry->number) {
        TRY_ALLOCATE(VECTOR_PUSH(&reader->stacks, (struct stack_time){.frames = frames}));
        entry->number = reader->stacks.length;
    }
    uint64_t *total = &reader->stacks.items[entry->number - 1].amounts[kind];
    *total = saturating_add(*total, amount);
    return NULL;
}

static struct error *read_records(struct reader *reader)
{
    struct cursor *cursor = &reader->cursor;
    while (cursor_left(cursor)) {
        enum sample_record kind = (enum sample_record)cursor_varint_at_most(cursor, RECORD_END);
        if (kind == RECORD_END && !cursor_left(cursor))
            return NULL;
        if (kind == RECORD_FAILURE) {
            struct slice reason = cursor_c_string(cursor);
            if (!cursor->failed)
                return error_new("%.*s", SLICE_ARGUMENTS(reason));
        } else if (kind == RECORD_END) {
            cursor_fail(cursor);
        } else {
            TRY(kind == RECORD_METHOD ? read_method(reader) : read_sample(reader, kind));
        }
    }
    return error_new("its file is cut off or damaged at byte %zu, as when a JVM is killed "
                     "(SIGKILL, or out of memory) or crashes, or the disk is full",
                     cursor_offset(cursor));
}

/* Compiled code that enters a method, and takes its lock, has no bci. It gets the first line. */
static int32_t line_at(const struct method *method, uint64_t bci_plus_one)
{
    const struct line_start *best = NULL;
    FOR_EACH (start, method->lines) { /* a class file may list them in any order */
        if (start->bci < MAX_OF(bci_plus_one, 1) && (!best || start->bci > best->bci))
            best = start;
    }
    return best ? best->line : WHOLE;
}

/* These park a thread as a queue or a future does, so only the stack tells that it is a lock. */
static bool waits_for_lock(sampled_stack stack)
{
    FOR_EACH (frame, stack) {
        struct slice name = slice_of(frame->method);
        if (take_prefix(&name, "java.util.concurrent.locks.") &&
            (take_prefix(&name, "Reentrant") || take_prefix(&name, "StampedLock")))
            return true;
    }
    return false;
}

static struct error *tally_stack(struct reader *reader, const struct stack_time *time,
                                 struct time_tally *tally)
{
    reader->frames.length = 0;
    for (struct cursor cursor = cursor_over(time->frames); cursor_left(&cursor);) {
        const struct method *method = &reader->methods.items[cursor_varint(&cursor)];
        struct stack_frame frame = {method->name, line_at(method, cursor_varint(&cursor)),
                                    method->is_included};
        TRY_ALLOCATE(!frame.method || VECTOR_PUSH(&reader->frames, frame));
    }
    sampled_stack stack = {reader->frames.items, reader->frames.length};
    bool is_users = false;
    FOR_EACH (frame, stack)
        is_users |= frame->is_included && !jvm_name_is_platform(frame->method);
    const char *const keys[] = {
        [RECORD_RUNNING] = KEY_RUNNING,
        [RECORD_COLLECTOR] = KEY_COLLECTOR,
        [RECORD_MONITOR] = KEY_LOCK,
        /* The JDK's own threads, and those of an idle pool, wait all the time. */
        [RECORD_WAITING] = waits_for_lock(stack) ? KEY_LOCK
                           : is_users            ? KEY_WAITING
                                                 : NULL,
    };
    for (size_t kind = 0; kind < LENGTH_OF(keys); kind++) {
        if (keys[kind] && time->amounts[kind])
            TRY(time_tally_add(tally, stack, keys[kind], time->amounts[kind]));
    }
    uint64_t bytes = time->amounts[RECORD_ARRAY];
    return bytes ? time_tally_add_bytes(tally, stack, bytes) : NULL;
}

struct error *jvm_samples_read(struct slice bytes, const struct selection *selection,
                               struct time_tally *tally)
{
    CLEANUP(reader_deinit)
    struct reader reader = {.cursor = cursor_over(bytes), .selection = selection};
    read_header(&reader.cursor);
    TRY(read_records(&reader));
    FOR_EACH (time, reader.stacks)
        TRY(tally_stack(&reader, time, tally));
    return NULL;
}
