/* Test results for a pull request: Markdown for its summary, and annotations for its lines. */
#include "suite/result_wording.h"

#include "base/escape.h"
#include "render/markdown.h"

#include <math.h>

static void put_markdown_test(struct buffer *out, struct test_result *result)
{
    CLEANUP(buffer_deinit) struct buffer text = {0};
    put_format(out, "\n## %s ", test_statuses[result->status].label);
    put_markdown_code(out, result->test->name);
    put_string(out, " (");
    put_markdown_text(out, buffer_string(&result->summary));
    put_string(out, ")\n\n");
    for (struct slice rest = buffer_slice(&result->details), line; take_line(&rest, &line);) {
        put_slice(&text, line);
        put_string(out, "> ");
        flush_escaped(out, &text, put_markdown_code);
        put_string(out, slice_is_empty(rest) ? "\n\n" : "<br>\n");
    }
    put_slice(out, buffer_slice(&result->markdown_diff));
}

void put_results_markdown(struct buffer *out, const struct results *results)
{
    put_string(out, "# JIT profile tests: ");
    put_result_counts(out, results->tests);
    put_char(out, '\n');
    if (results->headline) {
        put_char(out, '\n');
        put_markdown_text(out, results->headline);
        put_char(out, '\n');
    }
    for (int failed = 1; failed >= 0; failed--) {
        FOR_EACH (result, results->tests) {
            if ((result->status >= TEST_FAIL) == failed)
                put_markdown_test(out, result);
        }
    }
}

struct error *put_results_annotations(struct buffer *out, const struct results *results)
{
    CLEANUP(annotations_deinit) struct annotations all = {0};
    FOR_EACH (result, results->tests) {
        bool has_error = false;
        FOR_EACH (annotation, result->annotations.list) {
            has_error |= annotation->level == LEVEL_ERROR;
            TRY_ALLOCATE(VECTOR_PUSH(&all.list, *annotation));
        }
        if (result->status >= TEST_FAIL && !has_error)
            TRY(annotate(&all, LEVEL_ERROR, HUGE_VAL, NULL, result->test->name,
                         buffer_string(&result->summary)));
    }
    return put_annotations(out, &all);
}
