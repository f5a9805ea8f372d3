/* Test results for the terminal. */
#include "suite/result_wording.h"

#include "base/escape.h"
#include "render/color.h"

void put_result_text(struct buffer *out, struct test_result *result, bool color)
{
    put_color(out, color, test_statuses[result->status].color);
    put_format(out, "%-5s ", test_statuses[result->status].label);
    put_color(out, color, COLOR_RESET);
    put_escaped(out, result->test->name);
    if (result->summary.length)
        put_format(out, " (%s)", buffer_string(&result->summary));
    put_char(out, '\n');
    put_result_lines(out, "    ", color ? &result->colored_diff : &result->diff);
    put_result_lines(out, "    ", &result->details);
    out->failed |= result->summary.failed;
}

void put_results_totals(struct buffer *out, const struct results *results)
{
    put_escaped(out, results->architecture);
    put_string(out, ": ");
    put_result_counts(out, results->tests);
    put_char(out, '\n');
}
