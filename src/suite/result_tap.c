/* Test results in the Test Anything Protocol. */
#include "suite/result_wording.h"

#include "base/escape.h"

void put_result_tap(struct buffer *out, struct test_result *result, size_t number)
{
    put_format(out, "%sok %zu - ", result->status >= TEST_FAIL ? "not " : "", number);
    put_escaped_with(out, result->test->name, "#");
    if (result->summary.length)
        put_format(out, "%s# %s%s", result->status == TEST_SKIP ? " " : "\n",
                   result->status == TEST_SKIP ? "SKIP " : "", buffer_string(&result->summary));
    put_char(out, '\n');
    put_result_lines(out, "# ", &result->diff);
    put_result_lines(out, "# ", &result->details);
}
