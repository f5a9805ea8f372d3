#include "record/run.h"

#include "base/path.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

/* A shell script may end before the VM that it started has written its profile. */
enum { SHUTDOWN_SECONDS = 10, INTERRUPTED_SHUTDOWN_SECONDS = 60 };

static void restore_variables(struct run *run)
{
    while (run->saved.length) {
        const struct saved_variable *saved = &run->saved.items[--run->saved.length];
        if (saved->value)
            setenv(saved->name, saved->value, true);
        else
            unsetenv(saved->name);
    }
}

void run_deinit(struct run *run)
{
    restore_variables(run);
    if (run->held_folder)
        closedir(run->held_folder);
    folder_remove(&run->folder);
    vector_release(&run->saved);
    vector_release(&run->spared_vms);
    loaded_code_deinit(&run->loaded);
    arena_deinit(&run->arena);
}

struct error *run_begin(struct run *run)
{
    return folder_create_temporary(&run->arena, &run->folder);
}

/*
 * If the folder's path has one of the `awkward` characters, names it through an open descriptor in
 * /proc instead.
 */
struct error *run_name_folder(struct run *run, const char *awkward, const char **name)
{
    *name = run->folder;
    if (!strpbrk(run->folder, awkward))
        return NULL;
    if (!run->held_folder && !(run->held_folder = opendir(run->folder)))
        return error_system("%s", run->folder);
    TRY_ALLOCATE(*name = arena_format(&run->arena, "/proc/%d/fd/%d", getpid(),
                                      dirfd(run->held_folder)));
    return NULL;
}

struct error *run_set_variable(struct run *run, const char *name, const char *value)
{
    struct saved_variable saved = {name, getenv(name)};
    TRY_ALLOCATE(value &&
                 (!saved.value || (saved.value = arena_string(&run->arena, saved.value))) &&
                 VECTOR_PUSH(&run->saved, saved) && !setenv(name, value, true));
    return NULL;
}

static int compare_files(const void *a_pointer, const void *b_pointer)
{
    const struct run_file *a = a_pointer, *b = b_pointer;
    return a->id != b->id ? COMPARE(a->id, b->id) : strcmp(a->path, b->path);
}

struct error *run_list_files(struct run *run, const char *prefix, run_file_list *files)
{
    DIR *folder = opendir(run->folder);
    if (!folder)
        return error_system("%s", run->folder);
    bool listed = true;
    for (const struct dirent *entry; listed && (entry = readdir(folder));) {
        struct slice name = slice_of(entry->d_name);
        struct run_file file = {0};
        if (take_prefix(&name, prefix) && take_int32(&name, &file.id) && file.id > 0)
            listed = (file.path = path_join(&run->arena, run->folder, entry->d_name)) &&
                     VECTOR_PUSH(files, file);
    }
    closedir(folder);
    TRY_ALLOCATE(listed);
    SORT(*files, compare_files);
    return NULL;
}

bool run_file_is_open(const struct run_file *log)
{
    char path[32];
    struct stat own, open_file;
    snprintf(path, sizeof path, "/proc/%d/fd", log->id);
    DIR *descriptors = stat(log->path, &own) == 0 ? opendir(path) : NULL;
    bool is_open = false;
    for (const struct dirent *entry; descriptors && !is_open && (entry = readdir(descriptors));)
        is_open = fstatat(dirfd(descriptors), entry->d_name, &open_file, 0) == 0 &&
                  open_file.st_ino == own.st_ino && open_file.st_dev == own.st_dev;
    if (descriptors)
        closedir(descriptors);
    return is_open;
}

static void list_logs(struct run *run, run_file_list *logs)
{
    for (const struct family *const *family = families; *family; family++) {
        if ((*family)->recorder)
            error_destroy(run_list_files(run, (*family)->recorder->log_prefix, logs));
    }
}

/* A shell does not pass signals on to the VM that it waits for. A VM may, as npm does. */
static void signal_vms(void *context, int signal_number, pid_t child)
{
    struct run *run = context;
    CLEANUP(vector_release) run_file_list logs = {0};
    pid_t last = child; /* each thread of a process may have a log */
    list_logs(run, &logs);
    run->spared_vms.length = 0;
    run->spared_signal = signal_number;
    FOR_EACH (log, logs) {
        if (log->id == child || log->id == last || !run_file_is_open(log))
            continue;
        last = log->id;
        if (run->is_overdue || !is_child_of_vm(last) || !VECTOR_PUSH(&run->spared_vms, last))
            kill(last, signal_number);
    }
}

/*
 * A VM whose parent is a VM was left for that parent to signal. If it outlives the command for
 * long, the parent probably did not.
 */
static void signal_spared_vms(struct run *run)
{
    enum { GRACE_SECONDS = 2 };
    CLEANUP(vector_release) run_file_list logs = {0};
    list_logs(run, &logs);
    run->deadline = seconds_now() + GRACE_SECONDS;
    FOR_EACH (id, run->spared_vms) {
        FOR_EACH (log, logs) {
            if (log->id != *id)
                continue;
            run_wait_for(run, log);
            if (run_file_is_open(log)) {
                kill(*id, run->spared_signal);
                break;
            }
        }
    }
}

static void stop_overdue(struct run *run)
{
    enum { GRACE_SECONDS = 2 };
    int number = run->is_overdue ? SIGKILL : SIGTERM;
    kill(run->process.id, number);
    run->is_overdue = true;
    signal_vms(run, number, run->process.id);
    run->stop_at = seconds_now() + GRACE_SECONDS;
}

/* A shell ends at the first signal, and leaves behind a VM that does not. */
static void kill_survivors(struct run *run)
{
    CLEANUP(vector_release) run_file_list logs = {0};
    list_logs(run, &logs);
    run->deadline = run->stop_at;
    FOR_EACH (log, logs)
        run_wait_for(run, log);
    signal_vms(run, SIGKILL, run->process.id);
}

static void tend(struct run *run)
{
    run->tend_at = seconds_now() + 1;
    for (const struct family *const *family = families; *family && !run->tending_error; family++) {
        if ((*family)->recorder && (*family)->recorder->tend)
            run->tending_error = (*family)->recorder->tend(run);
    }
    if (run->tending_error && !run->is_overdue)
        stop_overdue(run);
}

static void anticipate(struct run *run)
{
    for (const struct family *const *family = families; *family; family++) {
        if (family_is_recorded(*family, run->options->family) && (*family)->recorder->anticipate)
            (*family)->recorder->anticipate(run);
    }
}

static void watch(void *context)
{
    struct run *run = context;
    if (run->is_watched) {
        watch_for_unrecorded(run);
        anticipate(run);
    }
    if (run->pace)
        pace_read(run->pace);
    if (seconds_now() > run->tend_at)
        tend(run);
    if (run->stop_at > 0 && seconds_now() > run->stop_at)
        stop_overdue(run);
}

/* Asking for room finds quotas and limits too. A VM may have freed a little as it ended. */
static int find_lack_of_room(const char *folder)
{
    enum { ROOM_BYTES = 1 << 20 };
    int descriptor = open(folder, O_TMPFILE | O_WRONLY | O_CLOEXEC, 0600);
    sighandler_t previous = signal(SIGXFSZ, SIG_IGN);
    int problem = descriptor < 0 ? errno : posix_fallocate(descriptor, 0, ROOM_BYTES);
    signal(SIGXFSZ, previous);
    if (descriptor >= 0)
        close(descriptor);
    return problem == ENOSPC || problem == EDQUOT || problem == EFBIG ? problem : 0;
}

struct error *run_execute(struct run *run)
{
    run->tend_at = seconds_now() + 1;
    run->process =
        (struct process){.arguments = run->command.length ? run->command : run->options->command,
                         .output = run->is_quiet ? "/dev/null" : NULL,
                         .drops_errors = run->is_quiet,
                         .has_no_input = run->has_no_input,
                         .on_signal = signal_vms,
                         .on_tick = watch,
                         .context = run};
    struct error *error = process_run(&run->process, run->signals);
    if (run->is_overdue)
        kill_survivors(run);
    else if (run->spared_vms.length)
        signal_spared_vms(run);
    restore_variables(run);
    run->folder_errno = find_lack_of_room(run->folder);
    run->deadline = seconds_now() +
                    (run->process.interrupted ? INTERRUPTED_SHUTDOWN_SECONDS : SHUTDOWN_SECONDS);
    if (error)
        error_destroy(run->tending_error);
    return error ? error : run->tending_error;
}

void run_wait_for(struct run *run, const struct run_file *log)
{
    while (run_file_is_open(log) && seconds_now() < run->deadline) {
        int number = signals_wait(run->signals, 0.05, NULL);
        if (number && number != SIGCHLD && number != SIGPIPE) {
            run->process.interrupted = true;
            kill(log->id, number);
        }
    }
}

struct error *run_skip_if_bad(const struct run *run, struct error *error)
{
    if (!error || !run->options->skip_bad || error_is_no_memory(error) || run->folder_errno)
        return error;
    warn_user(run->options->warnings, "skipped: %s", error_message(error));
    error_destroy(error);
    return NULL;
}
