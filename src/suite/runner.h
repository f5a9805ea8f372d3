/* Running a suite's tests in parallel, each in a process group of its own. */
#pragma once

#include "suite/result.h"

struct run_options {
    const char *architecture;
    const char *suite_path;  /* for the command that blesses; NULL if it is the default */
    bool names_architecture; /* that command needs --arch */
    bool bless, wants_html;
    unsigned jobs;
    double timeout; /* in seconds; a test's own wins */
    struct selection selection;

    /* Called for each test in the suite's order, as soon as those before it have ended. */
    struct error *(*on_result)(void *context, struct test_result *result, size_t position);
    void (*on_progress)(size_t ended, size_t total, const char *running);
    void *context;
};

/* `results` has a zeroed item for each test. Ctrl-C ends the tests, cleans up, and then ends us. */
MUST_CHECK struct error *suite_run(const struct suite *suite, const struct run_options *options,
                                   result_list results);
