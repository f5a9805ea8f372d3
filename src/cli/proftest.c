#include "cli/command.h"

#include "base/escape.h"
#include "base/output.h"
#include "base/path.h"
#include "cli/commands.h"
#include "cli/progress.h"
#include "suite/architecture.h"
#include "suite/audit.h"
#include "suite/bisect.h"
#include "suite/init.h"
#include "suite/reference.h"

#include <stdlib.h>

enum {
    OPTION_ARCH = OPTION_OWN,
    OPTION_BLESS,
    OPTION_TIMEOUT,
    OPTION_TIME,
    OPTION_LIST,
    OPTION_JUNIT,
    OPTION_HTML,
    OPTION_MARKDOWN,
    OPTION_GITHUB,
    OPTION_INIT,
    OPTION_AGAINST,
    OPTION_BISECT,
    OPTION_TAP,
    OPTION_SKIP_BAD,
    OPTION_CHECK_BASELINES
};

enum { DEFAULT_TIMEOUT_SECONDS = 1800 };

struct session {
    struct run_options options;
    const char *junit, *html, *markdown, *against, *bisect;
    double time_limit;
    bool has_time_limit, list, tap, github, check_baselines, init, skips_bad;
    struct invocation *invocation;
    struct suite suite;
    struct results results;
    struct buffer out;
};

static void session_deinit(struct session *session)
{
    FOR_EACH (result, session->results.tests)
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
    case OPTION_TIME:
        session->has_time_limit = true;
        return time_limit_parse(argument, &session->time_limit);
    case OPTION_JUNIT:
    case OPTION_HTML:
    case OPTION_MARKDOWN:
        *(option == OPTION_JUNIT  ? &session->junit
          : option == OPTION_HTML ? &session->html
                                  : &session->markdown) = argument;
        return output_check(argument);
    case OPTION_AGAINST:
    case OPTION_BISECT:
        *(option == OPTION_AGAINST ? &session->against : &session->bisect) = argument;
        return NULL;
    default:
        session->init |= option == OPTION_INIT;
        session->github |= option == OPTION_GITHUB;
        options->bless |= option == OPTION_BLESS;
        session->list |= option == OPTION_LIST;
        session->skips_bad |= option == OPTION_SKIP_BAD;
        session->tap |= option == OPTION_TAP;
        session->check_baselines |= option == OPTION_CHECK_BASELINES;
        return NULL;
    }
}

static void show_step(const char *what)
{
    command_say("%s", what);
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
                                  results_writer *put)
{
    CLEANUP(buffer_deinit) struct buffer report = {0};
    if (!path)
        return NULL;
    put(&report, &session->results);
    return output_write(path, &report);
}

/* An entry of the suite's policy is stale only if no test of a whole run matched it. */
static void remark_on_policy(struct session *session)
{
    CLEANUP(buffer_deinit) struct buffer remark = {0};
    FOR_EACH (entry, session->suite.policy.acceptances) {
        if (*entry->shared_use || session->invocation->operands.length || session->against ||
            session->bisect)
            continue;
        remark.length = 0;
        put_unused_acceptance(&remark, entry);
        put_string(&session->out, session->tap ? "# remark: " : "remark: ");
        put_escaped(&session->out, buffer_string(&remark));
        put_char(&session->out, '\n');
    }
    session->out.failed |= remark.failed;
}

static struct error *bisect(struct session *session, const struct run_options *options)
{
    struct results *results = &session->results;
    TRY(suite_bisect(&session->suite, options, session->bisect, results));
    for (struct slice rest = slice_of(results->headline), line; take_line(&rest, &line);) {
        put_string(&session->out, session->tap ? "# " : "");
        put_escaped_lines(&session->out, line);
        put_char(&session->out, '\n');
    }
    FOR_EACH (result, results->tests)
        TRY(print_result(session, result, (size_t)(result - results->tests.items)));
    session->invocation->status = MIN_OF(session->invocation->status, EXIT_DIFFERENT);
    return NULL;
}

static struct error *build_and_run(struct session *session)
{
    struct run_options options = session->options;
    CLEANUP(past_deinit) struct past past;
    past_init(&past, &session->suite, session->results.suite_path, &options);
    if (session->bisect)
        return bisect(session, &options);
    if (session->against)
        return suite_run_against(&session->suite, &options, session->against,
                                 session->results.tests);
    TRY(past_build_work_tree(&past));
    return suite_run(&session->suite, &options, session->results.tests);
}

static struct error *run_tests(struct session *session)
{
    struct suite *suite = &session->suite;
    struct run_options *options = &session->options;
    result_list *tests = &session->results.tests;
    options->wants_html = session->html;
    options->wants_markdown = session->markdown;
    if (options->bless && !selection_is_everything(&options->selection))
        return usage_error(
            "--bless with --include or --exclude would drop methods; put the globs in the suite");
    FOR_EACH (entry, suite->policy.acceptances)
        TRY_ALLOCATE(entry->shared_use = arena_allocate(&suite->arena, 1, sizeof(bool)));
    TRY_ALLOCATE(tests->items =
                     arena_allocate(&suite->arena, suite->tests.length, sizeof *tests->items));
    tests->length = suite->tests.length;
    if (session->tap)
        put_format(&session->out, "TAP version 13\n1..%zu\n", suite->tests.length);
    TRY(build_and_run(session));
    remark_on_policy(session);
    TRY(session->github ? put_results_annotations(&session->out, &session->results) : NULL);
    put_string(&session->out, session->tap ? "# " : "");
    put_results_totals(&session->out, &session->results);
    TRY(write_report(session, session->junit, put_results_junit));
    TRY(write_report(session, session->markdown, put_results_markdown));
    return write_report(session, session->html, put_results_html);
}

/* In another commit's work tree, only a relative path leads to that commit's files. */
static struct error *make_relative(struct arena *arena, const char **path)
{
    const char *folder = path_folder(arena, *path), *slash = strrchr(*path, '/');
    TRY_ALLOCATE(folder);
    TRY(path_between(arena, ".", folder, &folder));
    TRY_ALLOCATE(*path = path_join(arena, folder, slash ? slash + 1 : *path));
    return NULL;
}

static struct error *run(void *context, struct invocation *invocation)
{
    struct session *session = context;
    struct run_options *options = &session->options;
    const char **path = &session->results.suite_path;
    int modes = session->init + !!session->against + !!session->bisect;
    session->invocation = invocation;
    session->results.architecture = options->architecture;
    options->selection = invocation->selection;
    *path = options->suite_path ? options->suite_path : "proftest.yaml";
    if (modes > 1 || (modes && (options->bless || session->check_baselines)))
        return usage_error(
            "choose one of --init, --against, --bisect, --bless and --check-baselines");
    TRY(modes ? make_relative(&invocation->arena, path) : NULL);
    if (session->init) {
        if (!invocation->operands.length)
            return usage_error("name the command to record, as in --init -- java -cp classes Main");
        TRY(suite_init(*path, invocation->operands, session->skips_bad, options, &session->out));
        progress_clear();
        return output_write(invocation->output, &session->out);
    }
    TRY(suite_load(&session->suite, *path));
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
        test->time_limit = session->has_time_limit ? session->time_limit : test->time_limit;
        test->skip_bad |= session->skips_bad;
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
        {"time", required_argument, NULL, OPTION_TIME},
        {"list", no_argument, NULL, OPTION_LIST},
        {"junit", required_argument, NULL, OPTION_JUNIT},
        {"html", required_argument, NULL, OPTION_HTML},
        {"markdown", required_argument, NULL, OPTION_MARKDOWN},
        {"github", no_argument, NULL, OPTION_GITHUB},
        {"init", no_argument, NULL, OPTION_INIT},
        {"against", required_argument, NULL, OPTION_AGAINST},
        {"bisect", required_argument, NULL, OPTION_BISECT},
        {"skip-bad", no_argument, NULL, OPTION_SKIP_BAD},
        {"tap", no_argument, NULL, OPTION_TAP},
        {"check-baselines", no_argument, NULL, OPTION_CHECK_BASELINES},
        {0}};
    static const struct command command = {
        .name = "proftest",
        .usage =
            "Usage: proftest [OPTION]... [NAME]...\n"
            "       proftest --init -- COMMAND...\n"
            "Run a suite's tests, and compare each profile with its baseline.\n"
            "Exit 0 if all pass, 1 if one fails, 2 if one cannot be judged or for trouble.\n\n"
            "  -f, --file SUITE        the suite (default: proftest.yaml)\n"
            "  -j, --jobs N            run N tests at once (default: the cores available)\n"
            "      --arch ARCH         the architecture whose baselines to use (default: this "
            "one)\n"
            "      --bless             write baselines for the tests that differ or have none\n"
            "      --init              record COMMAND, and write a first suite and baseline\n"
            "      --against REV       compare with that git revision, and not with baselines\n"
            "      --bisect GOOD..BAD  name the first commit that fails against GOOD\n"
            "      --time SECONDS      the most to spend on timing one comparison (default: 30)\n"
            "      --timeout SECONDS   end a test that takes longer (default: 1800)\n"
            "      --skip-bad          go on past a process that leaves no profile\n"
            "      --list              only list the tests\n"
            "      --junit FILE        also write JUnit XML\n"
            "      --html FILE         also write the run as one page\n"
            "      --markdown FILE     also write the run for a pull request\n"
            "      --github            also print annotations for GitHub Actions\n"
            "      --tap               print TAP\n"
            "      --check-baselines   find baselines that are unused, damaged or needless\n",
        .examples = "Examples:\n"
                    "  proftest --init -- mvn -q test\n"
                    "  proftest\n"
                    "  proftest --against main\n"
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
                                          .on_progress = progress_show_tests,
                                          .on_timing = progress_show_text,
                                          .on_step = show_step,
                                          .context = &session}};
    return command_main(&command, &session, argc, argv);
}
