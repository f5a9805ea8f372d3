/* What an output's name stands for, once its symbolic links are followed. */
#pragma once

#include <limits.h>
#include <stdbool.h>
#include <sys/stat.h>

enum destination_kind {
    DESTINATION_NEW,        /* nothing is there yet, as at the end of a dangling link */
    DESTINATION_FILE,       /* a regular file, which can be replaced whole */
    DESTINATION_STREAM,     /* a device, a pipe, or another process's descriptor */
    DESTINATION_DESCRIPTOR, /* one of ours, as /dev/stdout and /dev/fd/3 are */
};

struct destination {
    enum destination_kind kind;
    char path[PATH_MAX];
    struct stat status; /* of a file or a stream */
    int descriptor;
};

/* False, with errno, if the links cannot be followed. */
bool destination_find(const char *name, struct destination *destination);
