/* The outline of a compiler log: the traps in the VM's own part, then each thread's tasks. */
#include "family/jvm/compiler/log.h"

#include "family/jvm/compiler/task.h"

struct reader {
    struct compiler_log *log;
    struct task task;
    bool in_c2, in_task, in_fragment;
    const char *trap_reason; /* of a trap whose place comes next */
    struct name_table traps_by_place;
};

static void reader_deinit(struct reader *reader)
{
    task_deinit(&reader->task);
    name_table_deinit(&reader->traps_by_place);
}

void compiler_log_deinit(struct compiler_log *log)
{
    symbols_deinit(&log->symbols);
    vector_release(&log->compilations);
    vector_release(&log->traps);
}

static struct error *count_trap(struct reader *reader, const struct element *place)
{
    struct compiler_log *log = reader->log;
    struct logged_method *method;
    TRY(symbols_quoted_method(&log->symbols, element_text(place, "method"), &method));
    /* A trap on entry to a synchronized method has the bci -1. */
    struct taken_trap trap = {method, MAX_OF(element_integer(place, "bci", 0), 0),
                              reader->trap_reason, 0};
    uintptr_t key[] = {(uintptr_t)method, (uintptr_t)trap.bci, (uintptr_t)trap.reason};
    struct name_entry *entry =
        name_table_add(&reader->traps_by_place, &log->symbols.arena, (const char *)key, sizeof key);
    TRY_ALLOCATE(entry && (entry->number || VECTOR_PUSH(&log->traps, trap)));
    if (!entry->number)
        entry->number = log->traps.length;
    log->traps.items[entry->number - 1].count++;
    reader->trap_reason = NULL;
    return NULL;
}

static struct error *end_task(struct reader *reader)
{
    struct task *task = &reader->task;
    if (task->succeeded && task->frames.length) {
        TRY_ALLOCATE(
            ARENA_COPY_LIST(&task->symbols->arena, &task->compilation.frames, task->frames) &&
            VECTOR_PUSH(&reader->log->compilations, task->compilation));
    }
    reader->in_task = false;
    return NULL;
}

static struct error *read_element(struct reader *reader, const struct element *element)
{
    struct slice tag = element->tag;
    if (slice_equals(tag, "compilation_log") || slice_equals(tag, "fragment")) {
        /* A fragment is the task that a thread was at when the JVM ended. */
        reader->in_fragment = slice_equals(tag, "fragment");
        reader->in_c2 = reader->in_task = false;
        reader->log->has_threads = true;
    } else if (slice_equals(tag, "/hotspot_log")) {
        reader->log->is_whole = true;
    } else if (reader->in_fragment) {
        return NULL;
    } else if (slice_equals(tag, "start_compile_thread")) {
        reader->in_c2 = slice_starts_with(element_text(element, "name"), "C2 ");
    } else if (reader->in_c2 && slice_equals(tag, "task")) {
        task_deinit(&reader->task);
        reader->task.compilation.id = element_integer(element, "compile_id", 0);
        reader->task.compilation.osr_bci = element_integer(element, "osr_bci", -1);
        reader->in_task = true;
    } else if (reader->in_task) {
        return slice_equals(tag, "/task") ? end_task(reader) : task_read(&reader->task, element);
    } else if (slice_equals(tag, "uncommon_trap") && !reader->log->has_threads) {
        return symbols_text(&reader->log->symbols, element_text(element, "reason"),
                            &reader->trap_reason);
    } else if (slice_equals(tag, "jvms") && reader->trap_reason) {
        return count_trap(reader, element);
    } else if (slice_equals(tag, "/uncommon_trap")) {
        reader->trap_reason = NULL;
    }
    return NULL;
}

/* Zero for two compilations of one method and entry point, where the later replaces the earlier. */
static int compare_entry_points(const struct compilation *a, const struct compilation *b)
{
    int order = COMPARE(a->frames.items[0]->method->number, b->frames.items[0]->method->number);
    return order ? order : COMPARE(a->osr_bci, b->osr_bci);
}

static int compare_latest_first(const void *a_pointer, const void *b_pointer)
{
    const struct compilation *a = a_pointer, *b = b_pointer;
    return a->id != b->id ? COMPARE(b->id, a->id) : compare_entry_points(a, b);
}

static int compare_rivals(const void *a, const void *b)
{
    int order = compare_entry_points(a, b);
    return order ? order : compare_latest_first(a, b);
}

/*
 * Code that was thrown away but never replaced still counts. That happens to every loop that runs
 * once, since leaving it is a trap.
 */
static void drop_replaced(struct compiler_log *log)
{
    size_t kept = 0;
    SORT(log->compilations, compare_rivals);
    FOR_EACH (compilation, log->compilations) {
        if (!kept || compare_entry_points(&log->compilations.items[kept - 1], compilation))
            log->compilations.items[kept++] = *compilation;
    }
    log->compilations.length = kept;
    SORT(log->compilations, compare_latest_first);
}

struct error *compiler_log_read(const struct input *input, struct compiler_log *log)
{
    CLEANUP(reader_deinit) struct reader reader = {.log = log, .task.symbols = &log->symbols};
    for (struct slice rest = input->text, line; take_line(&rest, &line);) {
        struct element element;
        struct error *error =
            element_parse(line, &element) ? read_element(&reader, &element) : NULL;
        if (error && !error_is_no_memory(error))
            return input_locate(input, line.start, error_wrap(error, "the log is damaged"));
        TRY(error);
    }
    drop_replaced(log);
    return symbols_finish(&log->symbols);
}
