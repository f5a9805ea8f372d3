/* Running a command, and collecting the profiles of the VMs that it starts. */
#pragma once

#include "model/selection.h"
#include "record/process.h"

struct record_options {
    name_list command; /* followed by NULL */
    uint64_t runs;
    bool tiered;   /* leave the JIT as in production */
    bool compiler; /* add a run under the real JIT, and keep its decisions */
    bool all_jvms; /* also those of build tools */
    bool skip_bad; /* a JVM that left no profile is a warning, if another did */
    struct selection selection;
    const struct warnings *warnings;
};

/* How a family's VMs are recorded. */
struct recorder {
    /* Runs the command once, and appends that run to `total`. */
    struct error *(*run)(const struct record_options *options, const struct held_signals *signals,
                         struct profile *total, bool *interrupted);

    /* Globs for the program's own methods, without its libraries; none if unknown. May be NULL. */
    struct error *(*find_own_code)(const struct profile *profile, struct arena *arena,
                                   name_list *globs);
};

/*
 * The JVMs of one run count as one. Ctrl-C ends the run, which counts, and the series. It changes
 * the environment and the signal mask meanwhile. `profile` starts as {0}.
 */
MUST_CHECK struct error *record_command(const struct record_options *options,
                                        struct profile *profile);
