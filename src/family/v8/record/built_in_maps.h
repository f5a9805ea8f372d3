/*
 * V8 takes half a second to describe the maps that node starts with, and they are the same in each
 * process. So recorded processes leave that out, and one helper does it while the command runs.
 */
#pragma once

#include "family/v8/log/log.h"

#include <sys/types.h>

/* Starts as {0}. */
struct built_in_maps {
    struct arena arena;
    const char *node; /* that the rest is about */
    pid_t process;    /* 0 once it has ended */
    int output;
    struct slice text; /* its log, once that is read into `log` */
    struct v8_log log;
};

void built_in_maps_deinit(struct built_in_maps *maps);

/* Starts the helper ahead of need. A failure shows when it is needed. */
void built_in_maps_warm_up(struct built_in_maps *maps, const char *node);

/* Gives the log's early maps the details that they lack, which last until the next call. */
MUST_CHECK struct error *built_in_maps_describe(struct built_in_maps *maps, struct v8_log *log);
