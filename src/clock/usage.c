#include "clock/usage.h"

#include "record/run.h"

#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <unistd.h>

/* The threads that have work to do, whether or not a core is free for them. */
struct runnable {
    unsigned program, helpers, compilers, tools;
    bool has_tool, has_program; /* VMs of either kind exist */
};

void usage_watch_deinit(struct usage_watch *watch)
{
    vector_release(&watch->left_out);
}

/* Empty if the thread has ended. It is read so often that it must take no memory from the heap. */
static struct slice read_about(pid_t process, pid_t thread, const char *what, char *text,
                               size_t size)
{
    char path[64];
    snprintf(path, sizeof path, "/proc/%d/task/%d/%s", process, thread, what);
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    ssize_t length = descriptor < 0 ? 0 : read(descriptor, text, size - 1);
    if (descriptor >= 0)
        close(descriptor);
    length = MAX_OF(length, 0);
    text[length] = '\0';
    return (struct slice){text, text + length};
}

static bool next_id(DIR *folder, pid_t *id)
{
    for (const struct dirent *entry; folder && (entry = readdir(folder));) {
        struct slice name = slice_of(entry->d_name);
        if (take_int32(&name, id))
            return true;
    }
    return false;
}

static void close_folder(DIR **folder)
{
    if (*folder)
        closedir(*folder);
}

static struct error *leave_out(struct usage_watch *watch, pid_t process, pid_t id, double *total)
{
    char text[96];
    struct slice statistics = read_about(process, id, "schedstat", text, sizeof text);
    struct left_out_thread *known = NULL;
    uint64_t nanoseconds;
    if (!take_unsigned(&statistics, &nanoseconds))
        return NULL;
    FOR_EACH (thread, watch->left_out)
        known = thread->id == id ? thread : known;
    double cpu = (double)nanoseconds / 1e9;
    *total += cpu - (known ? known->cpu : 0);
    if (known)
        known->cpu = cpu;
    else
        TRY_ALLOCATE(VECTOR_PUSH(&watch->left_out, (struct left_out_thread){id, cpu}));
    return NULL;
}

static bool is_vm(const struct usage_watch *watch, pid_t process)
{
    char link[64], program[PATH_MAX] = "";
    snprintf(link, sizeof link, "/proc/%d/exe", process);
    return readlink(link, program, sizeof program - 1) > 0 &&
           !strcmp(basename(program), watch->recorder->program);
}

static bool is_build_tool(const struct usage_watch *watch, pid_t process)
{
    char text[1 << 15];
    return !watch->keeps_build_tools && watch->recorder->threads->is_build_tool(read_about(
                                            process, process, "cmdline", text, sizeof text));
}

static struct error *look_at_process(struct usage_watch *watch, pid_t process,
                                     struct runnable *runnable)
{
    char path[64], text[128];
    snprintf(path, sizeof path, "/proc/%d/task", process);
    CLEANUP(close_folder) DIR *threads = opendir(path);
    bool has_vm = is_vm(watch, process), is_tool = has_vm && is_build_tool(watch, process);
    size_t ordinal = 0;
    for (pid_t id; next_id(threads, &id); ordinal++) {
        /* "12 (C2 CompilerThre) R 1 ..." */
        struct slice name = read_about(process, id, "stat", text, sizeof text), before, state;
        if (!take_until(&name, "(", &before) || !take_after_last(&name, ')', &state))
            continue;
        enum thread_kind kind =
            has_vm ? watch->recorder->threads->kind_of(name, ordinal) : THREAD_PROGRAM;
        if (is_tool || kind == THREAD_COMPILER)
            TRY(leave_out(watch, process, id,
                          is_tool ? &watch->usage.tool_cpu : &watch->usage.compiler_cpu));
        if (slice_starts_with(state, " R"))
            ++*(kind == THREAD_COMPILER  ? &runnable->compilers
                : is_tool                ? &runnable->tools
                : kind == THREAD_PROGRAM ? &runnable->program
                                         : &runnable->helpers);
    }
    watch->usage.saw_vm |= has_vm;
    watch->usage.saw_program |= has_vm && !is_tool;
    runnable->has_tool |= is_tool;
    runnable->has_program |= has_vm && !is_tool;
    return NULL;
}

struct error *usage_look(struct usage_watch *watch, double seconds)
{
    CLEANUP(close_folder) DIR *processes = opendir("/proc");
    struct usage *usage = &watch->usage;
    struct runnable runnable = {0};
    for (pid_t id; next_id(processes, &id);)
        TRY(getpgid(id) == watch->group ? look_at_process(watch, id, &runnable) : NULL);
    bool program_works = runnable.program || runnable.helpers;
    watch->is_idle = !program_works && !runnable.tools && !runnable.compilers;
    bool is_tools_time =
        !program_works && (runnable.tools || (runnable.has_tool && !runnable.has_program));
    *(is_tools_time ? &usage->tool_waiting : &usage->waiting) += watch->is_idle ? seconds : 0;
    usage->tool_wall += is_tools_time ? seconds : 0;
    usage->busy += runnable.program ? seconds : 0;
    usage->demand += runnable.program * seconds;
    return NULL;
}
