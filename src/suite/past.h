/*
 * Other commits, on demand. Each is checked out and built with today's suite, unless the cache has
 * it, and stays until past_deinit(). A commit is a full hash, which is also the id of its tree
 * under today's workload. Any tree's id may be given for a commit that is to be run; where noted,
 * NULL stands for the work tree.
 *
 * No test may be running during a call that can build. An error means Ctrl-C or trouble on this
 * machine: what merely cannot be had is part of the answer, which lives as long as the past.
 */
#pragma once

#include "suite/runner.h"
#include "suite/workload.h"

struct past {
    const struct suite *suite;
    const char *suite_path;
    struct run_options options; /* for builds and recordings that nobody judges */
    struct held_signals signals;
    struct repository repository; /* opened by the first question for git */
    bool lacks_repository;
    struct cache cache; /* opened by the first checkout */
    struct tree work_tree;
    const struct tree *last_undone; /* the last checkout that the user's build has run after */
    unsigned recordings;
};

/* A recording of another commit. */
struct past_side {
    const char *profile; /* its path, or NULL */
    const char *why_not; /* else a sentence, which may be followed by lines of output */
};

/*
 * Runs no git. It gives `options` this past and the work tree to run in. From here on, Ctrl-C waits
 * until past_deinit() has put the checkouts away and, if need be, run the user's build again.
 */
void past_init(struct past *past, const struct suite *suite, const char *suite_path,
               struct run_options *options);
void past_deinit(struct past *past);

/* Runs the suite's `build` in the work tree. A failure is an error. */
MUST_CHECK struct error *past_build_work_tree(struct past *past);

/* An error if there is none. `quietly` drops git's own messages. */
MUST_CHECK struct error *past_open_repository(struct past *past, bool quietly);

/* "3f2a1bc Add a tariff" */
MUST_CHECK struct error *past_describe(struct past *past, const char *commit, const char **text);

/*
 * Records the test at the commit once more, and leaves the user's own build in place. If the two
 * builds write to one place, the commit's code is then gone, and later calls say so. With NULL,
 * it records the work tree, and runs no git.
 */
MUST_CHECK struct error *past_record(struct past *past, const char *commit, const struct test *test,
                                     struct past_side *side);

/*
 * The test as it runs at the commit, from any working folder. An error if the commit does not
 * build, which past_record() tells without one.
 */
MUST_CHECK struct error *past_test_in(struct past *past, const char *commit,
                                      const struct test *test, struct test *copy);

/*
 * Whether the test can run at both commits at once, each with its own code. Either may be NULL.
 * False until it has been recorded at both.
 */
MUST_CHECK struct error *past_can_run_together(struct past *past, const char *a, const char *b,
                                               const struct test *test, bool *can);

/* The rest is for those who run a whole suite at a commit. */

/* For a revision that the user named, so that having no repository is an error. */
MUST_CHECK struct error *past_resolve(struct past *past, const char *revision, const char **commit);

/* Gives the commit's tree, built, or with a `failure`. `name` is for messages, and may be NULL. */
MUST_CHECK struct error *past_check_out(struct past *past, const char *commit, const char *name,
                                        struct tree **tree);

/*
 * The same under the workload of `workload_commit`, or today's if that is NULL. A NULL commit then
 * gives a copy of the work tree's code, so that the user's files stay as they are.
 */
MUST_CHECK struct error *past_check_out_under(struct past *past, const char *commit,
                                              const char *workload_commit, const char *name,
                                              struct tree **tree);

/*
 * Runs the suite in options->tree, unless that has a failure. If it is a kept checkout that proves
 * stale, a fresh one takes its place there, and the suite runs again. So `on_result` must be NULL.
 */
MUST_CHECK struct error *past_run_suite(struct past *past, struct run_options *options,
                                        result_list results);

/* Runs the user's build again, unless it is known that no later build has overwritten it. */
MUST_CHECK struct error *past_restore_build(struct past *past);
