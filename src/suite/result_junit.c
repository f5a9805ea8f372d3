/* Test results as JUnit XML. */
#include "suite/result_wording.h"

#include "base/escape.h"

static void put_junit_case(struct buffer *out, struct test_result *result, const char *architecture)
{
    static const char *const elements[TEST_STATUS_COUNT] = {NULL,      "skipped", NULL,
                                                            "failure", "error",   "error"};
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
    } else if (result->was_timed) {
        put_string(out, "<system-out>");
        put_markup(out, buffer_string(&result->diff));
        put_string(out, "</system-out>");
    }
    put_string(out, "</testcase>\n");
}

void put_results_junit(struct buffer *out, const struct results *all)
{
    result_list results = all->tests;
    double seconds = 0;
    FOR_EACH (result, results)
        seconds += result->seconds;
    put_format(
        out,
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n<testsuite name=\"proftest\" "
        "tests=\"%zu\" failures=\"%zu\" errors=\"%zu\" skipped=\"%zu\" time=\"%.3f\">\n",
        results.length, count_results(results, TEST_FAIL),
        count_results(results, TEST_ERROR) + count_results(results, TEST_UNJUDGED),
        count_results(results, TEST_SKIP), seconds);
    FOR_EACH (result, results)
        put_junit_case(out, result, all->architecture);
    put_string(out, "</testsuite>\n</testsuites>\n");
}
