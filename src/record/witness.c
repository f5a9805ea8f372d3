#include "record/witness.h"

#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

void witness_start(struct witness *witness, const sigset_t *signals)
{
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return;
    pid_t id = fork();
    if (!id) {
        char byte;
        close(ends[1]);
        _exit(!read(ends[0], &byte, 1) && sigtimedwait(signals, NULL, &(struct timespec){0}) > 0);
    }
    close(ends[0]);
    if (id < 0)
        close(ends[1]);
    else
        *witness = (struct witness){id, ends[1]};
}

static bool dismiss(struct witness *witness)
{
    int status = 0;
    if (!witness->id)
        return false;
    close(witness->pipe);
    waitpid(witness->id, &status, 0);
    witness->id = 0;
    return WIFEXITED(status) && WEXITSTATUS(status);
}

void witness_deinit(struct witness *witness)
{
    dismiss(witness);
}

bool witness_was_signalled(struct witness *witness, const sigset_t *signals)
{
    bool was_signalled = dismiss(witness);
    witness_start(witness, signals);
    return was_signalled;
}
