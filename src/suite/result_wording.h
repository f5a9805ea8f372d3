/* What the writers of test results (result_*.c) share. */
#pragma once

#include "suite/result.h"

struct test_status_wording {
    const char *label; /* "PASS" */
    const char *word;  /* "passed" */
    const char *css_class, *color;
};

extern const struct test_status_wording test_statuses[TEST_STATUS_COUNT];

/* Each line of `text` after `prefix`. An empty line is not indented. */
void put_result_lines(struct buffer *out, const char *prefix, struct buffer *text);

size_t count_results(result_list results, enum test_status status);

/* "3 passed, 0 failed, 1 skipped" */
void put_result_counts(struct buffer *out, result_list results);
