#include "clock/claim_keeper.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

/* A message of one byte that carries one descriptor. */
struct parcel {
    struct msghdr message;
    struct iovec data;
    _Alignas(struct cmsghdr) char control[CMSG_SPACE(sizeof(int))];
    char byte;
};

static void parcel_init(struct parcel *parcel)
{
    *parcel = (struct parcel){
        .message = {.msg_iov = &parcel->data,
                    .msg_iovlen = 1,
                    .msg_control = parcel->control,
                    .msg_controllen = sizeof parcel->control},
        .data = {&parcel->byte, 1},
    };
}

void claim_keeper_hand_over(int line, int listener)
{
    struct parcel parcel;
    parcel_init(&parcel);
    struct cmsghdr header = {
        .cmsg_len = CMSG_LEN(sizeof listener), .cmsg_level = SOL_SOCKET, .cmsg_type = SCM_RIGHTS};
    memcpy(parcel.control, &header, sizeof header);
    memcpy(parcel.control + CMSG_LEN(0), &listener, sizeof listener);
    while (sendmsg(line, &parcel.message, MSG_NOSIGNAL) < 0 && errno == EINTR)
        continue;
}

static int receive_listener(int line)
{
    struct parcel parcel;
    int listener = -1;
    parcel_init(&parcel);
    if (recvmsg(line, &parcel.message, 0) > 0 && CMSG_FIRSTHDR(&parcel.message))
        memcpy(&listener, parcel.control + CMSG_LEN(0), sizeof listener);
    return listener;
}

static bool send_report(int line, const struct keeper_report *report)
{
    return send(line, report, sizeof *report, MSG_NOSIGNAL) > 0;
}

/* Reports a stopped call, unless `line` is -1, and lets it go on. */
static void pass_call(int listener, int line)
{
    struct keeper_report report = {0};
    char reply;
    /* It fails if a signal has taken the caller out of the call. */
    if (ioctl(listener, SECCOMP_IOCTL_NOTIF_RECV, &report.call))
        return;
    if (line >= 0 && send_report(line, &report))
        recv(line, &reply, 1, 0);
    struct seccomp_notif_resp answer = {.id = report.call.id,
                                        .flags = SECCOMP_USER_NOTIF_FLAG_CONTINUE};
    ioctl(listener, SECCOMP_IOCTL_NOTIF_SEND, &answer);
}

/* Passes calls until the last filtered process has gone, or the line is shut down. */
static void pass_calls(int listener, int line)
{
    for (;;) {
        struct pollfd events[] = {{listener, POLLIN, 0}, {line, POLLIN, 0}};
        if (poll(events, 2, -1) < 0)
            continue;
        if (events[1].revents || (events[0].revents & (POLLHUP | POLLNVAL)))
            return;
        if (events[0].revents & POLLIN)
            pass_call(listener, line);
    }
}

/* Whoever reads our output through a pipe must not be kept waiting for its end. */
static void close_all_but_first(void)
{
#ifdef SYS_close_range
    if (!syscall(SYS_close_range, 1U, ~0U, 0U))
        return;
#endif
    for (long descriptor = sysconf(_SC_OPEN_MAX) - 1; descriptor > 0; descriptor--)
        close((int)descriptor);
}

/* The fork of a process with threads: no allocation and no locks from here on. */
static void keep(int inherited_line)
{
    int line = dup2(inherited_line, 0);
    close_all_but_first();
    prctl(PR_SET_NAME, "proftools-watch");
    /* Leave the folder, so that it can be unmounted. */
    int ignored = chdir("/");
    (void)ignored;
    int listener = receive_listener(line);
    if (listener < 0)
        return;
    pass_calls(listener, line);
    send_report(line, &(struct keeper_report){.is_last = true});
    close(line);
    pass_calls(listener, -1);
}

/* Forks twice, so that nobody has to wait for the keeper. */
static bool detach_keeper(int line)
{
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    pid_t child = fork();
    if (!child) {
        setsid();
        pid_t keeper = fork();
        if (!keeper)
            keep(line);
        _exit(keeper < 0);
    }
    int status = -1;
    if (child > 0)
        waitpid(child, &status, 0);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return status == 0;
}

int claim_keeper_start(void)
{
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends))
        return -1;
    bool has_started = detach_keeper(ends[1]);
    close(ends[1]);
    if (has_started)
        return ends[0];
    close(ends[0]);
    return -1;
}
