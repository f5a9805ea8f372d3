#include "base/destination.h"

#include "base/slice.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { MOST_LINKS = 40 }; /* as the kernel allows */

/* The links in /proc/ID/fd and /proc/ID/task/ID/fd stand for open files, and not for paths. */
static bool find_descriptor(struct slice folder, struct slice name, struct destination *destination)
{
    char given[PATH_MAX], real[PATH_MAX];
    int32_t process;
    snprintf(given, sizeof given, "%.*s.", (int)slice_length(folder), folder.start);
    struct slice rest = slice_of(realpath(given, real) ? real : "");
    if (!take_prefix(&rest, "/proc/") || !take_int32(&rest, &process) ||
        !take_suffix(&rest, "/fd") || !take_int32(&name, &destination->descriptor) ||
        !slice_is_empty(name))
        return false;
    destination->kind = process == getpid() ? DESTINATION_DESCRIPTOR : DESTINATION_STREAM;
    return true;
}

static bool join(char path[PATH_MAX], size_t kept, const char *rest)
{
    errno = ENAMETOOLONG;
    return (size_t)snprintf(path + kept, PATH_MAX - kept, "%s", rest) < PATH_MAX - kept;
}

bool destination_find(const char *name, struct destination *destination)
{
    char *path = destination->path;
    *destination = (struct destination){.kind = DESTINATION_NEW};
    if (!join(path, 0, name))
        return false;
    for (int links = 0; links <= MOST_LINKS; links++) {
        char target[PATH_MAX] = "";
        const char *last = basename(path);
        if (find_descriptor((struct slice){path, last}, slice_of(last), destination))
            return true;
        if (lstat(path, &destination->status) != 0)
            return errno == ENOENT;
        if (!S_ISLNK(destination->status.st_mode)) {
            destination->kind =
                S_ISREG(destination->status.st_mode) ? DESTINATION_FILE : DESTINATION_STREAM;
            return true;
        }
        if (readlink(path, target, sizeof target - 1) < 0 ||
            !join(path, *target == '/' ? 0 : (size_t)(last - path), target))
            return false;
    }
    errno = ELOOP;
    return false;
}
