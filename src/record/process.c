#include "record/process.h"

#include "record/witness.h"

#include <errno.h>
#include <fcntl.h>
#include <sched.h>
#include <spawn.h>
#include <string.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

void signals_hold(struct held_signals *signals)
{
    static const int numbers[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGPIPE, SIGCHLD};
    sigemptyset(&signals->held);
    for (size_t i = 0; i < LENGTH_OF(numbers); i++) {
        struct sigaction action;
        bool under_nohup = numbers[i] == SIGHUP && !sigaction(SIGHUP, NULL, &action) &&
                           action.sa_handler == SIG_IGN;
        if (!under_nohup)
            sigaddset(&signals->held, numbers[i]);
    }
    signal(SIGCHLD, SIG_DFL); /* if it were ignored, children could not be waited for */
    sigprocmask(SIG_BLOCK, &signals->held, &signals->previous);
}

void signals_release(struct held_signals *signals)
{
    sigprocmask(SIG_SETMASK, &signals->previous, NULL);
}

int signals_wait(const struct held_signals *signals, double seconds, siginfo_t *sender)
{
    struct timespec limit = {(time_t)seconds, (long)((seconds - (double)(time_t)seconds) * 1e9)};
    int number = sigtimedwait(&signals->held, sender, &limit);
    return MAX_OF(number, 0);
}

bool interruption_is_pending(void)
{
    sigset_t pending;
    sigpending(&pending);
    return sigismember(&pending, SIGINT) || sigismember(&pending, SIGTERM) ||
           sigismember(&pending, SIGHUP) || sigismember(&pending, SIGQUIT) ||
           sigismember(&pending, SIGPIPE);
}

double seconds_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

unsigned available_cores(void)
{
    cpu_set_t cores;
    return sched_getaffinity(0, sizeof cores, &cores) == 0 ? (unsigned)CPU_COUNT(&cores) : 1;
}

static struct error *spawn(const struct process *process, const struct held_signals *signals,
                           pid_t *child)
{
    CLEANUP(posix_spawnattr_destroy) posix_spawnattr_t attributes;
    CLEANUP(posix_spawn_file_actions_destroy) posix_spawn_file_actions_t actions;
    sigset_t none;
    sigemptyset(&none);
    posix_spawnattr_init(&attributes);
    posix_spawn_file_actions_init(&actions);
    posix_spawnattr_setsigmask(&attributes, &none);
    posix_spawnattr_setsigdefault(&attributes,
                                  &signals->held); /* a JVM heeds no signal that was ignored */
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);
    TRY_ALLOCATE(!process->output ||
                 !posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, process->output,
                                                   O_WRONLY | O_CREAT | O_TRUNC, 0600));
    TRY_ALLOCATE(!process->drops_errors || !posix_spawn_file_actions_addopen(
                                               &actions, STDERR_FILENO, "/dev/null", O_WRONLY, 0));
    TRY_ALLOCATE(!process->has_no_input || !posix_spawn_file_actions_addopen(
                                               &actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0));
    const char *program = process->arguments.items[0];
    errno = posix_spawnp(child, program, &actions, &attributes,
                         (char *const *)process->arguments.items, environ);
    return errno ? error_system("cannot run %s", program) : NULL;
}

/*
 * A script that cleans up with `trap "kill 0" EXIT` signals its process group, which is ours too.
 * If that script is not the child itself, it may be gone by now. Those who stop a group on purpose
 * stand outside it, or lead it as timeout(1) does, or have started us.
 */
static bool is_from_command(const siginfo_t *sender, pid_t group, pid_t child, bool reached_group)
{
    pid_t id = sender->si_pid;
    if (sender->si_code != SI_USER || !id || id == getppid() || id == getpgrp())
        return false;
    return id == child || (reached_group && (group < 0 || group == getpgrp()));
}

struct error *process_run(struct process *process, const struct held_signals *signals)
{
    const double wait_seconds = process->on_tick ? 0.02 : 3600;
    pid_t child = 0, ended = 0;
    CLEANUP(witness_deinit) struct witness witness = {0};
    witness_start(&witness, &signals->held);
    TRY(spawn(process, signals, &child));
    process->id = child;
    for (;;) {
        siginfo_t sender = {0};
        ended = ended ? ended : waitpid(child, &process->status, WNOHANG);
        int number = signals_wait(signals, ended ? 0 : wait_seconds, &sender);
        if (!number && !ended && process->on_tick)
            process->on_tick(process->context);
        if (number && number != SIGCHLD && number != SIGPIPE) {
            pid_t group = getpgid(sender.si_pid); /* first: a sender such as kill(1) is soon gone */
            bool reached_group =
                witness_was_signalled(&witness, &signals->held) || sender.si_code == SI_KERNEL;
            if (is_from_command(&sender, group, child, reached_group))
                continue;
            process->interrupted |= number != SIGQUIT;
            if (!ended && (!reached_group || getpgid(child) != getpgrp()))
                kill(child, number);
            if (!reached_group && process->on_signal)
                process->on_signal(process->context, number, child);
        }
        if (ended && !number)
            return ended < 0 ? error_new("lost track of %s", process->arguments.items[0]) : NULL;
    }
}

struct error *process_check(const struct process *process)
{
    const char *program = process->arguments.items[0];
    if (WIFSIGNALED(process->status))
        return error_new("%s was killed by signal %d (%s)", program, WTERMSIG(process->status),
                         strsignal(WTERMSIG(process->status)));
    if (WEXITSTATUS(process->status))
        return error_new("%s failed with exit status %d", program, WEXITSTATUS(process->status));
    return NULL;
}
