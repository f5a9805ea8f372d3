#include "family/v8/profile/samples.h"

#include "family/v8/name.h"
#include "family/v8/profile/profile.h"
#include "family/v8/profile/scripts.h"
#include "family/v8/script/mentions.h"
#include "family/v8/script/names.h"

typedef VECTOR(struct stack_frame) frame_list;

static int compare_intervals(const void *a, const void *b)
{
    return COMPARE(*(const uint64_t *)a, *(const uint64_t *)b);
}

/*
 * The sampler sleeps longer than it is asked to. On a busy machine some intervals also hold a wait
 * for a processor, which is no time of the program's, so every sample stands for the median.
 */
static uint64_t usual_interval(struct stack_log *log)
{
    SORT(log->intervals, compare_intervals);
    return log->intervals.length ? log->intervals.items[log->intervals.length / 2] : 0;
}

static bool is_included(const struct selection *selection, const char *name)
{
    return selection_matches(selection, name) &&
           (selection->include.length || !name_is_library(name));
}

/* Its method is NULL for a frame that is better left out, such as the recorder's own. */
static struct stack_frame name_frame(const struct logged_frame *frame,
                                     const struct selection *selection)
{
    if (!frame->function)
        return (struct stack_frame){frame->built_in, WHOLE, false};
    const struct function *function =
        frame->function->twin ? frame->function->twin : frame->function;
    const struct script *script = function->script;
    if (!script->path)
        return (struct stack_frame){strstr(script->url, RECORDER_SCRIPT) ? NULL : "(eval)", WHOLE,
                                    false};
    struct stack_frame named = {function->name, WHOLE,
                                function->name && is_included(selection, function->name)};
    if (script->covered && frame->offset <= slice_length(script->source.text) && function->name)
        named.line = (int32_t)MIN_OF(line_in(function, position_of(&script->source, frame->offset)),
                                     INT32_MAX);
    return named;
}

/* V8 takes a thread for busy while node waits for a child. */
static bool waits_for_child(const frame_list *frames)
{
    const struct stack_frame *top = frames->items, *end = top + frames->length;
    while (top < end && !name_is_platform(top->method) && !top->is_included)
        top++;
    return top < end && !strcmp(top->method, "node:internal/child_process:spawnSync");
}

static struct error *add_time(struct time_tally *tally, const frame_list *frames, const char *key,
                              uint64_t microseconds)
{
    sampled_stack stack = {frames->items, frames->length};
    return microseconds ? time_tally_add(tally, stack, key, microseconds) : NULL;
}

/* At its end a thread logs the script "proftools-preload-idle-MICROSECONDS". */
static uint64_t idle_time(const struct v8_log *log)
{
    FOR_EACH (script, log->scripts) {
        struct slice url = slice_of((*script)->url);
        uint64_t microseconds;
        if (take_prefix(&url, RECORDER_SCRIPT "-idle-") && take_unsigned(&url, &microseconds))
            return microseconds;
    }
    return 0;
}

struct error *v8_tally_samples(struct v8_log *log, const struct selection *selection,
                               const struct warnings *warnings, struct time_tally *tally)
{
    CLEANUP(vector_release) frame_list frames = {0};
    uint64_t interval = usual_interval(&log->stacks);
    TRY(add_time(tally, &frames, KEY_WAITING, idle_time(log)));
    TRY(mentions_add(log));
    TRY(name_scripts(log, warnings));
    FOR_EACH (each, log->stacks.stacks) {
        const struct logged_stack *stack = *each;
        frames.length = 0;
        FOR_EACH (frame, stack->frames) {
            struct stack_frame named = name_frame(frame, selection);
            TRY_ALLOCATE(!named.method || VECTOR_PUSH(&frames, named));
        }
        TRY(add_time(tally, &frames, waits_for_child(&frames) ? KEY_WAITING : KEY_RUNNING,
                     saturating_multiply(stack->running, interval)));
        TRY(add_time(tally, &frames, KEY_COLLECTOR,
                     saturating_multiply(stack->collecting, interval)));
        TRY(add_time(tally, &frames, KEY_WAITING, stack->microseconds_waiting));
    }
    return NULL;
}
