#include "suite/result.h"

#include "base/escape.h"
#include "render/color.h"
#include "render/page.h"

static const struct {
    const char *label, *word, *css_class, *color;
} statuses[TEST_STATUS_COUNT] = {{"PASS", "passed", "pass", COLOR_GREEN},
                                 {"SKIP", "skipped", "skip", COLOR_DIM},
                                 {"BLESS", "blessed", "blessed", COLOR_CYAN},
                                 {"FAIL", "failed", "fail", COLOR_RED},
                                 {"ERROR", "in error", "error", COLOR_RED}};

void test_result_deinit(struct test_result *result)
{
    buffer_deinit(&result->summary);
    buffer_deinit(&result->diff);
    buffer_deinit(&result->colored_diff);
    buffer_deinit(&result->html_diff);
    buffer_deinit(&result->details);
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

static void put_prefixed(struct buffer *out, const char *prefix, struct buffer *text)
{
    for (struct slice rest = buffer_slice(text), line; take_line(&rest, &line);) {
        put_string(out, slice_is_empty(line) && *prefix == ' ' ? "" : prefix);
        put_slice(out, line);
        put_char(out, '\n');
    }
    out->failed |= text->failed;
}

void put_result_text(struct buffer *out, struct test_result *result, bool color)
{
    put_color(out, color, statuses[result->status].color);
    put_format(out, "%-6s", statuses[result->status].label);
    put_color(out, color, COLOR_RESET);
    put_escaped(out, result->test->name);
    if (result->summary.length)
        put_format(out, " (%s)", buffer_string(&result->summary));
    put_char(out, '\n');
    put_prefixed(out, "    ", color ? &result->colored_diff : &result->diff);
    put_prefixed(out, "    ", &result->details);
    out->failed |= result->summary.failed;
}

void put_result_tap(struct buffer *out, struct test_result *result, size_t number)
{
    put_format(out, "%sok %zu - ", result->status >= TEST_FAIL ? "not " : "", number);
    put_escaped_with(out, result->test->name, "#");
    if (result->summary.length)
        put_format(out, "%s# %s%s", result->status == TEST_SKIP ? " " : "\n",
                   result->status == TEST_SKIP ? "SKIP " : "", buffer_string(&result->summary));
    put_char(out, '\n');
    put_prefixed(out, "# ", &result->diff);
    put_prefixed(out, "# ", &result->details);
}

static size_t count_with(result_list results, enum test_status status)
{
    size_t count = 0;
    FOR_EACH (result, results)
        count += result->status == status;
    return count;
}

static void put_counts(struct buffer *out, result_list results)
{
    put_format(out, "%zu passed, %zu failed", count_with(results, TEST_PASS),
               count_with(results, TEST_FAIL));
    for (enum test_status status = TEST_SKIP; status < TEST_STATUS_COUNT; status++) {
        if (status != TEST_FAIL && count_with(results, status))
            put_format(out, ", %zu %s", count_with(results, status), statuses[status].word);
    }
}

void put_results_totals(struct buffer *out, result_list results, const char *architecture)
{
    put_escaped(out, architecture);
    put_string(out, ": ");
    put_counts(out, results);
    put_char(out, '\n');
}

static void put_junit_case(struct buffer *out, struct test_result *result, const char *architecture)
{
    static const char *const elements[TEST_STATUS_COUNT] = {NULL, "skipped", NULL, "failure",
                                                            "error"};
    const char *element = elements[result->status];
    put_string(out, "  <testcase classname=\"proftest.");
    put_markup(out, architecture);
    put_string(out, "\" name=\"");
    put_markup(out, result->test->name);
    put_format(out, "\" time=\"%.3f\">", result->seconds);
    if (element) {
        put_format(out, "<%s message=\"", element);
        put_markup(out, buffer_string(&result->summary));
        put_string(out, "\">");
        put_markup(out, buffer_string(&result->diff));
        put_markup(out, buffer_string(&result->details));
        put_format(out, "</%s>", element);
    }
    put_string(out, "</testcase>\n");
}

void put_results_junit(struct buffer *out, result_list results, const char *architecture)
{
    double seconds = 0;
    FOR_EACH (result, results)
        seconds += result->seconds;
    put_format(
        out,
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n<testsuite name=\"proftest\" "
        "tests=\"%zu\" failures=\"%zu\" errors=\"%zu\" skipped=\"%zu\" time=\"%.3f\">\n",
        results.length, count_with(results, TEST_FAIL), count_with(results, TEST_ERROR),
        count_with(results, TEST_SKIP), seconds);
    FOR_EACH (result, results)
        put_junit_case(out, result, architecture);
    put_string(out, "</testsuite>\n</testsuites>\n");
}

static void put_html_test(struct buffer *out, struct test_result *result)
{
    put_format(out, "<section><h2><span class=\"%s\">%s</span> ",
               statuses[result->status].css_class, statuses[result->status].label);
    page_put_name(out, result->test->name);
    put_string(out, " <span class=\"dim\">");
    put_markup(out, buffer_string(&result->summary));
    put_string(out, "</span></h2>\n");
    put_slice(out, buffer_slice(&result->html_diff));
    put_string(out, "<pre>");
    put_markup(out, buffer_string(&result->details));
    put_string(out, "</pre></section>\n");
}

void put_results_html(struct buffer *out, result_list results, const char *architecture)
{
    page_open(out, "JIT profile tests");
    put_string(out, "<p>");
    page_put_name(out, architecture);
    put_string(out, ": ");
    put_counts(out, results);
    put_string(out, "</p>\n");
    page_put_controls(out);
    for (int failed = 1; failed >= 0; failed--) {
        FOR_EACH (result, results) {
            if ((result->status >= TEST_FAIL) == failed)
                put_html_test(out, result);
        }
    }
    page_close(out);
}
