/* A suite file. See proftest(1). */
#pragma once

#include "model/selection.h"
#include "policy/policy.h"
#include "suite/expectation.h"

enum test_action { ACTION_RECORD, ACTION_RUN, ACTION_PROFILE, ACTION_BUILD, ACTION_SAMPLE };

/* A test, or a variant of one. Its paths are as the process's own folder sees them. */
struct test {
    const char *name; /* also the stem of its baseline */
    name_list words;  /* the command, followed by NULL; or the files */
    uint64_t runs;
    const struct family *family; /* the one to record; may be NULL */
    enum test_action action;
    bool tiered, keeps_build_tools, compiler, skip_bad, skips_samples;
    struct selection selection;
    name_list environment; /* NAME=VALUE; a later one wins */
    const char *folder;
    name_list skip;    /* architectures */
    double timeout;    /* in seconds; 0 for the runner's own */
    double time_limit; /* in seconds, for timing one comparison */
    double budget;     /* a fraction of the baseline's cost */
    unsigned fail_on;
    bool has_budget;   /* then the cost decides the verdict, and fail_on does not */
    bool is_gate_open; /* the suite states neither, so the profiles choose */
    bool has_no_baseline;
    const char *per; /* may be NULL */
    uint64_t stated; /* a bit for each key that it, or the test that it varies, has in the file */
    const struct policy *policies[2]; /* the test's own and the variant's; either may be NULL */
    name_list class_path, source_path;
    expectation_list expectations;
};

/* Starts as {0}. */
struct suite {
    struct arena arena;
    const char *path, *folder, *baselines;
    name_list architectures;  /* all that it is run on; empty if it does not say */
    name_list install, build; /* commands, each followed by NULL; may be empty */
    name_list workload;       /* files and folders that other commits take from the work tree */
    struct policy policy;
    VECTOR(struct policy *) test_policies;
    VECTOR(struct test) tests;
};

void suite_deinit(struct suite *suite);
MUST_CHECK struct error *suite_load(struct suite *suite, const char *path);
MUST_CHECK struct error *suite_read(struct suite *suite, const struct input *input,
                                    const char *folder);

/* Keeps the tests that one of the names or globs matches. An error if one matches nothing. */
MUST_CHECK struct error *suite_select(struct suite *suite, name_list names);

bool test_skips(const struct test *test, const char *architecture);
