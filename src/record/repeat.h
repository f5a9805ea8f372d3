/* Whether a command can be run once more, unattended, and do the same work. */
#pragma once

#include <stdbool.h>
#include <sys/types.h>

/* Give it CLEANUP(repeat_watch_deinit). */
struct repeat_watch {
    off_t offset; /* in standard input, or -1 if that is no file */
    int reads;    /* tells of reads from any other input, or is -1 */
    int pending;  /* its unread bytes */
    double started, processor_seconds;
    double seconds; /* that the first run took, once it has ended */
};

/* Around the first run. */
struct repeat_watch repeat_watch_start(void);
void repeat_watch_stop(struct repeat_watch *watch);

void repeat_watch_deinit(struct repeat_watch *watch);

/* Why the run cannot be repeated. Or NULL, and then a file on standard input is rewound. */
const char *repeat_prepare(const struct repeat_watch *watch);
