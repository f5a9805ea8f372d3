/* The child process that runs one test, and leaves what it found in a folder. */
#pragma once

#include "suite/suite.h"

#define WORKER_PROFILE "profile.profb"
#define WORKER_MESSAGES "messages" /* warnings, and last the error, each with a NUL */
#define WORKER_LOADED "loaded"     /* the files that it took code from, each with a NUL */
#define WORKER_OUTPUT "output"     /* what the test's command printed */

/* Runs in the child. Returns TEST_PASS if it got a profile, or else TEST_FAIL or TEST_ERROR. */
int worker_run(const struct test *test, const char *folder);
