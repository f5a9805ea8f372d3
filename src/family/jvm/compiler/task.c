#include "family/jvm/compiler/task.h"

#include "model/section.h"

enum { INVOKEINTERFACE = 185 };

void task_deinit(struct task *task)
{
    vector_release(&task->frames);
    vector_release(&task->open);
    vector_release(&task->chain);
    name_table_deinit(&task->steps_by_place);
    name_table_deinit(&task->frames_by_call);
    *task = (struct task){.symbols = task->symbols};
}

static struct name_entry *entry_for(struct task *task, struct name_table *table, const void *owner,
                                    uintptr_t part)
{
    uintptr_t key[] = {(uintptr_t)owner, part};
    return name_table_add(table, &task->symbols->arena, (const char *)key, sizeof key);
}

/* C2 parses a block twice when it copies the head of a loop. Both copies are one step. */
static struct error *step_at(struct task *task, struct compiled_frame *frame, int32_t bci,
                             struct compiled_step **result)
{
    struct name_entry *entry = entry_for(task, &task->steps_by_place, frame, (uint32_t)bci);
    TRY_ALLOCATE(entry);
    if (!entry->pointer) {
        struct compiled_step *step = arena_allocate(&task->symbols->arena, 1, sizeof *step);
        TRY_ALLOCATE(entry->pointer = step);
        *step = (struct compiled_step){.frame = frame, .bci = bci};
        *(task->last_step ? &task->last_step->next : &task->compilation.steps) = step;
        task->last_step = step;
    }
    *result = entry->pointer;
    return NULL;
}

static struct error *frame_under(struct task *task, struct compiled_step *call,
                                 const struct logged_method *method, struct compiled_frame **result)
{
    struct name_entry *entry = entry_for(task, &task->frames_by_call, call, (uintptr_t)method);
    TRY_ALLOCATE(entry);
    if (!entry->pointer) {
        struct compiled_frame *frame = arena_allocate(&task->symbols->arena, 1, sizeof *frame);
        TRY_ALLOCATE(frame && VECTOR_PUSH(&task->frames, frame));
        *frame = (struct compiled_frame){.method = method, .call = call};
        entry->pointer = frame;
    }
    *result = entry->pointer;
    return NULL;
}

/* The step that the chain leads to, without its `skipped` innermost places. NULL if it is empty. */
static struct error *follow_chain(struct task *task, size_t skipped, struct compiled_step **step)
{
    *step = NULL;
    for (size_t i = task->chain.length; i > skipped; i--) {
        struct compiled_frame *frame = NULL;
        TRY(frame_under(task, *step, task->chain.items[i - 1].method, &frame));
        TRY(step_at(task, frame, task->chain.items[i - 1].bci, step));
    }
    return NULL;
}

static struct open_frame *innermost(const struct task *task)
{
    return task->open.length ? &task->open.items[task->open.length - 1] : NULL;
}

static struct compiled_step *current_call(const struct task *task)
{
    return task->open.length ? innermost(task)->call : NULL;
}

static struct error *read_class(struct task *task, const struct element *element)
{
    return symbols_define_class(task->symbols, element);
}

static struct error *read_method(struct task *task, const struct element *element)
{
    return symbols_define_method(task->symbols, element);
}

/* A call that is inlined late was first logged as a direct call or a table call. */
static void settle_late_call(struct compiled_step *call, const struct logged_method *method)
{
    call->is_call = true;
    for (size_t i = 0; i < MOST_TARGETS; i++) {
        if (call->targets[i].method == method && call->targets[i].outcome == CALL_INLINED)
            return;
    }
    call->has_table = false;
    call->guards = 0;
    call->targets[0] = (struct call_target){.method = method, .outcome = CALL_INLINED};
}

/* C2 may give up and parse the method again, as without escape analysis. The last try counts. */
static void start_over(struct task *task)
{
    struct compilation kept = {.id = task->compilation.id, .osr_bci = task->compilation.osr_bci};
    task_deinit(task);
    task->compilation = kept;
}

static struct error *read_parse(struct task *task, const struct element *element)
{
    struct logged_method *method;
    struct open_frame *outer = innermost(task), opened = {0};
    struct compiled_step *call = task->late_call;
    TRY(symbols_method(task->symbols, element_text(element, "method"), &method));
    if (outer)
        TRY(step_at(task, outer->frame, outer->bci, &call));
    else if (call)
        settle_late_call(call, method);
    else if (!task->frames.length || task->frames.items[0]->method == method)
        start_over(task);
    task->late_call = NULL;
    TRY(frame_under(task, call, method, &opened.frame));
    opened.frame->uses = element_decimal(element, "uses", 0);
    TRY_ALLOCATE(VECTOR_PUSH(&task->open, opened));
    return NULL;
}

static struct error *end_parse(struct task *task, const struct element *element)
{
    (void)element;
    if (!task->open.length)
        return error_new("</parse> has no <parse>");
    task->open.length--;
    return NULL;
}

static struct error *read_bytecode(struct task *task, const struct element *element)
{
    struct open_frame *open = innermost(task);
    int32_t bci = element_integer(element, "bci", -1);
    if (open && bci >= 0)
        *open = (struct open_frame){
            .frame = open->frame, .bci = bci, .opcode = element_integer(element, "code", 0)};
    return NULL;
}

/* A virtual <call> is followed by a direct one for each receiver that C2 considers. */
static struct error *read_call(struct task *task, const struct element *element)
{
    struct open_frame *open = innermost(task);
    struct logged_method *method;
    if (!open) /* C2 looks at a late call again; <late_inline> tells what came of that */
        return NULL;
    TRY(symbols_method(task->symbols, element_text(element, "method"), &method));
    double count = element_decimal(element, "count", 0);
    bool is_first = !open->call, is_virtual = element_integer(element, "virtual", 0);
    if (is_first) {
        TRY(symbols_note_call(task->symbols, open->frame->method, method));
        TRY(step_at(task, open->frame, open->bci, &open->call));
        open->call->is_call = true;
        open->call->is_interface = open->opcode == INVOKEINTERFACE;
        open->call->count = count * element_decimal(element, "prof_factor", 1);
    }
    struct compiled_step *call = open->call;
    if (is_first || is_virtual) {
        double total = MAX_OF(count, 1);
        call->has_table = false;
        call->guards = 0;
        call->targets[0] = (struct call_target){
            .method = method, .share = element_decimal(element, "receiver_count", 0) / total};
        call->targets[1] =
            (struct call_target){.share = element_decimal(element, "receiver2_count", 0) / total};
        open->is_virtual = is_virtual;
        open->named = 0;
    }
    if (!is_virtual) {
        open->named = open->is_virtual ? MIN_OF(open->named + 1, MOST_TARGETS) : 1;
        call->targets[open->named - 1].method = method;
    }
    return NULL;
}

static struct error *read_verdict(struct task *task, const struct element *element)
{
    struct compiled_step *call = current_call(task);
    struct slice reason = element_text(element, "reason");
    if (!call || !innermost(task)->named || slice_equals(reason, "virtual call"))
        return NULL;
    struct call_target *target = &call->targets[innermost(task)->named - 1];
    target->outcome = slice_equals(element->tag, "inline_success") ? CALL_INLINED : CALL_DIRECT;
    return symbols_text(task->symbols, reason, &target->reason);
}

/* C2 logs an intrinsic after its verdicts on both receivers. It belongs to the one without any. */
static struct error *read_intrinsic(struct task *task, const struct element *element)
{
    struct compiled_step *call = current_call(task);
    if (!call)
        return NULL;
    /* The virtual forms of hashCode and clone look in the table, and call any override there. */
    if (element_integer(element, "virtual", 0)) {
        call->has_table = true;
        return NULL;
    }
    bool is_second = call->guards > 1 && call->targets[1].outcome == CALL_UNDECIDED;
    call->targets[is_second].outcome = CALL_INTRINSIC;
    return symbols_text(task->symbols, element_text(element, "id"),
                        &call->targets[is_second].reason);
}

/* An inexact guard only checks what the class hierarchy promised, and chooses no receiver. */
static struct error *read_guard(struct task *task, const struct element *element)
{
    struct compiled_step *call = current_call(task);
    struct logged_class *receiver;
    if (!call || !element_integer(element, "exact", 1) || call->guards == MOST_TARGETS)
        return NULL;
    TRY(symbols_class(task->symbols, element_text(element, "klass"), &receiver));
    call->targets[call->guards++].receiver = receiver;
    return NULL;
}

static struct error *read_table_call(struct task *task, const struct element *element)
{
    (void)element;
    struct compiled_step *call = current_call(task);
    if (call)
        call->has_table = true;
    return NULL;
}

static struct error *start_chain(struct task *task, const struct element *element)
{
    (void)element;
    task->chain.length = 0;
    return NULL;
}

static struct error *read_place(struct task *task, const struct element *element)
{
    struct logged_method *method;
    TRY(symbols_method(task->symbols, element_text(element, "method"), &method));
    struct place place = {method, MAX_OF(element_integer(element, "bci", 0), 0)};
    TRY_ALLOCATE(VECTOR_PUSH(&task->chain, place));
    return NULL;
}

static struct error *end_late_inline(struct task *task, const struct element *element)
{
    TRY(follow_chain(task, 0, &task->late_call));
    return start_chain(task, element);
}

static bool is_linkage(const struct logged_method *method)
{
    return slice_starts_with(slice_of(method->holder->name), "java.lang.invoke.") ||
           !strcmp(method->member, "get$Lambda"); /* JDK 11 */
}

/* A lambda is allocated deep inside method handles, but belongs to its invokedynamic. */
static struct error *end_allocation(struct task *task, const struct element *element)
{
    size_t skipped = 0;
    struct compiled_step *step;
    while (skipped + 1 < task->chain.length && is_linkage(task->chain.items[skipped].method))
        skipped++;
    TRY(follow_chain(task, skipped, &step));
    if (step)
        step->is_removed = true;
    return start_chain(task, element);
}

/* C2 drops a call such as Integer.valueOf whole, and with it the allocation inside. */
static struct error *end_boxing(struct task *task, const struct element *element)
{
    struct compiled_step *call, *inside = NULL;
    struct compiled_frame *frame = NULL;
    TRY(follow_chain(task, 0, &call));
    if (call && call->targets[0].method) {
        TRY(frame_under(task, call, call->targets[0].method, &frame));
        TRY(step_at(task, frame, WHOLE, &inside));
        TRY_ALLOCATE(frame && inside);
        frame->uses = call->count;
        inside->is_removed = true;
    }
    return start_chain(task, element);
}

static struct error *read_done(struct task *task, const struct element *element)
{
    task->succeeded = element_integer(element, "success", 0) && task->frames.length;
    return NULL;
}

struct error *task_read(struct task *task, const struct element *element)
{
    static const struct {
        const char *tag;
        struct error *(*read)(struct task *task, const struct element *element);
    } readers[] = {
        {"bc", read_bytecode},
        {"klass", read_class},
        {"type", read_class},
        {"method", read_method},
        {"call", read_call},
        {"parse", read_parse},
        {"/parse", end_parse},
        {"inline_success", read_verdict},
        {"inline_fail", read_verdict},
        {"intrinsic", read_intrinsic},
        {"predicted_call", read_guard},
        {"virtual_call", read_table_call},
        {"jvms", read_place},
        {"late_inline", start_chain},
        {"/late_inline", end_late_inline},
        {"eliminate_allocation", start_chain},
        {"/eliminate_allocation", end_allocation},
        {"eliminate_boxing", start_chain},
        {"/eliminate_boxing", end_boxing},
        {"task_done", read_done},
    };
    for (size_t i = 0; i < LENGTH_OF(readers); i++) {
        if (slice_equals(element->tag, readers[i].tag))
            return readers[i].read(task, element);
    }
    return NULL;
}
