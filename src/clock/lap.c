#include "clock/lap.h"

#include "base/path.h"
#include "record/run.h"

#include <fcntl.h>
#include <limits.h>
#include <sched.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MOST_LAPS = 2, CANNOT_RUN = 127 };

static const double look_seconds = 0.01;
static const double grace_seconds = 2; /* between asking a command to stop and killing it */

struct runner {
    struct lap *lap;
    struct usage_watch watch; /* its group is 0 once the lap is over */
    struct claim_watch *claim_watch;
    double started, looked;
    bool leader_has_ended;
};

struct track {
    const struct lap_options *options;
    struct arena arena;
    const char *folder; /* for the commands' temporary files */
    SPAN(struct runner) runners;
    cpu_set_t core;   /* empty for a lap that is run alone */
    double kill_time; /* 0 until the commands have been asked to stop */
};

static double seconds_of(struct timeval time)
{
    return (double)time.tv_sec + (double)time.tv_usec / 1e6;
}

/* Orphans become our children too. False once the group has no process left. */
static bool reap(struct runner *runner, int flags)
{
    struct rusage used;
    int status;
    pid_t id;
    while ((id = wait4(-runner->watch.group, &status, flags, &used)) > 0) {
        runner->watch.usage.cpu += seconds_of(used.ru_utime) + seconds_of(used.ru_stime);
        if (id == runner->watch.group) {
            runner->leader_has_ended = true;
            runner->lap->status = status;
        }
    }
    return id == 0;
}

static void finish(struct runner *runner)
{
    if (runner->watch.group) {
        runner->watch.usage.wall = seconds_now() - runner->started;
        if (reap(runner, WNOHANG)) {
            kill(-runner->watch.group, SIGKILL);
            reap(runner, 0);
        }
        runner->lap->usage = runner->watch.usage;
        runner->watch.group = 0;
    }
    claim_watch_end(&runner->claim_watch);
}

static void track_deinit(struct track *track)
{
    FOR_EACH (runner, track->runners) {
        finish(runner);
        usage_watch_deinit(&runner->watch);
    }
    folder_remove(&track->folder);
    arena_deinit(&track->arena);
}

/* The user's own options follow ours, and so win. */
static bool set_duet_options(const struct lap_options *options)
{
    const struct recorder *recorder = options->recorder;
    const char *own = getenv(recorder->variable);
    CLEANUP(buffer_deinit) struct buffer value = {0};
    if (!recorder->threads->put_duet_options)
        return true;
    recorder->threads->put_duet_options(&value, available_cores(), options->pair);
    put_format(&value, " %s", own ? own : "");
    return !setenv(recorder->variable, buffer_string(&value), true) && !value.failed;
}

static bool prepare_child(const struct track *track, const struct timed_command *command,
                          const char *temporary)
{
    char here[PATH_MAX];
    int nothing = open("/dev/null", O_RDWR | O_CLOEXEC);
    bool is_ready = nothing >= 0 && !setenv("TMPDIR", temporary, true);
    for (int descriptor = STDIN_FILENO; is_ready && descriptor <= STDERR_FILENO; descriptor++)
        is_ready = dup2(nothing, descriptor) >= 0;
    FOR_EACH (setting, command->environment)
        is_ready &= !putenv((char *)*setting);
    is_ready = is_ready && !chdir(command->folder) && getcwd(here, sizeof here) &&
               !setenv("PWD", here, true);
    return is_ready &&
           (!CPU_COUNT(&track->core) || (set_duet_options(track->options) &&
                                         !sched_setaffinity(0, sizeof track->core, &track->core)));
}

_Noreturn static void become_command(const struct track *track, const struct runner *runner,
                                     const char *temporary)
{
    const struct timed_command *command = runner->lap->command;
    const sigset_t *held = &track->options->signals->held;
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    for (int number = 1; number < SIGRTMIN; number++) {
        if (sigismember(held, number) == 1)
            signal(number, SIG_DFL);
    }
    sigprocmask(SIG_UNBLOCK, held, NULL);
    const struct recorder *recorder = track->options->recorder;
    struct run run = {.options = &(struct record_options){.command = command->words},
                      .folder = temporary,
                      .command = command->words,
                      .is_timed = true};
    if (prepare_child(track, command, temporary) &&
        !(recorder->adapt_command && recorder->adapt_command(&run))) {
        if (runner->claim_watch)
            claim_watch_enter(runner->claim_watch);
        execvp(run.command.items[0], (char *const *)run.command.items);
    }
    _exit(CANNOT_RUN);
}

static struct error *start(struct track *track, struct runner *runner)
{
    const struct lap_options *options = track->options;
    const char *temporary =
        arena_format(&track->arena, "%s/%td", track->folder, runner - track->runners.items);
    TRY_ALLOCATE(temporary);
    TRY(folder_create(&track->arena, temporary));
    TRY(runner->lap->claims ? claim_watch_begin(runner->lap->claims, &runner->claim_watch) : NULL);
    runner->started = runner->looked = seconds_now();
    pid_t child = fork();
    if (child < 0)
        return error_system("cannot run %s", runner->lap->command->words.items[0]);
    setpgid(child, child); /* in both processes, so that neither can be late */
    if (!child)
        become_command(track, runner, temporary);
    runner->watch =
        (struct usage_watch){child, options->recorder, options->keeps_build_tools, .usage = {0}};
    return NULL;
}

static void ask_to_stop(struct track *track)
{
    track->kill_time = seconds_now() + grace_seconds;
    FOR_EACH (runner, track->runners) {
        if (runner->watch.group) {
            runner->lap->was_cut = true;
            kill(-runner->watch.group, SIGTERM);
        }
    }
}

/* A script may end before the VM that it started, so a lap lasts while anything has work to do. */
static struct error *tend(const struct track *track, struct runner *runner)
{
    double now = seconds_now();
    bool is_over = !reap(runner, WNOHANG) || (track->kill_time > 0 && now > track->kill_time);
    if (!is_over) {
        TRY(usage_look(&runner->watch, now - runner->looked));
        runner->looked = now;
    }
    if (is_over || (runner->leader_has_ended && runner->watch.is_idle))
        finish(runner);
    return NULL;
}

static struct error *run_to_end(struct track *track, double deadline, int *interruption)
{
    for (bool is_running = true; is_running;) {
        int number = signals_wait(track->options->signals, look_seconds, NULL);
        *interruption = number && number != SIGCHLD ? number : *interruption;
        is_running = false;
        FOR_EACH (runner, track->runners) {
            TRY(runner->watch.group ? tend(track, runner) : NULL);
            is_running |= runner->watch.group != 0;
        }
        if (track->kill_time <= 0 && (*interruption || seconds_now() > deadline))
            ask_to_stop(track);
    }
    return NULL;
}

struct error *laps_run(struct lap *const *laps, size_t count, const struct lap_options *options,
                       double deadline)
{
    struct runner runners[MOST_LAPS] = {0};
    CLEANUP(track_deinit) struct track track = {options, .runners.items = runners};
    int interruption = 0;
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    TRY(folder_create_temporary(&track.arena, &track.folder));
    /* Both sides share the core that we are on, which the kernel chose as the freest. */
    if (count > 1)
        CPU_SET((size_t)MAX_OF(sched_getcpu(), 0), &track.core);
    for (size_t i = 0; i < MIN_OF(count, MOST_LAPS); i++) {
        runners[track.runners.length++].lap = laps[i];
        TRY(start(&track, &runners[i]));
    }
    struct error *error = run_to_end(&track, deadline, &interruption);
    if (interruption)
        raise(interruption);
    return error || !interruption ? error : error_new("interrupted");
}
