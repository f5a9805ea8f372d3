/* Running independent tasks on several threads. */
#pragma once

#include "base/error.h"

typedef struct error *parallel_task(void *context, size_t number);

/*
 * Runs tasks 0 to `count` - 1 on at most `threads` threads, of which the caller's is one. Tasks
 * start in order, and none starts after a failure. The result is the error of the first task that
 * failed, so it does not depend on the threads.
 */
MUST_CHECK struct error *parallel_run(parallel_task *task, void *context, size_t count,
                                      unsigned threads);
