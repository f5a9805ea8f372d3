/* What became of a test, and the forms in which that is reported. */
#pragma once

#include "base/buffer.h"
#include "report/annotations.h"
#include "suite/suite.h"

enum test_status {
    TEST_PASS,
    TEST_SKIP,
    TEST_BLESSED,
    TEST_FAIL,
    TEST_ERROR,    /* a file could not be read or written, which is trouble and not a difference */
    TEST_UNJUDGED, /* the evidence cannot tell */
    TEST_STATUS_COUNT
};

/* Starts as {0}. Its texts are whole lines, and safe for a terminal. */
struct test_result {
    const struct test *test;
    enum test_status status;
    bool did_not_run; /* its command failed, or left no profile */
    bool was_timed;
    double seconds;
    struct buffer summary; /* a few words, without a newline */
    struct buffer diff, colored_diff, html_diff, markdown_diff;
    struct annotations annotations;
    struct buffer details; /* messages, the command's output, and what to do */
};

typedef SPAN(struct test_result) result_list;

/* What a run of the suite came to. */
struct results {
    result_list tests;
    const char *suite_path, *architecture;
    const char *headline; /* what was compared, if not the baselines; may be NULL */
};

void test_result_deinit(struct test_result *result);

/* Releases each result, and makes it {0} again. */
void results_clear(result_list *results);
/* Sets the status, and the summary to the words and then the name, which is escaped here. */
void test_result_summarise(struct test_result *result, enum test_status status, const char *words,
                           const char *name);

/* Adds a line to the details. It is escaped here. */
PRINTF_LIKE(2) void test_result_say(struct test_result *result, const char *format, ...);

/* The details, without the first line's "proftest: " or the last newline. */
struct slice test_result_complaint(struct test_result *result);

/* Each test as it ends, for people and as TAP. `number` counts from 1. */
void put_result_text(struct buffer *out, struct test_result *result, bool color);
void put_result_tap(struct buffer *out, struct test_result *result, size_t number);

/* The whole run. */
typedef void results_writer(struct buffer *out, const struct results *results);
results_writer put_results_totals, put_results_junit, put_results_html, put_results_markdown;
MUST_CHECK struct error *put_results_annotations(struct buffer *out, const struct results *results);
