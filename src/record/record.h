/*
 * Running a command under the flags that make each JVM dump its profile, and collecting the dumps.
 */
#pragma once

#include "model/selection.h"

struct record_options {
    name_list command; /* followed by NULL */
    uint64_t runs;
    bool tiered;   /* leave the JIT as in production */
    bool all_jvms; /* also those of build tools */
    bool skip_bad; /* a JVM that left no profile is a warning, if another did */
    struct selection selection;
    const struct warnings *warnings;
};

/*
 * The JVMs of one run count as one. Ctrl-C ends the run, which counts, and the series. It changes
 * the environment and the signal mask meanwhile. `profile` starts as {0}.
 */
MUST_CHECK struct error *record_command(const struct record_options *options,
                                        struct profile *profile);
