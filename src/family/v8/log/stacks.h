/* What a log says beside its code, when it is read for the samples of --prof. */
#pragma once

#include "family/v8/script/script.h"

#define NO_OFFSET UINT32_MAX

/* The script that a thread logs once node has started, with its microseconds so far. */
#define STARTED_MARK RECORDER_SCRIPT "-started-"

/* A place in a function's source, or else in code of V8's own. */
struct logged_frame {
    const struct function *function;
    const char *built_in;
    uint32_t offset; /* or NO_OFFSET */
};

struct logged_stack {
    SPAN(struct logged_frame) frames; /* innermost first */
    uint64_t running, collecting;     /* samples */
    uint64_t microseconds_waiting;
};

/* From least to most that is known of its name. */
enum mention_kind { MENTION_PARSED, MENTION_CODE, MENTION_COMPILED };

/* A line that tells of a function. Its range starts at the parameters. */
struct mention {
    enum mention_kind kind;
    struct slice script_id;
    uint32_t start, end;
    const char *name;
    struct function *logged; /* for MENTION_CODE */
};

struct stack_log {
    VECTOR(struct logged_stack *) stacks; /* each differs */
    VECTOR(uint64_t) intervals;           /* microseconds between samples of a busy thread */
    VECTOR(struct mention) mentions;
};
