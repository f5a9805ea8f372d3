#include "clock/claim_call.h"

#include "clock/claim_filter.h"
#include "clock/claim_path.h"

#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <netinet/in.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <sys/un.h>

/* What any number of programs can use at once. The first pattern that matches decides. */
static const struct {
    const char *pattern;
    bool is_free;
} special_paths[] = {
    {"/dev/shm/*", false},
    {"/dev/*", true},
    {"/proc/*", true},
    {"/sys/*", true},
    /* Every JVM keeps a file here, and removes those of JVMs that have died. */
    {"/tmp/hsperfdata_*", true},
    /* Looking up hosts and users. */
    {"*/run/nscd/*", true},
    {"*/run/avahi-daemon/socket", true},
    {"/run/systemd/resolve/*", true},
    {"/run/systemd/userdb/*", true},
    {"/var/lib/sss/pipes/nss", true},
    /* Where /dev/log leads. */
    {"/run/systemd/journal/*", true},
};

/* DNS, syslog, DNS over TLS, and the port with which musl asks the kernel for a route. */
static const unsigned free_servers[] = {53, 514, 853, 65535};

/* One operand of a call, as it is being noted. */
struct request {
    struct claims *claims;
    pid_t thread;
    enum call_action action;
    int folder;
    uint64_t address; /* of the path or socket address, in the thread's memory */
    uint64_t next;    /* the argument after it: flags, or a length */
};

static bool is_free_path(const char *path)
{
    for (size_t i = 0; i < LENGTH_OF(special_paths); i++)
        if (!fnmatch(special_paths[i].pattern, path, 0))
            return special_paths[i].is_free;
    return false;
}

static bool is_free_server(unsigned port)
{
    for (size_t i = 0; i < LENGTH_OF(free_servers); i++)
        if (port == free_servers[i])
            return true;
    return false;
}

static bool read_memory(pid_t thread, uint64_t address, void *bytes, size_t length)
{
    struct iovec here = {bytes, length};
    struct iovec there = {(void *)(uintptr_t)address, length}; // NOLINT(performance-no-int-to-ptr)
    return process_vm_readv(thread, &here, 1, &there, 1, 0) == (ssize_t)length;
}

/* In pieces that cross no page boundary, since the page after the string may not be mapped. */
static bool read_path(pid_t thread, uint64_t address, char path[PATH_MAX])
{
    enum { PIECE = 1024 };
    for (size_t done = 0, length; done < PATH_MAX; done += length) {
        length = PIECE - (size_t)((address + done) % PIECE);
        if (length > PATH_MAX - done)
            length = PATH_MAX - done;
        if (!read_memory(thread, address + done, path + done, length))
            return false;
        if (memchr(path + done, '\0', length))
            return true;
    }
    return false;
}

static bool note_path(const struct request *request, const char *spelling)
{
    enum call_action action = request->action;
    bool writes = action == CALL_OPEN || action == CALL_OPEN_HOW || action == CALL_WRITE;
    char path[PATH_MAX];
    if (!*spelling)
        return true;
    if (!claim_path_resolve(request->thread, request->folder, spelling,
                            writes || action == CALL_CONNECT, path))
        return false;
    if (is_free_path(path))
        return true;
    struct stat status;
    bool exists = !stat(path, &status), is_folder = exists && S_ISDIR(status.st_mode);
    if ((is_folder && (writes || action == CALL_MAKE_FOLDER)) ||
        (!exists && action == CALL_CONNECT))
        return true;

    const char *noun = action == CALL_BIND || action == CALL_CONNECT ? "socket"
                       : is_folder || action == CALL_MAKE_FOLDER     ? "folder"
                                                                     : "file";
    char description[PATH_MAX + 16];
    snprintf(description, sizeof description, "the %s %s", noun, path);
    if (!claims_add(request->claims, (struct claim){path, description, action == CALL_REMOVE}))
        return false;
    if (!writes || !exists || status.st_nlink < 2)
        return true;
    /* Folders that `cp -l` or pnpm has filled hold one file under two paths. */
    char inode[64];
    snprintf(inode, sizeof inode, "inode %ju %ju", (uintmax_t)status.st_dev,
             (uintmax_t)status.st_ino);
    return claims_add(request->claims, (struct claim){inode, description, false});
}

static bool note_file(const struct request *request)
{
    uint64_t flags = request->action == CALL_OPEN ? request->next : O_WRONLY;
    if (request->action == CALL_OPEN_HOW &&
        !read_memory(request->thread, request->next, &flags, sizeof flags))
        return false;
    if (!claim_filter_opens_to_write(flags))
        return true;
    char path[PATH_MAX];
    return read_path(request->thread, request->address, path) && note_path(request, path);
}

/* The host is left out, since one server may answer at 127.0.0.1, ::1 and many other addresses. */
static bool note_port(const struct request *request, unsigned port)
{
    bool connects = request->action == CALL_CONNECT;
    if (!port || (connects && is_free_server(port)))
        return true;
    char key[32], description[64];
    snprintf(key, sizeof key, "port %u", port);
    snprintf(description, sizeof description, "the %s%s", connects ? "server on " : "", key);
    return claims_add(request->claims, (struct claim){key, description, false});
}

static bool note_unix_socket(const struct request *request, const struct sockaddr_un *address,
                             size_t length)
{
    char name[sizeof address->sun_path + 1] = "", description[sizeof name + 16];
    if (length <= offsetof(struct sockaddr_un, sun_path) || length > sizeof *address)
        return true;
    length -= offsetof(struct sockaddr_un, sun_path);
    memcpy(name, address->sun_path, length);
    if (*name)
        return note_path(request, name);
    /* An abstract name starts with a NUL, and node pads it with more. ss(8) shows them as @. */
    while (length > 1 && !name[length - 1])
        length--;
    for (size_t i = 0; i < length; i++)
        if (!name[i])
            name[i] = '@';
    snprintf(description, sizeof description, "the socket %s", name);
    return claims_add(request->claims, (struct claim){name, description, false});
}

static bool note_socket(const struct request *request)
{
    union {
        struct sockaddr_storage any;
        struct sockaddr_in internet; /* IPv6 has its port in the same place */
        struct sockaddr_un local;
    } address = {0};
    size_t length = (uint32_t)request->next;
    if (length > sizeof address)
        return true;
    if (!read_memory(request->thread, request->address, &address, length))
        return false;
    if (address.any.ss_family == AF_INET || address.any.ss_family == AF_INET6)
        return note_port(request, ntohs(address.internet.sin_port));
    return address.any.ss_family != AF_UNIX || note_unix_socket(request, &address.local, length);
}

static bool note_operand(struct claims *claims, const struct seccomp_notif *call,
                         const struct call_operand *operand)
{
    const __u64 *argument = &call->data.args[operand->argument];
    struct request request = {
        .claims = claims,
        .thread = (pid_t)call->pid,
        .action = operand->action,
        .folder = operand->follows_folder ? (int)argument[-1] : AT_FDCWD,
        .address = argument[0],
        .next = argument[1],
    };
    if (request.action == CALL_NOTHING || !request.address)
        return true;
    bool is_socket = request.action == CALL_BIND || request.action == CALL_CONNECT;
    errno = 0;
    /* A thread that was killed while it waited never makes its call. */
    return (is_socket ? note_socket(&request) : note_file(&request)) || errno == ESRCH;
}

bool claim_call_note(struct claims *claims, const struct seccomp_notif *call)
{
    const struct watched_call *watched = claim_filter_find(&call->data);
    return watched && note_operand(claims, call, &watched->operands[0]) &&
           note_operand(claims, call, &watched->operands[1]);
}
