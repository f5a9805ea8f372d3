/* Test results as a page, failures first. */
#include "suite/result_wording.h"

#include "base/escape.h"
#include "render/page.h"

static void put_html_test(struct buffer *out, struct test_result *result)
{
    struct page_id id = page_id_of('t', result->test->name, 0);
    put_format(out, "<section class=\"test\" id=\"%s\" data-result=\"%s\" data-name=\"", id.text,
               test_statuses[result->status].word);
    page_put_name(out, result->test->name);
    put_format(out, "\"><header><h2><span class=\"%s\">%s</span> ",
               test_statuses[result->status].css_class, test_statuses[result->status].label);
    page_put_name(out, result->test->name);
    put_string(out, " <span class=\"dim\">");
    put_markup(out, buffer_string(&result->summary));
    put_string(out, "</span>");
    page_put_link(out, id);
    put_string(out, "</h2><pre>");
    put_markup(out, buffer_string(&result->details));
    put_string(out, "</pre></header>\n");
    put_slice(out, buffer_slice(&result->html_diff));
    put_string(out, "</section>\n");
}

void put_results_html(struct buffer *out, const struct results *results)
{
    page_open(out, "JIT profile tests", results->suite_path);
    put_string(out, "<p>");
    page_put_name(out, results->architecture);
    put_string(out, ": ");
    put_result_counts(out, results->tests);
    put_string(out, ". ");
    page_put_name(out, results->headline ? results->headline : "");
    put_string(out, "</p>\n");
    page_put_controls(out);
    for (int failed = 1; failed >= 0; failed--) {
        FOR_EACH (result, results->tests) {
            if ((result->status >= TEST_FAIL) == failed)
                put_html_test(out, result);
        }
    }
    page_close(out);
}
