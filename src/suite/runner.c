#include "suite/runner.h"

#include "base/escape.h"
#include "base/path.h"
#include "record/process.h"
#include "suite/npm_guard.h"
#include "suite/quote.h"
#include "suite/verdict.h"
#include "suite/worker.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

/* Between asking a test to stop and killing it: enough for a JVM to remove its own files. */
enum { GRACE_SECONDS = 2 };

struct job {
    const char *folder; /* of its latest recording, within that of all */
    struct recordings recordings;
    pid_t group; /* while it runs */
    double started, deadline;
    file_time started_for_files;
    bool stopping, timed_out, ended;
    bool is_waiting; /* it has ended, and is judged once no other is running */
    int status;
};

struct runner {
    const struct suite *suite;
    const struct run_options *options;
    result_list results;
    struct held_signals signals;
    struct arena arena;
    const char *folder;
    SPAN(struct job) jobs;
    size_t started, running, ended, reported;
};

static struct error *start(struct runner *runner, size_t position)
{
    const struct test *test = &runner->suite->tests.items[position];
    struct job *job = &runner->jobs.items[position];
    runner->results.items[position].test = test;
    if (test_skips(test, runner->options->architecture) ||
        (runner->options->keep_in && test->has_no_baseline)) {
        job->ended = true;
        runner->ended++;
        return NULL;
    }
    TRY_ALLOCATE(job->folder = arena_format(&runner->arena, "%s/%zu/%zu", runner->folder, position,
                                            job->recordings.count));
    TRY(folder_create(&runner->arena, job->folder));
    struct tree *tree = runner->options->tree;
    struct test moved = *test;
    TRY(tree && tree->id ? tree_move_test(tree, test, &moved) : NULL);
    job->started_for_files = file_time_now();
    pid_t child = fork();
    if (child < 0)
        return error_system("cannot start the test %s", test->name);
    setpgid(child, child); /* in both processes, so that neither can be late */
    if (!child) {
        prctl(PR_SET_PDEATHSIG, SIGTERM);
        sigprocmask(SIG_UNBLOCK, &runner->signals.held, NULL); /* our caller may hold them too */
        exit(worker_run(&moved, job->folder));
    }
    job->group = child;
    job->started = seconds_now();
    job->deadline = job->started + (test->timeout > 0 ? test->timeout : runner->options->timeout);
    runner->running++;
    return NULL;
}

static void stop(struct job *job)
{
    kill(-job->group, job->stopping ? SIGKILL : SIGTERM);
    job->stopping = true;
    job->deadline = seconds_now() + GRACE_SECONDS;
}

/*
 * Reaps the tests that have ended and stops those that are late. Returns how long nothing needs
 * doing.
 */
static double tend(struct runner *runner)
{
    double wait = GRACE_SECONDS;
    for (size_t position = runner->reported; position < runner->started; position++) {
        struct job *job = &runner->jobs.items[position];
        siginfo_t leader = {0};
        if (!job->group)
            continue;
        /* The leader is reaped last, so that the group's id cannot have gone to another. */
        if (waitid(P_PID, (id_t)job->group, &leader, WEXITED | WNOHANG | WNOWAIT) != 0 ||
            leader.si_pid) {
            kill(-job->group, SIGKILL);
            waitpid(job->group, &job->status, 0);
            while (waitpid(-job->group, NULL, 0) > 0)
                continue;
            runner->results.items[position].seconds += seconds_now() - job->started;
            job->group = 0;
            job->ended = true;
            runner->running--;
            runner->ended++;
            wait = 0;
        } else if (seconds_now() >= job->deadline) {
            job->timed_out = true;
            stop(job);
        } else {
            wait = MIN_OF(wait, job->deadline - seconds_now());
        }
    }
    return MAX_OF(wait, 0);
}

static void runner_deinit(struct runner *runner)
{
    FOR_EACH (job, runner->jobs) {
        if (job->group)
            stop(job);
    }
    sigset_t children;
    sigemptyset(&children);
    sigaddset(&children, SIGCHLD);
    while (runner->running)
        signals_wait(&(struct held_signals){.held = children}, tend(runner), NULL);
    folder_remove(&runner->folder);
    arena_deinit(&runner->arena);
    signals_release(&runner->signals);
}

static struct error *quote_output(struct runner *runner, const struct job *job,
                                  struct test_result *result)
{
    enum { MOST_LINES = 30, LONGEST_LINE = 500 };
    CLEANUP(input_deinit) struct input output = {0};
    const char *path = path_join(&runner->arena, job->folder, WORKER_OUTPUT);
    TRY_ALLOCATE(path);
    struct error *unreadable = input_open(&output, path);
    if (unreadable) { /* too large, or never made; the test has failed either way */
        error_destroy(unreadable);
        return NULL;
    }
    struct slice before = output.text, tail = output.text, line;
    for (int lines = 0; lines <= MOST_LINES; lines++)
        tail.start = take_after_last(&before, '\n', &line) ? line.start : output.text.start;
    while (take_line(&tail, &line)) {
        if (slice_starts_with(line, "Picked up JAVA_TOOL_OPTIONS"))
            continue;
        line.end = line.start + MIN_OF(slice_length(line), LONGEST_LINE);
        put_quoted_output(&result->details, line);
    }
    return NULL;
}

static struct error *relay_messages(struct runner *runner, const struct job *job,
                                    struct test_result *result)
{
    CLEANUP(input_deinit) struct input messages = {0};
    const char *path = path_join(&runner->arena, job->folder, WORKER_MESSAGES);
    TRY_ALLOCATE(path);
    if (!path_is_file(path))
        return NULL;
    TRY(input_open(&messages, path));
    for (const char *message = messages.text.start; message < messages.text.end;
         message += strlen(message) + 1)
        test_result_say(result, "proftest: %s", message);
    return NULL;
}

/* Makes the test an error if this run, or the reference's, had another tree's code. */
static struct error *check_loaded(struct runner *runner, const struct job *job,
                                  struct test_result *result)
{
    CLEANUP(input_deinit) struct input loaded = {0};
    const struct run_options *options = runner->options;
    const char *objection, *path = path_join(&runner->arena, job->folder, WORKER_LOADED);
    TRY_ALLOCATE(path);
    TRY(input_open(&loaded, path));
    TRY(tree_check_recording(options->tree, result->test, job->started_for_files, loaded.text,
                             &objection));
    const struct sighting *old =
        options->reference_tree ? tree_sighting(options->reference_tree, result->test) : NULL;
    objection = old && old->objection ? old->objection : objection;
    if (objection) {
        test_result_summarise(result, TEST_UNJUDGED, "cannot be judged", "");
        test_result_say(result, "proftest: %s", objection);
    }
    return NULL;
}

/* That an old workload does not run on newer code says nothing of that code's speed. */
static void excuse_old_workload(const struct run_options *options, struct test_result *result)
{
    if (!options->reference || !options->tree->workload_commit || !options->tree->is_overlaid)
        return;
    if (!tree_sighting(options->reference_tree, result->test)) {
        result->details.length = 0;
        test_result_summarise(result, TEST_SKIP, "it is new, and does not run at ",
                              options->reference_name);
        return;
    }
    test_result_summarise(result, TEST_UNJUDGED, "cannot be judged", "");
    test_result_say(result, "proftest: neither today's workload nor that of %s runs on both sides",
                    options->reference_name);
}

static struct error *conclude(struct runner *runner, struct job *job, struct test_result *result)
{
    if (!job->folder) {
        result->status = TEST_SKIP;
        put_string(&result->summary, "not for ");
        put_escaped(&result->summary, runner->options->architecture);
        return NULL;
    }
    int status = WIFEXITED(job->status) ? WEXITSTATUS(job->status) : TEST_FAIL;
    if (!job->timed_out)
        TRY(relay_messages(runner, job, result));
    if (job->timed_out || status != TEST_PASS) {
        result->status = job->timed_out || status == TEST_FAIL ? TEST_FAIL : TEST_ERROR;
        result->did_not_run = true;
        put_string(&result->summary, job->timed_out ? "timed out" : "no usable profile");
        if (job->recordings.count)
            put_format(&result->summary, " in recording %zu", job->recordings.count + 1);
        TRY(quote_output(runner, job, result));
        if (runner->options->bless)
            test_result_say(result, "not blessed: the run failed");
        excuse_old_workload(runner->options, result);
        return NULL;
    }
    if (result->test->action == ACTION_BUILD)
        return NULL;
    TRY(runner->options->tree && !job->is_waiting ? check_loaded(runner, job, result) : NULL);
    if (result->status == TEST_UNJUDGED)
        return NULL;
    const char *profile = path_join(&runner->arena, job->folder, WORKER_PROFILE);
    TRY_ALLOCATE(profile);
    if (runner->options->keep_in) {
        const char *kept =
            kept_profile_path(&runner->arena, runner->options->keep_in, result->test);
        TRY_ALLOCATE(kept);
        return rename(profile, kept) == 0 ? NULL : error_system("%s", kept);
    }
    if (!job->is_waiting)
        job->recordings.paths[job->recordings.count++] = profile;
    job->recordings.is_alone = !runner->running;
    return judge_test(runner->suite, runner->options, &job->recordings, result);
}

/*
 * Tests are reported in order. So if the next to be reported needs another recording, that starts
 * before any new test.
 */
static struct error *fill_free_slots(struct runner *runner)
{
    struct job *first = &runner->jobs.items[runner->reported];
    if (first->recordings.wants_another && runner->running < runner->options->jobs) {
        first->recordings.wants_another = false;
        TRY(start(runner, runner->reported));
    }
    while (!first->is_waiting && runner->started < runner->jobs.length &&
           runner->running < runner->options->jobs)
        TRY(start(runner, runner->started++));
    return NULL;
}

static struct error *report_or_repeat(struct runner *runner, struct job *job,
                                      struct test_result *result)
{
    double started = seconds_now();
    TRY(conclude(runner, job, result));
    result->seconds += seconds_now() - started;
    if (interruption_is_pending()) /* it may have cut short the recording of another commit */
        return NULL;
    job->is_waiting = job->recordings.wants_to_be_alone;
    job->recordings.wants_to_be_alone = false;
    if (job->is_waiting || job->recordings.wants_another) {
        test_result_deinit(result);
        *result = (struct test_result){.test = result->test, .seconds = result->seconds};
        if (job->is_waiting)
            return NULL;
        *job = (struct job){.recordings = job->recordings};
        runner->ended--;
        return NULL;
    }
    const char *all_recordings = job->folder ? path_folder(&runner->arena, job->folder) : NULL;
    folder_remove(&all_recordings);
    const struct run_options *options = runner->options;
    size_t position = runner->reported++;
    return options->on_result ? options->on_result(options->context, result, position) : NULL;
}

static struct error *run_until_signal(struct runner *runner, int *interruption)
{
    const struct run_options *options = runner->options;
    while (runner->reported < runner->jobs.length) {
        TRY(fill_free_slots(runner));
        struct job *first = &runner->jobs.items[runner->reported];
        struct test_result *result = &runner->results.items[runner->reported];
        double wait = tend(runner);
        bool is_ready = first->ended && !(first->is_waiting && runner->running);
        if (!is_ready)
            options->on_progress(runner->ended, runner->jobs.length, result->test->name);
        *interruption = signals_wait(&runner->signals, is_ready ? 0 : wait, NULL);
        if (*interruption && *interruption != SIGCHLD)
            return NULL;
        *interruption = 0;
        if (is_ready)
            TRY(report_or_repeat(runner, first, result));
    }
    return NULL;
}

struct error *suite_run(const struct suite *suite, const struct run_options *options,
                        result_list results)
{
    int interruption = 0;
    {
        CLEANUP(runner_deinit)
        struct runner runner = {.suite = suite, .options = options, .results = results};
        signals_hold(&runner.signals);
        prctl(PR_SET_CHILD_SUBREAPER, 1); /* so that a test's whole group can be waited for */
        TRY_ALLOCATE(runner.jobs.items =
                         arena_allocate(&runner.arena, results.length, sizeof *runner.jobs.items));
        runner.jobs.length = results.length;
        TRY(folder_create_temporary(&runner.arena, &runner.folder));
        TRY(run_until_signal(&runner, &interruption));
    }
    if (!interruption)
        return NULL;
    signal(interruption, SIG_DFL);
    raise(interruption);
    return error_new("interrupted");
}

const char *kept_profile_path(struct arena *arena, const char *folder, const struct test *test)
{
    return arena_format(arena, "%s/%s.profb", folder, test->name);
}

struct error *test_run_and_keep(struct test test, const struct run_options *options,
                                struct arena *arena, struct test_result *result, const char **path)
{
    *path = NULL;
    test.has_no_baseline = false; /* or there would be no profile to keep */
    TRY(folder_create(arena, options->keep_in));
    struct error *error =
        suite_run(&(struct suite){.tests = {&test, 1, 1}}, options, (result_list){result, 1});
    result->test = NULL;
    if (!error && result->status == TEST_PASS)
        TRY_ALLOCATE(*path = kept_profile_path(arena, options->keep_in, &test));
    return error;
}

/* As a test of its own, so that it has a time-out and a process group, and its output is quoted. */
struct error *suite_build(const struct suite *suite, name_list command,
                          const struct run_options *options, struct buffer *failure)
{
    struct test build = {
        .name = "build", .action = ACTION_BUILD, .words = command, .folder = suite->folder};
    struct run_options quiet = {.architecture = options->architecture,
                                .jobs = 1,
                                .timeout = options->timeout,
                                .tree = options->tree,
                                .on_progress = options->on_progress};
    CLEANUP(test_result_deinit) struct test_result result = {0};
    CLEANUP(arena_deinit) struct arena arena = {0};
    CLEANUP(signals_release) struct held_signals signals;
    signals_hold(&signals);
    CLEANUP(folder_remove) const char *guard = NULL;
    if (!command.length)
        return NULL;
    if (!options->tree || !options->tree->id)
        TRY(npm_guard_create(&arena, &guard, &build.environment));
    if (options->tree && !options->tree->id) /* we may be working in a checkout just now */
        TRY_ALLOCATE(build.folder = path_join(&arena, options->tree->home, build.folder));
    TRY(suite_run(&(struct suite){.tests = {&build, 1, 1}}, &quiet, (result_list){&result, 1}));
    if (result.status == TEST_PASS)
        return NULL;
    struct slice details = buffer_slice(&result.details);
    take_suffix(&details, "\n");
    if (!take_prefix(&details, "proftest: "))
        put_format(failure, "%s%s", buffer_string(&result.summary),
                   slice_is_empty(details) ? "" : "\n");
    put_slice(failure, details);
    return buffer_status(failure);
}

struct error *suite_require_build(const struct suite *suite, const struct run_options *options)
{
    CLEANUP(buffer_deinit) struct buffer failure = {0};
    TRY(suite_build(suite, suite->build, options, &failure));
    return failure.length ? error_new("the build failed: %s", buffer_string(&failure)) : NULL;
}
