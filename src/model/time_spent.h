/*
 * Where a run's time went under the real JIT, from samples of its threads' stacks. A sample is
 * charged to its innermost frame that is included. Counts are microseconds, and an entry's index is
 * a source line, or WHOLE if that is unknown. The header has the time with no included frame.
 */
#pragma once

#include "base/name_table.h"
#include "model/profile.h"

#define SECTION_TIME "time"

/* In these four, the name is the left-out function that the line calls, if the time is in one. */
#define KEY_RUNNING "running"
#define KEY_COLLECTOR "collector" /* stopped for the garbage collector */
#define KEY_LOCK "lock"           /* blocked on a lock */
#define KEY_WAITING "waiting"     /* asleep, or waiting for input or for another thread */

/* Time in the named included method and beneath it, when this line calls it. It is no own time. */
#define KEY_CALLEE "callee"

struct stack_frame {
    const char *method; /* as a recorded profile names it */
    int32_t line;       /* or WHOLE */
    bool is_included;
};

typedef SPAN(struct stack_frame) sampled_stack;

/* Adds up stacks. Starts as {0}. */
struct time_tally {
    struct arena arena;
    struct name_table names;
    VECTOR(struct tallied_time) entries;
};

struct tallied_time {
    const char *method; /* NULL for the header */
    struct section_entry entry;
};

void time_tally_deinit(struct time_tally *tally);

/* The innermost frame comes first. The names are copied. `key` is one of the first four. */
MUST_CHECK struct error *time_tally_add(struct time_tally *tally, sampled_stack stack,
                                        const char *key, uint64_t microseconds);

/* Makes a profile of one run, which has only that section. `profile` starts as {0}. */
MUST_CHECK struct error *time_tally_finish(struct time_tally *tally, const struct family *family,
                                           struct profile *profile);
