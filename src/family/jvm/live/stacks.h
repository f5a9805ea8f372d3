/* Adding up samples of a running JVM by the methods and lines that they were taken in. */
#pragma once

#include "family/jvm/live/code_cache.h"
#include "family/jvm/live/method.h"
#include "model/selection.h"
#include "model/time_spent.h"

struct counted_stack {
    sampled_stack frames;
    uint64_t samples;
};

/* Set `selection` and reader.symbols.vm, and zero the rest. */
struct live_stacks {
    const struct selection *selection;
    struct method_reader reader;
    struct buffer text, name;
    struct name_table numbers; /* of the stacks, by the bytes of their code frames; from 1 */
    VECTOR(struct counted_stack) stacks;
};

void live_stacks_deinit(struct live_stacks *stacks);

/* Call it soon after the sample was taken, since the JVM reuses the room of code that it drops. */
MUST_CHECK struct error *live_stacks_add(struct live_stacks *stacks, struct code_sample sample);

/* Makes a profile of the time alone. `samples` starts as {0}. */
MUST_CHECK struct error *live_stacks_finish(const struct live_stacks *stacks,
                                            struct profile *samples);
