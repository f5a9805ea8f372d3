#include "family/v8/script/helper.h"

#include "family/v8/profile/profile.h"

#include <errno.h>
#include <signal.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

/* Each thread logs the script "proftools-preload-program-PATH". */
const char *logged_node(const struct v8_log *log)
{
    FOR_EACH (script, log->scripts) {
        struct slice url = slice_of((*script)->url);
        if (take_prefix(&url, RECORDER_SCRIPT "-program-"))
            return url.start;
    }
    return "node";
}

const char *node_of_log(const struct v8_log *log)
{
    const char *node = logged_node(log);
    return access(node, X_OK) == 0 ? node : "node";
}

/*
 * The user's options for node could load code, or print. It has a process group of its own, so that
 * a Ctrl-C meant for the command does not end it and lose the recording. The last word is the
 * recorder's mark, without which it would be reported as an unrecorded node of the command.
 */
bool helper_start(const struct helper *helper, const char *node, int descriptor, pid_t *process)
{
    static const char command[] = "unset NODE_OPTIONS; export NODE_V8_COVERAGE=\"$1\"; "
                                  "exec \"$0\" $2 -e \"$3\" " RECORDER_SCRIPT " 2>/dev/null";
    const char *arguments[] = {"sh",          "-c",           command, node, helper->coverage,
                               helper->flags, helper->script, NULL};
    posix_spawn_file_actions_t actions;
    posix_spawnattr_t attributes;
    posix_spawn_file_actions_init(&actions);
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
    int failure = posix_spawn_file_actions_adddup2(&actions, descriptor, STDIN_FILENO);
    failure =
        failure ? failure : posix_spawn_file_actions_adddup2(&actions, descriptor, STDOUT_FILENO);
    failure = failure ? failure
                      : posix_spawn(process, "/bin/sh", &actions, &attributes, (char **)arguments,
                                    environ);
    posix_spawn_file_actions_destroy(&actions);
    posix_spawnattr_destroy(&attributes);
    errno = failure;
    return !failure;
}

void helper_stop(pid_t *process)
{
    if (*process) {
        kill(*process, SIGKILL);
        waitpid(*process, NULL, 0);
    }
    *process = 0;
}
