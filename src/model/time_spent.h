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

/* In the header: the VM's own start, before any sample. No edit changes it, and it varies much. */
#define KEY_STARTING "starting"

/* Time in the named included method and beneath it, when this line calls it. It is no own time. */
#define KEY_CALLEE "callee"

/* The bytes of arrays that are too long for a JIT to remove, by line as the time is. */
#define SECTION_ALLOCATED "allocated"
#define KEY_ARRAY_BYTES "array_bytes"

/* In the header: KEY_RUNS, and the nanoseconds of a fixed loop, by a digest of the processor. */
#define SECTION_SAMPLING "sampling"
#define KEY_PACE "pace"

/* What stands for a method where the header's own time is shown. */
#define OUTSIDE_METHODS "(outside the included methods)"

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

MUST_CHECK struct error *time_tally_add_bytes(struct time_tally *tally, sampled_stack stack,
                                              uint64_t bytes);

/* Adds one entry as it is. Its tag and key are borrowed. */
MUST_CHECK struct error *time_tally_put(struct time_tally *tally, struct tallied_time time);

/* Makes a profile of one run, which has only these sections. `profile` starts as {0}. */
MUST_CHECK struct error *time_tally_finish(struct time_tally *tally, const struct family *family,
                                           struct profile *profile);
