/* Starting the recorded node once more, to do a job for the recorder. */
#pragma once

#include "family/v8/log/log.h"

#include <sys/types.h>

/* The node that wrote the log. */
const char *logged_node(const struct v8_log *log);

/* The same, or "node" if the command has removed it. */
const char *node_of_log(const struct v8_log *log);

/* It runs as `node FLAGS -e SCRIPT`. */
struct helper {
    const char *flags, *script;
    const char *coverage; /* its NODE_V8_COVERAGE, which may be empty */
};

/* `descriptor` is its standard input and output. False, with errno, if it cannot start. */
bool helper_start(const struct helper *helper, const char *node, int descriptor, pid_t *process);

/* Ends it, whatever it is doing, and sets `process` to 0. That may be 0 already. */
void helper_stop(pid_t *process);
