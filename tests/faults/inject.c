#include "faults/inject.h"

#include <errno.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#define WRAPPED(type, name, parameters)                                                            \
    type __real_##name parameters;                                                                 \
    type __wrap_##name parameters;                                                                 \
    type __wrap_##name parameters

/* Shared with children, so that a test's worker takes its turns too. */
static struct {
    atomic_long calls_left;
    atomic_bool reached;
} * countdown;

static int armed_kind = -1;
static bool is_fatal;
static atomic_long live_blocks;

void fault_arm(enum fault_kind kind, unsigned long nth, bool fatal)
{
    if (!countdown)
        countdown = mmap(NULL, sizeof *countdown, PROT_READ | PROT_WRITE,
                         MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    countdown->calls_left = (long)nth;
    countdown->reached = false;
    live_blocks = 0;
    is_fatal = fatal;
    armed_kind = (int)kind;
}

bool fault_disarm(void)
{
    armed_kind = -1;
    return countdown->reached;
}

long fault_live_blocks(void)
{
    return live_blocks;
}

static bool fails(enum fault_kind kind, int code)
{
    if (armed_kind != (int)kind || --countdown->calls_left != 0)
        return false;
    countdown->reached = true;
    if (is_fatal)
        raise(SIGKILL);
    errno = code;
    return true;
}

WRAPPED(void *, calloc, (size_t count, size_t size))
{
    void *block = fails(FAULT_ALLOCATION, ENOMEM) ? NULL : __real_calloc(count, size);
    live_blocks += block != NULL;
    return block;
}

WRAPPED(void *, memalign, (size_t alignment, size_t size))
{
    void *block = fails(FAULT_ALLOCATION, ENOMEM) ? NULL : __real_memalign(alignment, size);
    live_blocks += block != NULL;
    return block;
}

WRAPPED(void *, realloc, (void *old, size_t size))
{
    void *block = fails(FAULT_ALLOCATION, ENOMEM) ? NULL : __real_realloc(old, size);
    live_blocks += block && !old;
    return block;
}

WRAPPED(void, free, (void *block))
{
    live_blocks -= block != NULL;
    __real_free(block);
}

WRAPPED(ssize_t, read, (int descriptor, void *bytes, size_t length))
{
    return fails(FAULT_READ, EIO) ? -1 : __real_read(descriptor, bytes, length);
}

/* Writes are short, so that a fault can come in the middle of a file. */
WRAPPED(ssize_t, write, (int descriptor, const void *bytes, size_t length))
{
    enum { MOST_BYTES = 700 };
    return fails(FAULT_WRITE, ENOSPC)
               ? -1
               : __real_write(descriptor, bytes,
                              armed_kind < 0 ? length : MIN_OF(length, MOST_BYTES));
}

WRAPPED(int, fsync, (int descriptor))
{
    (void)descriptor; /* a real one would only slow the thousands of runs */
    return fails(FAULT_FSYNC, EIO) ? -1 : 0;
}

WRAPPED(int, rename, (const char *from, const char *to))
{
    return fails(FAULT_RENAME, EIO) ? -1 : __real_rename(from, to);
}
