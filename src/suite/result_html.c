/* Test results as a page, failures first. */
#include "suite/result_wording.h"

#include "base/escape.h"
#include "render/page.h"

static void put_html_test(struct buffer *out, struct test_result *result)
{
    put_format(out, "<section><h2><span class=\"%s\">%s</span> ",
               test_statuses[result->status].css_class, test_statuses[result->status].label);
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
    put_result_counts(out, results);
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
