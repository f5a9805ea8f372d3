/* Running a command under the flags that make each JVM dump its profile, and collecting the dumps.
 */
#include "record/record.h"

#include "base/path.h"
#include "family/jvm/classes/hierarchy.h"
#include "family/jvm/compiler/decisions.h"
#include "family/jvm/family.h"
#include "family/jvm/record/flags.h"
#include "family/jvm/record/own_code.h"
#include "family/jvm/record/role.h"
#include "model/combine.h"
#include "record/process.h"

#include <dirent.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#define OPTIONS_VARIABLE "JAVA_TOOL_OPTIONS"

/* A shell script may end before the JVM that it started has finished its dump. */
enum { SHUTDOWN_SECONDS = 10, INTERRUPTED_SHUTDOWN_SECONDS = 60 };

struct jvm {
    pid_t id;
    const char *log_path;
    const char *command; /* its main class or jar, and the arguments */
    enum jvm_role role;
    struct jvm *twin; /* the same JVM in the other of two runs */
};

struct run {
    const struct record_options *options;
    const struct held_signals *signals;
    struct arena arena;
    const char *folder;
    DIR *held_folder;
    struct process process;
    VECTOR(struct jvm) jvms;
    enum jvm_role highest_role;
    double deadline;
    struct run *compiler_run; /* the one that followed, if any */
};

static void run_deinit(struct run *run)
{
    if (run->held_folder)
        closedir(run->held_folder);
    folder_remove(&run->folder);
    vector_release(&run->jvms);
    arena_deinit(&run->arena);
}

static int compare_jvms(const void *a, const void *b)
{
    return COMPARE(((const struct jvm *)a)->id, ((const struct jvm *)b)->id);
}

static struct error *list_jvms(struct run *run)
{
    DIR *folder = opendir(run->folder);
    if (!folder)
        return error_system("%s", run->folder);
    bool listed = true;
    run->jvms.length = 0;
    for (const struct dirent *entry; listed && (entry = readdir(folder));) {
        struct slice name = slice_of(entry->d_name);
        struct jvm jvm = {0};
        if (take_prefix(&name, "pid") && take_int32(&name, &jvm.id) && jvm.id > 0)
            listed =
                (jvm.log_path = arena_format(&run->arena, "%s/%s", run->folder, entry->d_name)) &&
                VECTOR_PUSH(&run->jvms, jvm);
    }
    closedir(folder);
    TRY_ALLOCATE(listed);
    SORT(run->jvms, compare_jvms);
    return NULL;
}

/* A JVM holds its log open, which tells it from a later process with its id, and from a zombie. */
static bool is_running(struct run *run, const struct jvm *jvm)
{
    const char *path = arena_format(&run->arena, "/proc/%d/fd", jvm->id);
    struct stat log, open_file;
    DIR *descriptors = path && stat(jvm->log_path, &log) == 0 ? opendir(path) : NULL;
    bool holds_log = false;
    for (const struct dirent *entry; descriptors && !holds_log && (entry = readdir(descriptors));)
        holds_log = fstatat(dirfd(descriptors), entry->d_name, &open_file, 0) == 0 &&
                    open_file.st_ino == log.st_ino && open_file.st_dev == log.st_dev;
    if (descriptors)
        closedir(descriptors);
    return holds_log;
}

/* A shell does not pass signals on to the JVM that it waits for. */
static void signal_jvms(void *context, int signal_number, pid_t child)
{
    struct run *run = context;
    error_destroy(list_jvms(run));
    FOR_EACH (jvm, run->jvms) {
        if (jvm->id != child && is_running(run, jvm))
            kill(jvm->id, signal_number);
    }
}

/* A folder whose path the flags cannot hold is named by a descriptor that we keep open. */
static struct error *name_folder(struct run *run, const char **name)
{
    *name = run->folder;
    if (flags_can_name(run->folder))
        return NULL;
    if (!(run->held_folder = opendir(run->folder)))
        return error_system("%s", run->folder);
    TRY_ALLOCATE(*name = arena_format(&run->arena, "/proc/%d/fd/%d", getpid(),
                                      dirfd(run->held_folder)));
    return NULL;
}

static struct error *run_with_flags(struct run *run, enum run_kind kind)
{
    CLEANUP(buffer_deinit) struct buffer flags = {0};
    const char *own = getenv(OPTIONS_VARIABLE), *saved = own ? arena_string(&run->arena, own) : "";
    const char *folder;
    TRY_ALLOCATE(saved);
    TRY(folder_create_temporary(&run->arena, &run->folder));
    TRY(name_folder(run, &folder));
    put_default_flags(&flags, kind);
    put_format(&flags, "%s%s", saved, own ? " " : "");
    put_run_flags(&flags, kind, folder);
    const char *value = buffer_string(&flags);
    TRY_ALLOCATE(!flags.failed && !setenv(OPTIONS_VARIABLE, value, true));
    run->process = (struct process){
        .arguments = run->options->command, .on_signal = signal_jvms, .context = run};
    struct error *error = process_run(&run->process, run->signals);
    if (own)
        setenv(OPTIONS_VARIABLE, saved, true);
    else
        unsetenv(OPTIONS_VARIABLE);
    return error;
}

static struct error *find_jvms(struct run *run)
{
    TRY(list_jvms(run));
    FOR_EACH (jvm, run->jvms) {
        CLEANUP(input_deinit) struct input input = {0};
        TRY(input_open(&input, jvm->log_path));
        struct jvm_log log = jvm_log_read_header(input.text);
        jvm->role = slice_is_empty(log.release) ? ROLE_PROGRAM : jvm_role(&log);
        run->highest_role = MAX_OF(run->highest_role, jvm->role);
        TRY_ALLOCATE(jvm->command =
                         arena_text(&run->arena, log.command.start, slice_length(log.command)));
    }
    run->deadline = seconds_now() +
                    (run->process.interrupted ? INTERRUPTED_SHUTDOWN_SECONDS : SHUTDOWN_SECONDS);
    return NULL;
}

static bool is_kept(const struct run *run, const struct jvm *jvm)
{
    return jvm->role == run->highest_role || (run->options->all_jvms && jvm->role != ROLE_NONE);
}

static void wait_for_dump(struct run *run, const struct jvm *jvm)
{
    while (is_running(run, jvm) && seconds_now() < run->deadline) {
        int number = signals_wait(run->signals, 0.05, NULL);
        if (number && number != SIGCHLD) {
            run->process.interrupted = true;
            kill(jvm->id, number);
        }
    }
}

/* The list is missing if the JVM's own flags turned its logging off. */
static struct error *load_hierarchy(struct run *run, const struct jvm *jvm,
                                    const struct jvm_log *log, struct hierarchy **hierarchy)
{
    CLEANUP(buffer_deinit) struct buffer home = {0};
    const char *classes = arena_format(&run->arena, "%s/classes-%d", run->folder, jvm->id);
    jvm_log_put_text(&home, log->java_home);
    const char *java_home = buffer_string(&home);
    TRY_ALLOCATE(classes && !home.failed);
    return path_is_file(classes) ? hierarchy_create(classes, java_home, hierarchy) : NULL;
}

static struct error *add_decisions(struct run *run, const struct jvm *jvm, const char *name,
                                   struct profile *profile)
{
    CLEANUP(input_deinit) struct input input = {0};
    CLEANUP(compiler_log_deinit) struct compiler_log log = {0};
    if (!jvm->twin)
        return error_new("%s has no counterpart in the run for --compiler; the command must start "
                         "the same JVMs each time",
                         name);
    wait_for_dump(run->compiler_run, jvm->twin);
    TRY(input_open(&input, jvm->twin->log_path));
    input.name = name;
    struct jvm_log header = jvm_log_read_header(input.text);
    const char *fault = jvm_compiler_fault(input.text, &header, is_running(run, jvm->twin));
    if (fault)
        return error_new("%s left no decisions for --compiler: %s", name, fault);
    TRY(compiler_log_read(&input, &log));
    return decisions_apply(&log, DECISIONS_TELLING, profile);
}

static struct error *collect_jvm(struct run *run, const struct jvm *jvm, struct profile *total)
{
    CLEANUP(input_deinit) struct input input = {0};
    CLEANUP(profile_deinit) struct profile profile = {0};
    CLEANUP(hierarchy_destroy) struct hierarchy *hierarchy = NULL;
    wait_for_dump(run, jvm);
    TRY(input_open(&input, jvm->log_path));
    struct jvm_log log = jvm_log_read_header(input.text);
    const char *fault = jvm_fault(input.text, &log, is_running(run, jvm));
    TRY_ALLOCATE(input.name = arena_format(&run->arena, "the JVM %d (%.*s)", jvm->id,
                                           SLICE_ARGUMENTS(jvm_program(&log))));
    if (fault)
        return error_new("%s left no profile: %s", input.name, fault);
    if (!slice_find(input.text, FIRST_COUNTER))
        return NULL;
    TRY(load_hierarchy(run, jvm, &log, &hierarchy));
    TRY(hotspot_load(&input, hierarchy, &profile));
    if (profile.header.producer.mode == MODE_TIERED && !run->options->tiered)
        warn_user(run->options->warnings,
                  "%s: its own flags override level 3, so counts will vary between runs",
                  input.name);
    if (run->compiler_run)
        TRY(add_decisions(run, jvm, input.name, &profile));
    TRY(selection_apply(&run->options->selection, &profile));
    return combine_append(total, &profile);
}

static struct error *collect(struct run *run, struct profile *profile)
{
    const struct record_options *options = run->options;
    size_t left_out = 0;
    FOR_EACH (jvm, run->jvms) {
        if (!is_kept(run, jvm)) {
            left_out += jvm->role != ROLE_NONE;
            continue;
        }
        struct error *error = collect_jvm(run, jvm, profile);
        if (error && (!options->skip_bad || error_is_no_memory(error)))
            return error;
        if (error)
            warn_user(options->warnings, "skipped: %s", error_message(error));
        error_destroy(error);
    }
    if (left_out)
        warn_user(options->warnings,
                  "left out %zu JVM%s of the build tool or harness; --all-jvms keeps them",
                  left_out, left_out == 1 ? "" : "s");
    if (!run->jvms.length && run->process.status)
        return error_new("no JVM got as far as profiling; if one refused the option "
                         "'PrintMethodData', it is JDK 8 or "
                         "older, which cannot print method data: use JDK 11 or later");
    if (!run->jvms.length)
        return error_new(
            "%s left no profile: it started no HotSpot JVM, or it cleared " OPTIONS_VARIABLE
            ", or it sets its own -XX:LogFile or -XX:-LogVMOutput",
            options->command.items[0]);
    if (!profile->header.runs)
        return error_new("%s left no profile: no method ran often enough to be profiled",
                         options->command.items[0]);
    unsigned notes = 0;
    TRY(combine_equal_records(profile, &notes));
    combine_as_one_run(profile);
    return NULL;
}

/*
 * JVMs with the same command line pair in the order that they started. The others, whose command
 * lines hold a temporary name or a port, then pair in that order within their role.
 */
static void pair_jvms(struct run *run, struct run *other)
{
    for (int round = 0; round < 2; round++) {
        FOR_EACH (jvm, run->jvms) {
            FOR_EACH (twin, other->jvms) {
                if (jvm->twin)
                    break;
                if (twin->twin || twin->role != jvm->role ||
                    (!round && strcmp(jvm->command, twin->command) != 0))
                    continue;
                jvm->twin = twin;
                twin->twin = jvm;
            }
        }
    }
}

static struct error *run_compiler(struct run *run, struct run *second)
{
    FOR_EACH (jvm, run->jvms) { /* one that is shutting down may still hold a port or a lock */
        if (is_kept(run, jvm))
            wait_for_dump(run, jvm);
    }
    if (run->process.interrupted) {
        warn_user(run->options->warnings, "the run was stopped, so none follows for --compiler");
        return NULL;
    }
    TRY(run_with_flags(second, RUN_COMPILER));
    struct error *failure = second->process.interrupted ? NULL : process_check(&second->process);
    if (failure)
        return error_wrap(failure, "in the run for --compiler");
    if (second->process.interrupted) {
        warn_user(run->options->warnings, "the run for --compiler was stopped, and is left out");
        return NULL;
    }
    TRY(find_jvms(second));
    pair_jvms(run, second);
    run->compiler_run = second;
    return NULL;
}

static struct error *run_and_collect(struct run *run, struct run *second, struct profile *total)
{
    CLEANUP(profile_deinit) struct profile profile = {0};
    TRY(run_with_flags(run, run->options->tiered ? RUN_TIERED : RUN_REPEATABLE));
    TRY(find_jvms(run));
    struct error *failure = run->process.interrupted ? NULL : process_check(&run->process);
    if (!failure && run->options->compiler && run->jvms.length)
        TRY(run_compiler(run, second));
    struct error *error = collect(run, &profile);
    if (failure && error)
        failure = error_append(failure, "; %s", error_message(error));
    if (failure)
        error_destroy(error);
    TRY(failure ? failure : error);
    return combine_append(total, &profile);
}

static struct error *record_run(const struct record_options *options,
                                const struct held_signals *signals, struct profile *total,
                                bool *interrupted)
{
    CLEANUP(run_deinit) struct run run = {.options = options, .signals = signals};
    CLEANUP(run_deinit) struct run second = run;
    TRY(run_and_collect(&run, &second, total));
    *interrupted = run.process.interrupted || second.process.interrupted;
    return NULL;
}

const struct recorder jvm_recorder = {record_run, jvm_find_own_code};
