#include "record/unrecorded.h"

#include "base/input.h"
#include "record/run.h"

#include <limits.h>
#include <stdio.h>
#include <unistd.h>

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

/* 0 if it is not known. */
static pid_t parent_of(pid_t id)
{
    CLEANUP(input_deinit) struct input status = {0};
    struct slice before;
    bool is_known = read_about(id, "status", &status) &&
                    take_until(&status.text, "\nPPid:\t", &before) && take_int32(&status.text, &id);
    return is_known ? id : 0;
}

static bool is_descendant(pid_t id)
{
    while (id > 1 && id != getpid())
        id = parent_of(id);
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

bool is_child_of_vm(pid_t id)
{
    pid_t parent = parent_of(id);
    return is_descendant(parent) && recorder_of(parent, NULL);
}

/* Where a process has its program and its environment. An exec changes them. */
struct layout {
    uint64_t code_start, environment_start, environment_end;
};

/*
 * False in the middle of an exec, when the environment reads as empty, just as after `env -i`. The
 * kernel sets the start of the code only once the environment is in place.
 */
static bool read_layout(pid_t id, struct layout *layout)
{
    enum { AFTER_NAME = 3, CODE_START = 26, ENVIRONMENT_START = 50, ENVIRONMENT_END }; /* proc(5) */
    CLEANUP(input_deinit) struct input status = {0};
    struct slice fields, field;
    if (!read_about(id, "stat", &status) || !take_after_last(&status.text, ')', &fields))
        return false;
    skip_spaces(&fields);
    for (int number = AFTER_NAME; take_item(&fields, " ", &field); number++) {
        uint64_t *value = number == CODE_START          ? &layout->code_start
                          : number == ENVIRONMENT_START ? &layout->environment_start
                          : number == ENVIRONMENT_END   ? &layout->environment_end
                                                        : NULL;
        if (value && !take_unsigned(&field, value))
            return false;
    }
    return layout->code_start && layout->environment_start;
}

/* As "java -version" does. Each of the words ends with a NUL. */
static bool runs_no_program(struct slice words)
{
    static const char *const queries[] = {"-version", "--version", "-v", "-help", "--help", NULL};
    bool asks = false;
    for (const char *word = words.start + strlen(words.start) + 1; word < words.end;
         word += strlen(word) + 1) {
        if (*word != '-')
            return false;
        asks |= slice_find_word(slice_of(word), queries) >= 0;
    }
    return asks;
}

/* A process may exec or end at any time, so what is read counts only between two equal layouts. */
static bool lacks_mark(pid_t id, const struct recorder *recorder)
{
    CLEANUP(input_deinit) struct input environment = {0};
    CLEANUP(input_deinit) struct input words = {0};
    struct layout before = {0}, after = {0};
    return read_layout(id, &before) && read_about(id, "environ", &environment) &&
           !slice_find(environment.text, recorder->mark) &&
           slice_length(environment.text) == before.environment_end - before.environment_start &&
           read_about(id, "cmdline", &words) && !slice_is_empty(words.text) &&
           !slice_find(words.text, recorder->mark) && !runs_no_program(words.text) &&
           recorder_of(id, NULL) == recorder && read_layout(id, &after) &&
           !memcmp(&before, &after, sizeof before);
}

void report_unrecorded(struct run *run, const struct recorder *recorder, pid_t id)
{
    char process[32] = "a child process";
    unsigned bit = 1;
    for (const struct family *const *family = families; (*family)->recorder != recorder; family++)
        bit <<= 1;
    if (run->unrecorded_families & bit)
        return;
    run->unrecorded_families |= bit;
    run->gaps |= run->options->skip_bad ? 0 : 1U << GAP_UNRECORDED;
    if (id)
        snprintf(process, sizeof process, "the process %d", id);
    warn_user(run->options->warnings,
              "%s is %s that is not recorded, since its %s was cleared or replaced; pass that "
              "variable on to it",
              process, recorder->vm, recorder->variable);
}

void watch_for_unrecorded(struct run *run)
{
    DIR *processes = opendir("/proc");
    if (!processes)
        return;
    for (const struct dirent *entry; (entry = readdir(processes));) {
        struct slice name = slice_of(entry->d_name);
        pid_t id;
        const struct recorder *recorder =
            take_int32(&name, &id) ? recorder_of(id, run->options->family) : NULL;
        if (recorder && is_descendant(id) && lacks_mark(id, recorder))
            report_unrecorded(run, recorder, id);
    }
    closedir(processes);
}
