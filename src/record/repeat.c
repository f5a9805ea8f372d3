#include "record/repeat.h"

#include "record/process.h"

#include <sys/inotify.h>
#include <sys/ioctl.h>
#include <sys/resource.h>
#include <unistd.h>

static int unread_bytes(int descriptor)
{
    int count = 0;
    return descriptor >= 0 && ioctl(descriptor, FIONREAD, &count) == 0 ? count : 0;
}

static double seconds_of_children(void)
{
    struct rusage usage;
    getrusage(RUSAGE_CHILDREN, &usage);
    return (double)(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) +
           (double)(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec) / 1e6;
}

struct repeat_watch repeat_watch_start(void)
{
    struct repeat_watch watch = {lseek(STDIN_FILENO, 0, SEEK_CUR), -1, unread_bytes(STDIN_FILENO),
                                 seconds_now(), .processor_seconds = seconds_of_children()};
    if (watch.offset < 0 && (watch.reads = inotify_init1(IN_CLOEXEC)) >= 0)
        inotify_add_watch(watch.reads, "/proc/self/fd/0", IN_ACCESS | IN_ONESHOT);
    return watch;
}

void repeat_watch_stop(struct repeat_watch *watch)
{
    watch->seconds = seconds_now() - watch->started;
    watch->processor_seconds = seconds_of_children() - watch->processor_seconds;
}

void repeat_watch_deinit(struct repeat_watch *watch)
{
    if (watch->reads >= 0)
        close(watch->reads);
}

const char *repeat_prepare(const struct repeat_watch *watch)
{
    const double long_seconds = 10, least_busy_part = 0.1;
    if (watch->seconds > long_seconds &&
        watch->processor_seconds < watch->seconds * least_busy_part)
        return "it mostly waited, as a server does for its clients";
    if (watch->offset >= 0)
        return lseek(STDIN_FILENO, watch->offset, SEEK_SET) < 0 ? "its input cannot be rewound"
                                                                : NULL;
    /* A socket gives no event when it is read, so also see whether its waiting bytes fell. */
    return unread_bytes(watch->reads) || unread_bytes(STDIN_FILENO) < watch->pending
               ? "it read its standard input, which is no file"
               : NULL;
}
