#include "cli/command.h"

#include "base/escape.h"
#include "base/output.h"
#include "cli/commands.h"
#include "cli/progress.h"
#include "suite/architecture.h"
#include "suite/audit.h"
#include "suite/runner.h"

#include <stdlib.h>

enum {
    OPTION_ARCH = OPTION_OWN,
    OPTION_BLESS,
    OPTION_TIMEOUT,
    OPTION_LIST,
    OPTION_JUNIT,
    OPTION_HTML,
    OPTION_TAP,
    OPTION_CHECK_BASELINES
};

enum { DEFAULT_TIMEOUT_SECONDS = 1800 };

struct session {
    struct run_options options;
    const char *junit, *html;
    bool list, tap, check_baselines;
    struct invocation *invocation;
    struct suite suite;
    result_list results;
    struct buffer out;
};

static void session_deinit(struct session *session)
{
    FOR_EACH (result, session->results)
        test_result_deinit(result);
    suite_deinit(&session->suite);
    buffer_deinit(&session->out);
}

static struct error *take_option(void *context, struct invocation *invocation, int option,
                                 const char *argument)
{
    struct session *session = context;
    struct run_options *options = &session->options;
    uint64_t jobs;
    char *end;
    (void)invocation;
    switch (option) {
    case 'f':
        options->suite_path = argument;
        return NULL;
    case 'j':
        TRY(parse_positive("-j", argument, MOST_JOBS, &jobs));
        options->jobs = (unsigned)jobs;
        return NULL;
    case OPTION_ARCH:
        options->architecture = architecture_name(argument);
        options->names_architecture = true;
        return architecture_check(argument);
    case OPTION_TIMEOUT:
        options->timeout = strtod(argument, &end);
        return options->timeout > 0 && !*end
                   ? NULL
                   : usage_error("--timeout takes seconds above 0, not '%s'", argument);
    case OPTION_JUNIT:
    case OPTION_HTML:
        *(option == OPTION_JUNIT ? &session->junit : &session->html) = argument;
        return output_check(argument);
    default:
        options->bless |= option == OPTION_BLESS;
        session->list |= option == OPTION_LIST;
        session->tap |= option == OPTION_TAP;
        session->check_baselines |= option == OPTION_CHECK_BASELINES;
        return NULL;
    }
}

static void show_progress(size_t ended, size_t total, const char *running)
{
    progress_show("[%zu/%zu] %s", ended, total, running);
}

static struct error *print_result(void *context, struct test_result *result, size_t position)
{
    struct session *session = context;
    if (session->tap)
        put_result_tap(&session->out, result, position + 1);
    else
        put_result_text(&session->out, result, command_uses_color(session->invocation));
    if (result->status >= TEST_FAIL)
        session->invocation->status =
            MAX_OF(session->invocation->status,
                   result->status == TEST_FAIL ? EXIT_DIFFERENT : EXIT_TROUBLE);
    if (!output_is_standard(session->invocation->output))
        return NULL;
    progress_clear();
    TRY(output_write(NULL, &session->out));
    session->out.length = 0;
    return NULL;
}

static struct error *write_report(const struct session *session, const char *path,
                                  void (*put)(struct buffer *, result_list, const char *))
{
    CLEANUP(buffer_deinit) struct buffer report = {0};
    if (!path)
        return NULL;
    put(&report, session->results, session->options.architecture);
    return output_write(path, &report);
}

/* An entry of the suite's policy is stale only if no test of a whole run matched it. */
static void remark_on_policy(struct session *session)
{
    CLEANUP(buffer_deinit) struct buffer remark = {0};
    FOR_EACH (entry, session->suite.policy.acceptances) {
        if (*entry->shared_use || session->invocation->operands.length)
            continue;
        remark.length = 0;
        put_unused_acceptance(&remark, entry);
        put_string(&session->out, session->tap ? "# remark: " : "remark: ");
        put_escaped(&session->out, buffer_string(&remark));
        put_char(&session->out, '\n');
    }
    session->out.failed |= remark.failed;
}

static struct error *run_tests(struct session *session)
{
    struct suite *suite = &session->suite;
    struct run_options *options = &session->options;
    options->selection = session->invocation->selection;
    options->wants_html = session->html;
    if (options->bless && !selection_is_everything(&options->selection))
        return usage_error(
            "--bless with --include or --exclude would drop methods; put the globs in the suite");
    FOR_EACH (entry, suite->policy.acceptances)
        TRY_ALLOCATE(entry->shared_use = arena_allocate(&suite->arena, 1, sizeof(bool)));
    TRY_ALLOCATE(session->results.items = arena_allocate(&suite->arena, suite->tests.length,
                                                         sizeof(struct test_result)));
    session->results.length = suite->tests.length;
    if (session->tap)
        put_format(&session->out, "TAP version 13\n1..%zu\n", suite->tests.length);
    TRY(suite_run(suite, options, session->results));
    remark_on_policy(session);
    put_string(&session->out, session->tap ? "# " : "");
    put_results_totals(&session->out, session->results, options->architecture);
    TRY(write_report(session, session->junit, put_results_junit));
    return write_report(session, session->html, put_results_html);
}

static struct error *run(void *context, struct invocation *invocation)
{
    struct session *session = context;
    session->invocation = invocation;
    TRY(suite_load(&session->suite,
                   session->options.suite_path ? session->options.suite_path : "proftest.yaml"));
    if (session->check_baselines) {
        size_t problems;
        if (invocation->operands.length || session->options.bless)
            return usage_error(
                "--check-baselines looks at the whole suite, and takes neither names nor --bless");
        TRY(audit_baselines(&session->suite, session->options.architecture, &session->out,
                            &problems));
        invocation->status = problems ? EXIT_DIFFERENT : EXIT_SAME;
        return output_write(invocation->output, &session->out);
    }
    TRY(suite_select(&session->suite, invocation->operands));
    FOR_EACH (test, session->suite.tests) {
        if (session->list) {
            put_escaped(&session->out, test->name);
            put_char(&session->out, '\n');
        }
    }
    if (!session->list)
        TRY(run_tests(session));
    progress_clear();
    return output_write(invocation->output, &session->out);
}

int proftest_main(int argc, char **argv)
{
    static const struct option options[] = {
        {"file", required_argument, NULL, 'f'},
        {"jobs", required_argument, NULL, 'j'},
        {"arch", required_argument, NULL, OPTION_ARCH},
        {"bless", no_argument, NULL, OPTION_BLESS},
        {"timeout", required_argument, NULL, OPTION_TIMEOUT},
        {"list", no_argument, NULL, OPTION_LIST},
        {"junit", required_argument, NULL, OPTION_JUNIT},
        {"html", required_argument, NULL, OPTION_HTML},
        {"tap", no_argument, NULL, OPTION_TAP},
        {"check-baselines", no_argument, NULL, OPTION_CHECK_BASELINES},
        {0}};
    static const struct command command = {
        .name = "proftest",
        .usage =
            "Usage: proftest [OPTION]... [NAME]...\n"
            "Run a suite's tests, and compare each profile with its baseline.\n"
            "Exit 0 if all pass, 1 if one fails, 2 for trouble.\n\n"
            "  -f, --file SUITE        the suite (default: proftest.yaml)\n"
            "  -j, --jobs N            run N tests at once (default: the cores available)\n"
            "      --arch ARCH         the architecture whose baselines to use (default: this "
            "one)\n"
            "      --bless             write baselines for the tests that differ or have none\n"
            "      --timeout SECONDS   end a test that takes longer (default: 1800)\n"
            "      --list              only list the tests\n"
            "      --junit FILE        also write JUnit XML\n"
            "      --html FILE         also write the run as one page\n"
            "      --tap               print TAP\n"
            "      --check-baselines   find baselines that are unused, damaged or needless\n",
        .examples = "Examples:\n"
                    "  proftest\n"
                    "  proftest --bless shop\n"
                    "  proftest -f perf/proftest.yaml --junit results.xml 'parser*'\n",
        .short_options = "f:j:",
        .long_options = options,
        .take_option = take_option,
        .run = run};
    CLEANUP(session_deinit)
    struct session session = {.options = {.architecture = architecture_of_host(),
                                          .jobs = available_cores(),
                                          .timeout = DEFAULT_TIMEOUT_SECONDS,
                                          .on_result = print_result,
                                          .on_progress = show_progress,
                                          .context = &session}};
    return command_main(&command, &session, argc, argv);
}
