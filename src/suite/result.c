#include "suite/result.h"

#include "base/escape.h"
#include "render/color.h"
#include "suite/result_wording.h"

const struct test_status_wording test_statuses[TEST_STATUS_COUNT] = {
    {"PASS", "passed", "pass", COLOR_GREEN},
    {"SKIP", "skipped", "skip", COLOR_DIM},
    {"BLESS", "blessed", "blessed", COLOR_CYAN},
    {"FAIL", "failed", "fail", COLOR_RED},
    {"ERROR", "in error", "error", COLOR_RED},
    {"UNJUDGED", "unjudged", "unjudged", COLOR_YELLOW}};

void test_result_deinit(struct test_result *result)
{
    buffer_deinit(&result->summary);
    buffer_deinit(&result->diff);
    buffer_deinit(&result->colored_diff);
    buffer_deinit(&result->html_diff);
    buffer_deinit(&result->markdown_diff);
    annotations_deinit(&result->annotations);
    buffer_deinit(&result->details);
}

void results_clear(result_list *results)
{
    FOR_EACH (result, *results) {
        test_result_deinit(result);
        *result = (struct test_result){0};
    }
}

void test_result_say(struct test_result *result, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    struct error *message = error_from_list(format, arguments);
    va_end(arguments);
    put_escaped(&result->details, error_message(message));
    put_char(&result->details, '\n');
    result->details.failed |= error_is_no_memory(message);
    error_destroy(message);
}

struct slice test_result_complaint(struct test_result *result)
{
    struct slice details = buffer_slice(&result->details);
    take_prefix(&details, "proftest: ");
    take_suffix(&details, "\n");
    return details;
}

void put_result_lines(struct buffer *out, const char *prefix, struct buffer *text)
{
    for (struct slice rest = buffer_slice(text), line; take_line(&rest, &line);) {
        put_string(out, slice_is_empty(line) && *prefix == ' ' ? "" : prefix);
        put_slice(out, line);
        put_char(out, '\n');
    }
    out->failed |= text->failed;
}

size_t count_results(result_list results, enum test_status status)
{
    size_t count = 0;
    FOR_EACH (result, results)
        count += result->status == status;
    return count;
}

void put_result_counts(struct buffer *out, result_list results)
{
    put_format(out, "%zu passed, %zu failed", count_results(results, TEST_PASS),
               count_results(results, TEST_FAIL));
    for (enum test_status status = TEST_SKIP; status < TEST_STATUS_COUNT; status++) {
        if (status != TEST_FAIL && count_results(results, status))
            put_format(out, ", %zu %s", count_results(results, status), test_statuses[status].word);
    }
    if (count_results(results, TEST_SKIP) == results.length)
        put_string(out, "; nothing ran");
}

void test_result_summarise(struct test_result *result, enum test_status status, const char *words,
                           const char *name)
{
    result->status = status;
    result->summary.length = 0;
    put_string(&result->summary, words);
    put_escaped(&result->summary, name);
}
