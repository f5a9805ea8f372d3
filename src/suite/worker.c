#include "suite/worker.h"

#include "base/output.h"
#include "base/path.h"
#include "load/load.h"
#include "merge/inputs.h"
#include "model/combine.h"
#include "packed/writer.h"
#include "record/process.h"
#include "record/sample.h"
#include "suite/result.h"

#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <unistd.h>

struct worker {
    const struct test *test;
    const char *folder;
    struct arena arena;
    struct buffer messages, loaded;
    struct warnings warnings;
    struct profile profile;
};

static void worker_deinit(struct worker *worker)
{
    arena_deinit(&worker->arena);
    buffer_deinit(&worker->messages);
    buffer_deinit(&worker->loaded);
    profile_deinit(&worker->profile);
}

static void keep_string(void *strings, const char *string)
{
    put_bytes(strings, string, strlen(string) + 1);
}

static struct error *redirect(int descriptor, const char *path, int flags)
{
    TRY_ALLOCATE(path);
    int opened = open(path, flags, 0600);
    if (opened < 0 || dup2(opened, descriptor) < 0)
        return error_system("%s", path);
    if (opened != descriptor)
        close(opened);
    return NULL;
}

/*
 * The command's temporary files go to the folder too, so that they are removed even if it is
 * killed.
 */
static struct error *prepare(struct worker *worker)
{
    const char *output = path_join(&worker->arena, worker->folder, WORKER_OUTPUT);
    const char *temporary = path_join(&worker->arena, worker->folder, "tmp");
    TRY(redirect(STDIN_FILENO, "/dev/null", O_RDONLY));
    TRY(redirect(STDOUT_FILENO, output, O_WRONLY | O_CREAT | O_APPEND));
    TRY(redirect(STDERR_FILENO, output, O_WRONLY | O_APPEND));
    TRY_ALLOCATE(temporary && !setenv("TMPDIR", temporary, true));
    TRY(folder_create(&worker->arena, temporary));
    FOR_EACH (setting, worker->test->environment)
        TRY_ALLOCATE(!putenv((char *)*setting));
    if (worker->test->action != ACTION_PROFILE && chdir(worker->test->folder) != 0)
        return error_system("%s: cannot work in this folder", worker->test->folder);
    char here[PATH_MAX]; /* a Makefile's $(PWD) must not lead back to where we came from */
    TRY_ALLOCATE(!getcwd(here, sizeof here) || !setenv("PWD", here, true));
    return NULL;
}

static struct error *build(struct worker *worker)
{
    CLEANUP(signals_release) struct held_signals signals;
    struct process process = {.arguments = worker->test->words};
    signals_hold(&signals);
    TRY(prepare(worker));
    TRY(process_run(&process, &signals));
    return process.interrupted ? error_new("interrupted") : process_check(&process);
}

static struct error *run_command(struct worker *worker)
{
    CLEANUP(signals_release) struct held_signals signals;
    signals_hold(&signals);
    unsigned notes = 0;
    for (uint64_t run = 0; run < worker->test->runs; run++) {
        CLEANUP(input_deinit) struct input printed = {0};
        CLEANUP(profile_deinit) struct profile profile = {0};
        struct process process = {.arguments = worker->test->words,
                                  .output = path_join(&worker->arena, worker->folder, "stdout")};
        TRY_ALLOCATE(process.output);
        TRY(process_run(&process, &signals));
        TRY(process.interrupted ? error_new("interrupted") : process_check(&process));
        TRY(input_open(&printed, process.output));
        printed.name = "<standard output>";
        TRY(load_input(&printed, &worker->warnings, &profile));
        TRY(profile.is_left_out_unless_included
                ? selection_apply(&worker->test->selection, &profile)
                : NULL);
        if (run)
            TRY(profile_check_compatible(&worker->profile.header, "the first run", &profile.header,
                                         printed.name, "merge"));
        TRY(combine_append(&worker->profile, &profile));
    }
    return worker->test->runs > 1 ? combine_equal_records(&worker->profile, &notes) : NULL;
}

static struct error *merge_profiles(struct worker *worker)
{
    CLEANUP(merge_inputs_deinit) struct merge_inputs inputs = {0};
    FOR_EACH (path, worker->test->words)
        TRY(merge_inputs_add(&inputs, *path, 1));
    FOR_EACH (file, inputs.files) { /* they stand for the code: each commit must bring its own */
        char real[PATH_MAX];
        if (realpath(file->path, real))
            keep_string(&worker->loaded, real);
    }
    return merge_files(inputs.files.items, inputs.files.length,
                       &(struct merge_options){.warnings = &worker->warnings}, &worker->profile);
}

static struct error *get_profile(struct worker *worker)
{
    const struct test *test = worker->test;
    struct record_options options = {.command = test->words,
                                     .family = test->family,
                                     .settings = test->environment,
                                     .runs = test->runs,
                                     .per = test->per,
                                     .skip_bad = test->skip_bad,
                                     .tiered = test->tiered,
                                     .compiler = test->compiler,
                                     .keeps_build_tools = test->keeps_build_tools,
                                     .selection = test->selection,
                                     .warnings = &worker->warnings};
    TRY(prepare(worker));
    if (test->action == ACTION_SAMPLE)
        return sample_command(&options, &worker->profile);
    TRY(test->action == ACTION_RECORD ? record_command(&options, &worker->profile)
        : test->action == ACTION_RUN  ? run_command(worker)
                                      : merge_profiles(worker));
    FOR_EACH (path, worker->profile.loaded)
        keep_string(&worker->loaded, *path);
    TRY(selection_apply(&test->selection, &worker->profile));
    if (profile_has_data(&worker->profile))
        return profile_check_named(&worker->profile.header, test->name, "test");
    return error_new("the run's profile is empty%s", selection_is_everything(&test->selection)
                                                         ? ""
                                                         : " after 'include' and 'exclude'");
}

static struct error *leave_file(struct worker *worker, const char *name,
                                const struct buffer *contents)
{
    const char *path = path_join(&worker->arena, worker->folder, name);
    TRY_ALLOCATE(path);
    return output_write(path, contents);
}

int worker_run(const struct test *test, const char *folder)
{
    CLEANUP(worker_deinit) struct worker worker = {.test = test, .folder = folder};
    CLEANUP(buffer_deinit) struct buffer packed = {0};
    worker.warnings = (struct warnings){keep_string, &worker.messages};
    bool is_build = test->action == ACTION_BUILD;
    struct error *error = is_build ? build(&worker) : get_profile(&worker);
    bool is_failure = error && test->action != ACTION_PROFILE && !error_is_no_memory(error);
    error = error || is_build ? error : render_profb(&packed, &worker.profile);
    error = error ? error : leave_file(&worker, WORKER_PROFILE, &packed);
    error = error ? error : leave_file(&worker, WORKER_LOADED, &worker.loaded);
    if (error)
        keep_string(&worker.messages, error_message(error));
    struct error *unsaid = leave_file(&worker, WORKER_MESSAGES, &worker.messages);
    int status = unsaid || (error && !is_failure) ? TEST_ERROR : error ? TEST_FAIL : TEST_PASS;
    error_destroy(error);
    error_destroy(unsaid);
    return status;
}
