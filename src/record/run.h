/* One run of a recorded command, and what a family does to record its VMs in it. */
#pragma once

#include "model/run_facts.h"
#include "model/time_spent.h"
#include "record/loaded.h"
#include "record/pace.h"
#include "record/record.h"
#include "record/threads.h"
#include "record/unrecorded.h"

#include <dirent.h>

struct saved_variable {
    const char *name, *value; /* the value is NULL if it was not set */
};

/* What a recorder keeps from one run of a command for the next. Starts as {0}. */
struct carried_state {
    struct arena arena; /* holds the state */
    void *state;
    void (*deinit)(void *state);
};

static inline void carried_state_deinit(struct carried_state *carried)
{
    if (carried->state)
        carried->deinit(carried->state);
    arena_deinit(&carried->arena);
}

/* Set `options`, `signals` and, if anything is collected, `carried`. Zero the rest. */
struct run {
    const struct record_options *options;
    const struct held_signals *signals;
    struct carried_state *carried;
    struct arena arena;
    const char *folder; /* where the VMs write */
    DIR *held_folder;
    VECTOR(struct saved_variable) saved;
    name_list command; /* followed by NULL; if set, it runs in place of the user's words */
    struct process process;
    bool is_timed;                /* the clock starts it */
    bool is_watched;              /* for unrecorded VMs; only if every family's variables are set */
    bool is_quiet, has_no_input;  /* its output goes nowhere, and its input is empty */
    double stop_at;               /* when to stop the command, or 0 */
    bool is_overdue;              /* it was stopped for that */
    struct pace *pace;            /* to read meanwhile; may be NULL */
    unsigned unrecorded_families; /* a bit for each, by its place in the table */
    unsigned gaps;                /* a bit for each enum gap */
    double tend_at;
    struct error *tending_error;
    VECTOR(pid_t) spared_vms; /* those whose parent was left to pass on `spared_signal` */
    int spared_signal;
    bool has_unseen_work; /* nobody waited for the VMs that did it, so their time is not known */
    struct loaded_code loaded;
    int folder_errno; /* why the folder had no room when the command ended, or 0 */
    double deadline;  /* for VMs that outlive the command */
};

/* The most that a family's VMs did in a run. */
enum presence { RAN_NOTHING, RAN_BUILD_TOOL, RAN_PROGRAM };

/* How a family's VMs are recorded. */
struct recorder {
    const char *vm;         /* "a JVM" */
    const char *log_prefix; /* a VM's process id follows it in the name of its log */
    const char *absence;    /* why a command may leave no log: "no node, or one that..." */

    /* A process of this program is recorded if its `variable` holds the `mark`. */
    const char *program, *variable, *mark;

    const char *const *option_variables; /* all that give its VMs options; ends with NULL */
    const struct vm_threads *threads;

    /*
     * Sets variables and run->command so that no build tool skips or alters the program. For the
     * clock, which knows nothing of `prepare`; the family's own runs need it too. May be NULL.
     */
    struct error *(*adapt_command)(struct run *run);

    /* Why its VM may have failed a command without leaving a log, or NULL. May be NULL. */
    const char *(*explain_refusal)(struct run *run);

    /* Sets the variables that make its VMs write into the run's folder. */
    struct error *(*prepare)(struct run *run);

    /* Now and then while the command runs, which an error stops. May be NULL. */
    struct error *(*tend)(struct run *run);

    /* Often while a counted run goes on, to get ready for `collect`. May be NULL. */
    void (*anticipate)(struct run *run);

    /* Prints what its VMs would have printed but for the recording. May be NULL. */
    struct error *(*print_messages)(struct run *run);

    /* After the command. It also reports any unrecorded VM that its own VMs have seen. */
    struct error *(*survey)(struct run *run, enum presence *presence);

    /* Appends the profile of each VM, and fills run->loaded. An error if there is none. */
    struct error *(*collect)(struct run *run, struct profile *profile);

    /* As `prepare` and `collect`, for a run under the real JIT whose stacks are sampled. */
    struct error *(*prepare_sampling)(struct run *run);
    struct error *(*collect_samples)(struct run *run, struct time_tally *tally);

    /* Reads the profile of a VM that is running already. May be NULL. */
    struct error *(*read_running)(const struct running_options *options, struct profile *profile);

    /* Globs for the program's own methods, without its libraries; none if unknown. May be NULL. */
    struct error *(*find_own_code)(const struct profile *profile, struct arena *arena,
                                   name_list *globs);
};

/* `chosen` is NULL if any family will do. */
static inline bool family_is_recorded(const struct family *family, const struct family *chosen)
{
    return family->recorder && (!chosen || family == chosen);
}

void run_deinit(struct run *run);

/* Makes the folder. Then come run_set_variable() and run_execute(). */
MUST_CHECK struct error *run_begin(struct run *run);

/* A name for the folder that has none of the characters in `awkward`. */
MUST_CHECK struct error *run_name_folder(struct run *run, const char *awkward, const char **name);

/* For the command alone. A NULL value means that memory ran out. */
MUST_CHECK struct error *run_set_variable(struct run *run, const char *name, const char *value);

MUST_CHECK struct error *run_execute(struct run *run);

/* A file that a process wrote into the folder. */
struct run_file {
    pid_t id;
    const char *path;
};

typedef VECTOR(struct run_file) run_file_list;

/* Adds those whose names are the prefix, a process id and anything else, in order. */
MUST_CHECK struct error *run_list_files(struct run *run, const char *prefix, run_file_list *files);

/* A VM holds its log open, which tells it from a later process with its id, and from a zombie. */
bool run_file_is_open(const struct run_file *log);

/* Until the VM has ended, or the deadline. A signal meanwhile is passed on to it. */
void run_wait_for(struct run *run, const struct run_file *log);

/* Consumes `error`, which may be NULL. With options.skip_bad, it becomes a warning. */
MUST_CHECK struct error *run_skip_if_bad(const struct run *run, struct error *error);
