#include "family/v8/profile/samples.h"

#include "family/v8/name.h"
#include "family/v8/profile/profile.h"
#include "family/v8/profile/scripts.h"
#include "family/v8/script/mentions.h"
#include "family/v8/script/names.h"
#include "model/cost.h"

typedef VECTOR(struct stack_frame) frame_list;

static int compare_intervals(const void *a, const void *b)
{
    return COMPARE(*(const uint64_t *)a, *(const uint64_t *)b);
}

/*
 * The sampler sleeps longer than it is asked to. On a busy machine some intervals also hold a wait
 * for a processor, which is no time of the program's, so this is the median.
 */
static uint64_t usual_interval(struct stack_log *log)
{
    SORT(log->intervals, compare_intervals);
    return log->intervals.length ? log->intervals.items[log->intervals.length / 2] : 0;
}

/* A pattern may have been made from data, which must not reach a profile. */
static const char *name_without_data(const struct logged_frame *frame,
                                     const struct logged_stack *stack)
{
    struct slice pattern = slice_of(frame->built_in);
    if (!take_prefix(&pattern, "RegExp: "))
        return frame->built_in;
    while (frame < stack->frames.items + stack->frames.length - 1 && !frame->function)
        frame++;
    const struct script *script = frame->function ? frame->function->script : NULL;
    return script && script->path && script->source.text.start &&
                   slice_find(script->source.text, pattern.start)
               ? pattern.start - strlen("RegExp: ")
               : "RegExp";
}

static bool is_included(const struct selection *selection, const struct function *function)
{
    return function->name && selection_matches(selection, function->name) &&
           (selection->include.length ||
            !(function->is_ignored || name_is_library(function->name)));
}

/* Its method is NULL for a frame that is better left out, such as the recorder's own. */
static struct stack_frame name_frame(const struct logged_frame *frame,
                                     const struct logged_stack *stack,
                                     const struct selection *selection)
{
    if (!frame->function)
        return (struct stack_frame){name_without_data(frame, stack), WHOLE, false};
    const struct function *function =
        frame->function->twin ? frame->function->twin : frame->function;
    const struct script *script = function->script;
    if (!script->path)
        return (struct stack_frame){strstr(script->url, RECORDER_SCRIPT) ? NULL : "(eval)", WHOLE,
                                    false};
    struct stack_frame named = {function->name, WHOLE, is_included(selection, function)};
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

/* A thread logs scripts such as "proftools-preload-idle-MICROSECONDS". 0 if it did not.
 */
static uint64_t noted_time(const struct v8_log *log, const char *prefix)
{
    FOR_EACH (script, log->scripts) {
        struct slice url = slice_of((*script)->url);
        uint64_t microseconds;
        if (take_prefix(&url, prefix) && take_unsigned(&url, &microseconds))
            return microseconds;
    }
    return 0;
}

static struct error *name_frames(const struct logged_stack *stack,
                                 const struct selection *selection, frame_list *frames)
{
    frames->length = 0;
    FOR_EACH (frame, stack->frames) {
        struct stack_frame named = name_frame(frame, stack, selection);
        TRY_ALLOCATE(!named.method || VECTOR_PUSH(frames, named));
    }
    return NULL;
}

/*
 * While the sampler itself waits for a processor, the program runs on unseen. So the samples share
 * the processor time that the thread noted, and stand for the usual interval only without that.
 */
static struct error *find_busy_interval(const struct v8_log *log, const struct selection *selection,
                                        double *interval)
{
    CLEANUP(vector_release) frame_list frames = {0};
    double samples = 0, time = (double)noted_time(log, RECORDER_SCRIPT "-busy-") -
                               (double)noted_time(log, STARTED_MARK);
    FOR_EACH (stack, log->stacks.stacks) {
        TRY(name_frames(*stack, selection, &frames));
        samples += (double)(*stack)->collecting +
                   (waits_for_child(&frames) ? 0 : (double)(*stack)->running);
    }
    *interval = time > 0 && samples > 0 ? time / samples : *interval;
    return NULL;
}

struct error *v8_tally_samples(struct v8_log *log, const struct selection *selection,
                               const struct warnings *warnings, struct time_tally *tally)
{
    CLEANUP(vector_release) frame_list frames = {0};
    double usual = (double)usual_interval(&log->stacks), busy = usual;
    TRY(add_time(tally, &frames, KEY_WAITING, noted_time(log, RECORDER_SCRIPT "-idle-")));
    TRY(add_time(tally, &frames, KEY_STARTING, noted_time(log, STARTED_MARK)));
    TRY(mentions_add(log));
    TRY(name_scripts(log, warnings));
    TRY(find_busy_interval(log, selection, &busy));
    FOR_EACH (each, log->stacks.stacks) {
        const struct logged_stack *stack = *each;
        TRY(name_frames(stack, selection, &frames));
        bool waits = waits_for_child(&frames);
        TRY(add_time(tally, &frames, waits ? KEY_WAITING : KEY_RUNNING,
                     round_count((double)stack->running * (waits ? usual : busy))));
        TRY(add_time(tally, &frames, KEY_COLLECTOR, round_count((double)stack->collecting * busy)));
        TRY(add_time(tally, &frames, KEY_WAITING, stack->microseconds_waiting));
    }
    return NULL;
}
