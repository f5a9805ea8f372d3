#include "family/jvm/live/stacks.h"

#include "base/escape.h"
#include "family/jvm/family.h"
#include "family/jvm/name.h"

void live_stacks_deinit(struct live_stacks *stacks)
{
    method_reader_deinit(&stacks->reader);
    buffer_deinit(&stacks->text);
    buffer_deinit(&stacks->name);
    name_table_deinit(&stacks->numbers);
    vector_release(&stacks->stacks);
}

/* A lambda's class only passes a call on, and has no lines, so its frame gets no name. */
static struct error *name_frame(struct live_stacks *stacks, struct code_frame code,
                                struct stack_frame *frame)
{
    struct live_symbols *symbols = &stacks->reader.symbols;
    struct method_head head;
    TRY(method_read_names(&stacks->reader, code.method, &head));
    if (symbols->vm->remote.failed || slice_find(head.holder, "$$Lambda"))
        return NULL;
    stacks->text.length = stacks->name.length = 0;
    put_jvm_class(&stacks->text, head.holder);
    put_char(&stacks->text, '.');
    put_slice(&stacks->text, head.member);
    put_jvm_signature(&stacks->text, head.descriptor);
    put_utf8(&stacks->name, buffer_slice(&stacks->text));
    TRY(buffer_status(&stacks->text));
    TRY(buffer_take(&stacks->name, &symbols->arena, &frame->method));
    frame->line = method_line_at(&stacks->reader, code.bci);
    frame->is_included = selection_matches(stacks->selection, frame->method);
    return NULL;
}

static struct error *name_stack(struct live_stacks *stacks, const struct code_frame *codes,
                                size_t count, sampled_stack *stack)
{
    struct live_symbols *symbols = &stacks->reader.symbols;
    TRY_ALLOCATE(stack->items = live_symbols_allocate(symbols, count, sizeof *stack->items));
    for (size_t i = 0; i < count; i++) {
        TRY(name_frame(stacks, codes[i], &stack->items[stack->length]));
        stack->length += stack->items[stack->length].method != NULL;
    }
    if (symbols->vm->remote.failed)
        stack->length = 0;
    return NULL;
}

struct error *live_stacks_add(struct live_stacks *stacks, struct code_sample sample)
{
    struct live_symbols *symbols = &stacks->reader.symbols;
    struct code_frame codes[MOST_INLINED] = {0};
    symbols->vm->remote.failed = false;
    size_t count = code_cache_frames(symbols->vm, sample, codes);
    struct name_entry *entry = name_table_add(&stacks->numbers, &symbols->arena,
                                              (const char *)codes, count * sizeof *codes);
    TRY_ALLOCATE(entry);
    if (!entry->number) {
        struct counted_stack stack = {0};
        TRY(name_stack(stacks, codes, count, &stack.frames));
        TRY_ALLOCATE(VECTOR_PUSH(&stacks->stacks, stack));
        entry->number = stacks->stacks.length;
    }
    stacks->stacks.items[entry->number - 1].samples++;
    return NULL;
}

struct error *live_stacks_finish(const struct live_stacks *stacks, struct profile *samples)
{
    CLEANUP(time_tally_deinit) struct time_tally tally = {0};
    FOR_EACH (stack, stacks->stacks)
        TRY(time_tally_add(&tally, stack->frames, KEY_RUNNING,
                           stack->samples * SAMPLE_MICROSECONDS));
    TRY(time_tally_put(&tally,
                       (struct tallied_time){NULL, {SECTION_SAMPLING, KEY_RUNS, NULL, WHOLE, 1}}));
    return time_tally_finish(&tally, FAMILY_JVM, samples);
}
