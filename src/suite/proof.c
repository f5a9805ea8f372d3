#include "suite/proof.h"

#include "base/escape.h"
#include "suite/reference.h"

static void put_indented(struct buffer *out, struct slice text)
{
    for (struct slice line; take_line(&text, &line);) {
        put_string(out, slice_is_empty(line) ? "" : "    ");
        put_escaped_lines(out, line);
        put_char(out, '\n');
    }
}

static void put_outcome(struct buffer *out, struct test_result *result)
{
    CLEANUP(buffer_deinit) struct buffer text = {0};
    put_result_text(&text, result, false);
    put_indented(out, buffer_slice(&text));
    out->failed |= text.failed;
}

static struct error *prove_second_run(const struct suite *suite, const struct run_options *options,
                                      struct buffer *out)
{
    CLEANUP(test_result_deinit) struct test_result result = {0};
    TRY(suite_run(suite, options, (result_list){&result, 1}));
    if (result.status == TEST_PASS) {
        put_string(out, "Proved: a second run passes.\n");
        return NULL;
    }
    put_string(out, "warning: a second run does not pass. The command must do the same work each "
                    "time, with no cache or state from the run before:\n");
    put_outcome(out, &result);
    return NULL;
}

static struct error *find_head(struct past *past, const char **commit)
{
    TRY(past_open_repository(past, true));
    return past_resolve(past, "HEAD", commit);
}

static struct error *prove_against_head(const struct suite *suite, const char *path,
                                        struct run_options options, struct buffer *out)
{
    CLEANUP(test_result_deinit) struct test_result result = {0};
    CLEANUP(past_deinit) struct past past;
    const char *commit = NULL;
    past_init(&past, suite, path, &options);
    TRY(unless_refusal(find_head(&past, &commit)));
    if (!commit) {
        put_string(out, "Not proved: --against HEAD, since there is no git commit here yet.\n");
        return NULL;
    }
    struct error *error = suite_run_against(suite, &options, "HEAD", (result_list){&result, 1});
    if (!error && result.status == TEST_PASS) {
        put_string(out, "Proved: --against HEAD works.\n");
        return NULL;
    }
    put_string(out, "warning: --against HEAD does not pass. Commit what the command needs, and see "
                    "that 'install' and 'build' make the rest in a fresh checkout:\n");
    if (error)
        put_indented(out, slice_of(error_message(error)));
    else
        put_outcome(out, &result);
    return unless_refusal(error);
}

struct error *prove_suite(const char *path, const struct run_options *options, struct buffer *out)
{
    CLEANUP(suite_deinit) struct suite suite = {0};
    struct run_options plain = *options;
    plain.bless = false;
    plain.selection = (struct selection){0};
    TRY(suite_load(&suite, path));
    FOR_EACH (test, suite.tests) { /* equal code needs neither */
        test->time_limit = 0;
        test->skips_samples = true;
    }
    TRY(prove_second_run(&suite, &plain, out));
    return prove_against_head(&suite, path, plain, out);
}
