/* Running a suite's tests in parallel, each in a process group of its own. */
#pragma once

#include "suite/result.h"
#include "suite/tree.h"

struct run_options {
    const char *architecture;
    const char *suite_path;  /* for the command that blesses; NULL if it is the default */
    bool names_architecture; /* that command needs --arch */
    bool bless, wants_html, wants_markdown;
    unsigned jobs;
    double timeout; /* in seconds; a test's own wins */
    struct selection selection;

    /* With a folder, each test's profile is kept there and not judged; see kept_profile_path(). */
    const char *keep_in;
    /* Such a folder, whose profiles stand in for the baselines, and what to call them. */
    const char *reference, *reference_name;
    const struct tree *reference_tree; /* where they were recorded, and so of which commit */

    struct past *past; /* other commits; NULL under --init */
    struct tree *tree; /* where the tests run: a checkout or the work tree; NULL under --init */

    /* May be NULL. Called for each test in the suite's order, as soon as those before it have
     * ended. */
    struct error *(*on_result)(void *context, struct test_result *result, size_t position);
    void (*on_progress)(size_t ended, size_t total, const char *running);
    void (*on_step)(const char *what); /* for the slow steps that are no tests */
    void (*on_timing)(const char *state);
    void *context;
};

/* `results` has a zeroed item for each test. Ctrl-C ends the tests, cleans up, and then ends us. */
MUST_CHECK struct error *suite_run(const struct suite *suite, const struct run_options *options,
                                   result_list results);

/*
 * Runs one test, and keeps its profile in options->keep_in. `path` gets NULL if the result is no
 * pass.
 */
MUST_CHECK struct error *test_run_and_keep(struct test test, const struct run_options *options,
                                           struct arena *arena, struct test_result *result,
                                           const char **path);

/* Runs the suite's `install` or `build`, unless it is empty. If that fails, `failure` gets why, and
 * its output. */
MUST_CHECK struct error *suite_build(const struct suite *suite, name_list command,
                                     const struct run_options *options, struct buffer *failure);

/* The same for `build`, but a failure is an error. */
MUST_CHECK struct error *suite_require_build(const struct suite *suite,
                                             const struct run_options *options);

/* NULL when memory runs out. */
MUST_CHECK const char *kept_profile_path(struct arena *arena, const char *folder,
                                         const struct test *test);
