#include "family/jvm/live/target.h"

#include <errno.h>
#include <stdio.h>
#include <sys/uio.h>

static void close_file(FILE **file)
{
    if (*file)
        fclose(*file);
}

/* "7f00-7f80 r--p 00000000 fe:00 12 /jdk/libjvm.so", with " (deleted)" after an upgrade. */
static bool maps_library(struct slice line, uint64_t *address)
{
    struct slice skipped;
    uint64_t offset;
    take_suffix(&line, "\n");
    take_suffix(&line, " (deleted)");
    return take_suffix(&line, "/libjvm.so") && take_hex(&line, address) &&
           take_until(&line, " ", &skipped) && take_until(&line, " ", &skipped) &&
           take_hex(&line, &offset) && !offset;
}

struct error *target_find_library(struct target *target, uint64_t *address)
{
    char path[64], line[8192];
    bool has_memory = false;
    if (sizeof(void *) < REMOTE_WORD)
        return error_new("only a 64-bit build of proftools can read a running JVM");
    snprintf(path, sizeof path, "/proc/%d/maps", (int)target->id);
    CLEANUP(close_file) FILE *maps = fopen(path, "re");
    if (!maps) {
        target->refusal = errno == ENOENT ? ESRCH : errno;
        return error_system("%s", path);
    }
    while (fgets(line, sizeof line, maps)) {
        if (maps_library(slice_of(line), address))
            return NULL;
        has_memory = true;
    }
    return error_new(has_memory ? "it is no HotSpot JVM: it has not loaded libjvm.so"
                                : "it has ended, or is a thread of the kernel");
}

bool target_read_page(void *context, uint64_t address, uint8_t page[REMOTE_PAGE])
{
    struct target *target = context;
    struct iovec ours = {.iov_len = REMOTE_PAGE};
    // NOLINTNEXTLINE(performance-no-int-to-ptr): the address is another process's
    struct iovec theirs = {(void *)(uintptr_t)address, REMOTE_PAGE};
    ours.iov_base = page;
    if (target->refusal)
        return false;
    ssize_t length = process_vm_readv(target->id, &ours, 1, &theirs, 1, 0);
    if (length < 0 && errno != EFAULT)
        target->refusal = errno;
    return length == REMOTE_PAGE;
}

struct error *target_blame(const struct target *target, struct error *error)
{
    if (!target->refusal)
        return error;
    error_destroy(error);
    if (target->refusal == ESRCH)
        return error_new("it has ended, or never ran");
    errno = target->refusal;
    error = error_system("its memory may not be read");
    if (target->refusal != EPERM && target->refusal != EACCES)
        return error;
    return error_append(error, "; that takes CAP_SYS_PTRACE (sudo, or a container's --cap-add "
                               "SYS_PTRACE), or the JVM's own user and kernel.yama.ptrace_scope=0");
}
