#include "clock/claim_filter.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/audit.h>
#include <linux/filter.h>
#include <stddef.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/utsname.h>
#include <unistd.h>

/* All three are little-endian, so the low half of an argument comes first. */
#if defined(__x86_64__) && defined(__LP64__)
#define NATIVE_ARCHITECTURE AUDIT_ARCH_X86_64
#elif defined(__AARCH64EL__)
#define NATIVE_ARCHITECTURE AUDIT_ARCH_AARCH64
#elif defined(__ARMEL__)
#define NATIVE_ARCHITECTURE AUDIT_ARCH_ARM
#else
#define NATIVE_ARCHITECTURE 0
#endif

/* The headers of Linux before 5.19 lack it. */
#ifndef SECCOMP_FILTER_FLAG_WAIT_KILLABLE_RECV
#define SECCOMP_FILTER_FLAG_WAIT_KILLABLE_RECV (1UL << 5)
#endif

enum {
    WRITING_FLAGS = O_WRONLY | O_RDWR | O_CREAT | O_TRUNC,
    FIRST_X32_CALL = 0x40000000, /* x32 programs pass for x86-64, with other numbers */
};

static const struct watched_call calls[] = {
    {SYS_openat, {{CALL_OPEN, 1, true}}},
    {SYS_openat2, {{CALL_OPEN_HOW, 1, true}}},
    {SYS_truncate, {{CALL_WRITE, 0, false}}},
    {SYS_mkdirat, {{CALL_MAKE_FOLDER, 1, true}}},
    {SYS_mknodat, {{CALL_CREATE, 1, true}}},
    {SYS_linkat, {{CALL_CREATE, 3, true}}},
    {SYS_symlinkat, {{CALL_CREATE, 2, true}}},
    {SYS_unlinkat, {{CALL_REMOVE, 1, true}}},
    {SYS_renameat2, {{CALL_REMOVE, 1, true}, {CALL_REMOVE, 3, true}}},
    {SYS_bind, {{CALL_BIND, 1, false}}},
    {SYS_connect, {{CALL_CONNECT, 1, false}}},
#ifdef SYS_renameat
    {SYS_renameat, {{CALL_REMOVE, 1, true}, {CALL_REMOVE, 3, true}}},
#endif
#ifdef SYS_truncate64
    {SYS_truncate64, {{CALL_WRITE, 0, false}}},
#endif
#ifdef SYS_open /* arm64 has none of these */
    {SYS_open, {{CALL_OPEN, 0, false}}},
    {SYS_creat, {{CALL_WRITE, 0, false}}},
    {SYS_mkdir, {{CALL_MAKE_FOLDER, 0, false}}},
    {SYS_mknod, {{CALL_CREATE, 0, false}}},
    {SYS_link, {{CALL_CREATE, 1, false}}},
    {SYS_symlink, {{CALL_CREATE, 1, false}}},
    {SYS_unlink, {{CALL_REMOVE, 0, false}}},
    {SYS_rmdir, {{CALL_REMOVE, 0, false}}},
    {SYS_rename, {{CALL_REMOVE, 0, false}, {CALL_REMOVE, 1, false}}},
#endif
};

enum { CALL_COUNT = LENGTH_OF(calls) };

const struct watched_call *claim_filter_find(const struct seccomp_data *call)
{
    for (size_t i = 0; i < CALL_COUNT; i++)
        if (call->arch == NATIVE_ARCHITECTURE && call->nr == calls[i].number)
            return &calls[i];
    return NULL;
}

bool claim_filter_opens_to_write(uint64_t flags)
{
    /* O_TMPFILE names a folder, and makes a file without a name in it. */
    return (flags & WRITING_FLAGS) && (flags & O_TMPFILE) != O_TMPFILE;
}

bool claim_filter_is_available(void)
{
    /* Before Linux 5.8, a listener is not told that its last process has gone. */
    struct utsname system;
    uint32_t action = SECCOMP_RET_USER_NOTIF;
    return NATIVE_ARCHITECTURE != 0 && !uname(&system) && strverscmp(system.release, "5.8") >= 0 &&
           !syscall(SYS_seccomp, SECCOMP_GET_ACTION_AVAIL, 0, &action);
}

struct program {
    struct sock_filter steps[10 + 5 * CALL_COUNT];
    unsigned short length;
};

static void load(struct program *program, size_t offset)
{
    program->steps[program->length++] =
        (struct sock_filter)BPF_STMT(BPF_LD | BPF_W | BPF_ABS, (uint32_t)offset);
}

/* Skips the next `if_true` or `if_false` steps. */
static void skip(struct program *program, uint16_t test, uint32_t value, uint8_t if_true,
                 uint8_t if_false)
{
    program->steps[program->length++] =
        (struct sock_filter)BPF_JUMP(BPF_JMP | test | BPF_K, value, if_true, if_false);
}

static void decide(struct program *program, uint32_t action)
{
    program->steps[program->length++] = (struct sock_filter)BPF_STMT(BPF_RET | BPF_K, action);
}

static void compile_call(struct program *program, const struct watched_call *call)
{
    const struct call_operand *path = &call->operands[0];
    if (path->action != CALL_OPEN) {
        skip(program, BPF_JEQ, (uint32_t)call->number, 0, 1);
        decide(program, SECCOMP_RET_USER_NOTIF);
        return;
    }
    skip(program, BPF_JEQ, (uint32_t)call->number, 0, 4);
    load(program, offsetof(struct seccomp_data, args) + (path->argument + 1) * sizeof(uint64_t));
    skip(program, BPF_JSET, WRITING_FLAGS, 0, 1);
    decide(program, SECCOMP_RET_USER_NOTIF);
    decide(program, SECCOMP_RET_ALLOW);
}

static void compile(struct program *program)
{
    load(program, offsetof(struct seccomp_data, arch));
    skip(program, BPF_JEQ, NATIVE_ARCHITECTURE, 1, 0);
    decide(program, SECCOMP_RET_USER_NOTIF);
    load(program, offsetof(struct seccomp_data, nr));
    skip(program, BPF_JGE, FIRST_X32_CALL, 0, 1);
    decide(program, SECCOMP_RET_USER_NOTIF);
    /*
     * A file that is opened through io_uring would go unseen. node and Netty fall back on plain
     * calls where it is missing, as it is in most containers.
     */
    skip(program, BPF_JEQ, SYS_io_uring_setup, 0, 1);
    decide(program, SECCOMP_RET_ERRNO | ENOSYS);
    for (size_t i = 0; i < CALL_COUNT; i++)
        compile_call(program, &calls[i]);
    decide(program, SECCOMP_RET_ALLOW);
}

static int install(const struct sock_fprog *filter)
{
    /* Without SPEC_ALLOW, older kernels slow a filtered process down to guard against Spectre. */
    unsigned long flags = SECCOMP_FILTER_FLAG_NEW_LISTENER | SECCOMP_FILTER_FLAG_SPEC_ALLOW;
    /* This keeps a signal from failing a call with EINTR while the call is being read. */
    long listener = syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER,
                            flags | SECCOMP_FILTER_FLAG_WAIT_KILLABLE_RECV, filter);
    if (listener < 0 && errno == EINVAL)
        listener = syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, flags, filter);
    return (int)listener;
}

int claim_filter_install(void)
{
    struct program program = {0};
    compile(&program);
    struct sock_fprog filter = {program.length, program.steps};
    int listener = install(&filter);
    /* Giving up new privileges disables setuid programs, so do it only if the kernel insists. */
    if (listener < 0 && errno == EACCES && !prctl(PR_SET_NO_NEW_PRIVS, 1UL, 0UL, 0UL, 0UL))
        listener = install(&filter);
    return listener;
}
