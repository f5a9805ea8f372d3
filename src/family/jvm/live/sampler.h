/* Sampling where another process's threads run, with the kernel's perf events. */
#pragma once

#include "base/error.h"
#include "base/memory.h"
#include "record/threads.h"

#include <sys/types.h>

/*
 * Just off 200 a second, so as not to keep step with a program's timers. In a virtual machine a
 * sample costs its thread some 70 microseconds, so more would take over 2% of its time.
 */
enum { SAMPLE_MICROSECONDS = 5003 };

struct code_sample {
    uint64_t address;
    uint64_t caller; /* the return address if the code has made no frame; 0 if unknown */
};

/* Set the first two, and zero the rest. */
struct sampler {
    pid_t process;
    const struct vm_threads *kinds;     /* only the program's threads are sampled */
    VECTOR(struct code_sample) samples; /* the caller empties it */
    VECTOR(struct sampled_thread) threads;
    size_t watched, refused; /* threads so far */
    int refusal;             /* errno of the last that was refused */
    bool has_ended;
};

void sampler_deinit(struct sampler *sampler);

/* Collects the samples so far, and starts on any new thread. Call it every SAMPLER_SECONDS. */
MUST_CHECK struct error *sampler_poll(struct sampler *sampler);
#define SAMPLER_SECONDS 0.1
