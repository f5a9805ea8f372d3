/* Running a command, and collecting the profiles of the VMs that it starts. */
#pragma once

#include "model/selection.h"
#include "record/process.h"

struct record_options {
    name_list command;           /* followed by NULL */
    name_list settings;          /* what else the caller set up for it; only part of its digest */
    const struct family *family; /* the only one to record; NULL for whichever runs */
    uint64_t runs;
    const char *per;        /* what a run's noted cost is divided by, as in diff_options */
    bool tiered;            /* leave the JIT as in production */
    bool compiler;          /* add a run under the real JIT, and keep its decisions */
    bool keeps_samples;     /* add a run under the real JIT, and keep where its time goes */
    bool keeps_build_tools; /* their VMs count as the program's do */
    bool skip_bad;          /* a VM that left no profile is a warning, if another did */
    struct selection selection;
    const struct warnings *warnings;
};

/* Finds a family that has a recorder. */
MUST_CHECK struct error *recorded_family_parse(const char *name, const struct family **family);

/*
 * The VMs of one run count as one. Ctrl-C ends the run, which counts, and the series. It changes
 * the environment and the signal mask meanwhile. `profile` starts as {0}.
 */
MUST_CHECK struct error *record_command(const struct record_options *options,
                                        struct profile *profile);

struct running_options {
    pid_t id;
    uint64_t seconds; /* to watch where its time goes; may be 0 */
    struct selection selection;
    const struct warnings *warnings;
};

/* Reads the profile of a VM that goes on running. `profile` starts as {0}. */
MUST_CHECK struct error *record_running(const struct running_options *options,
                                        struct profile *profile);
