#include "record/unrecorded.h"

#include "base/input.h"
#include "record/run.h"

#include <limits.h>
#include <stdio.h>
#include <unistd.h>

/* One look is not enough, since a process shows no environment in the middle of an exec. */
struct suspect {
    pid_t id;
    bool is_reported;
};

/* False if the process has ended, or is not ours to see. */
static bool read_about(pid_t id, const char *what, struct input *input)
{
    char path[64];
    snprintf(path, sizeof path, "/proc/%d/%s", id, what);
    struct error *error = input_open(input, path);
    input->name = what;
    error_destroy(error);
    return !error;
}

static bool is_descendant(pid_t id)
{
    while (id > 1 && id != getpid()) {
        CLEANUP(input_deinit) struct input status = {0};
        struct slice before;
        if (!read_about(id, "status", &status) || !take_until(&status.text, "\nPPid:\t", &before) ||
            !take_int32(&status.text, &id))
            return false;
    }
    return id == getpid();
}

/* NULL unless the process is a VM of a family that is being recorded. */
static const struct recorder *recorder_of(pid_t id, const struct family *chosen)
{
    char link[64], program[PATH_MAX] = "";
    snprintf(link, sizeof link, "/proc/%d/exe", id);
    if (readlink(link, program, sizeof program - 1) < 0)
        return NULL;
    for (const struct family *const *family = families; *family; family++) {
        if (family_is_recorded(*family, chosen) &&
            !strcmp(basename(program), (*family)->recorder->program))
            return (*family)->recorder;
    }
    return NULL;
}

static void look_at(pid_t id, suspect_list *suspects, const struct record_options *options)
{
    CLEANUP(input_deinit) struct input environment = {0};
    const struct recorder *recorder = recorder_of(id, options->family);
    if (!recorder || !is_descendant(id) || !read_about(id, "environ", &environment) ||
        slice_find(environment.text, recorder->mark) || !recorder_of(id, options->family))
        return;
    FOR_EACH (suspect, *suspects) {
        if (suspect->id != id)
            continue;
        if (!suspect->is_reported)
            warn_user(options->warnings,
                      "the process %d is %s that is not recorded, since its %s was cleared or "
                      "replaced; pass that variable on to it",
                      id, recorder->vm, recorder->variable);
        suspect->is_reported = true;
        return;
    }
    if (!VECTOR_PUSH(suspects, (struct suspect){.id = id}))
        warn_user(options->warnings, "out of memory while watching the process %d", id);
}

void watch_for_unrecorded(suspect_list *suspects, const struct record_options *options)
{
    DIR *processes = opendir("/proc");
    if (!processes)
        return;
    for (const struct dirent *entry; (entry = readdir(processes));) {
        struct slice name = slice_of(entry->d_name);
        pid_t id;
        if (take_int32(&name, &id))
            look_at(id, suspects, options);
    }
    closedir(processes);
}
