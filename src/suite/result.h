/* What became of a test, and the forms in which that is reported. */
#pragma once

#include "base/buffer.h"
#include "suite/suite.h"

enum test_status {
    TEST_PASS,
    TEST_SKIP,
    TEST_BLESSED,
    TEST_FAIL,
    TEST_ERROR, /* a file could not be read or written, which is trouble and not a difference */
    TEST_STATUS_COUNT
};

/* Starts as {0}. Its texts are whole lines, and safe for a terminal. */
struct test_result {
    const struct test *test;
    enum test_status status;
    double seconds;
    struct buffer summary; /* a few words, without a newline */
    struct buffer diff, colored_diff, html_diff;
    struct buffer details; /* messages, the command's output, and what to do */
};

typedef SPAN(struct test_result) result_list;

void test_result_deinit(struct test_result *result);

/* Adds a line to the details. It is escaped here. */
PRINTF_LIKE(2) void test_result_say(struct test_result *result, const char *format, ...);

/* Each test as it ends, for people and as TAP. `number` counts from 1. */
void put_result_text(struct buffer *out, struct test_result *result, bool color);
void put_result_tap(struct buffer *out, struct test_result *result, size_t number);

/* The whole run. */
void put_results_totals(struct buffer *out, result_list results, const char *architecture);
void put_results_junit(struct buffer *out, result_list results, const char *architecture);
void put_results_html(struct buffer *out, result_list results, const char *architecture);
