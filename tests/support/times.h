/* Looking at sampled time in tests. */
#pragma once

#include "model/time_spent.h"

/* "METHOD:LINE KEY NAME MICROSECONDS" for each entry, one to a line. "-" stands for what is absent.
 */
const char *times_listed(struct time_tally *tally);

struct sample {
    const char *method; /* NULL for time outside the included methods */
    int32_t line;
    unsigned milliseconds;
    const char *built_in, *caller, *key;
};

/* One run of a JVM, on a machine whose fixed loop takes 40 microseconds. */
const struct profile *sampled(const struct sample *samples, size_t count);

#define AT(name, number, time, ...)                                                                \
    {                                                                                              \
        .method = (name), .line = (number), .milliseconds = (time), __VA_ARGS__                    \
    }
#define SAMPLES(...)                                                                               \
    sampled((struct sample[]){__VA_ARGS__}, LENGTH_OF(((struct sample[]){__VA_ARGS__})))
