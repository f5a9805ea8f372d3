#include "cli/command.h"

#include "base/output.h"
#include "base/parallel.h"
#include "base/path.h"
#include "cli/commands.h"
#include "cli/progress.h"
#include "diff/skim.h"
#include "findings/locate.h"
#include "load/load.h"
#include "policy/policy.h"
#include "record/process.h"
#include "report/report.h"
#include "suite/architecture.h"
#include "suite/folders.h"

#include <math.h>
#include <unistd.h>

enum {
    OPTION_FORMAT = OPTION_OWN,
    OPTION_ALL,
    OPTION_FAIL_ON,
    OPTION_BUDGET,
    OPTION_PER,
    OPTION_TIME,
    OPTION_POLICY,
    OPTION_ARCH,
    OPTION_CLASSPATH,
    OPTION_SOURCE_PATH
};

struct settings {
    const char *format, *architecture;
    diff_renderer *render;
    struct diff_options options;
    double time_limit;
    bool has_fail_on;
    struct policy policy;
    struct search_paths paths;
};

static struct error *take_option(void *context, struct invocation *invocation, int option,
                                 const char *argument)
{
    struct settings *settings = context;
    switch (option) {
    case OPTION_FORMAT:
        settings->format = argument;
        return NULL;
    case OPTION_ALL:
        settings->options.all = true;
        return NULL;
    case OPTION_BUDGET:
        settings->options.has_budget = true;
        return budget_parse(argument, &settings->options.budget);
    case OPTION_PER:
        settings->options.per = argument;
        return NULL;
    case OPTION_TIME:
        return time_limit_parse(argument, &settings->time_limit);
    case OPTION_FAIL_ON:
        settings->has_fail_on = true;
        return severities_parse(argument, &settings->options.fail_on);
    case OPTION_POLICY:
        return policy_load(&settings->policy, argument);
    case OPTION_ARCH:
        settings->architecture = architecture_name(argument);
        return architecture_check(argument);
    default:
        return append_argument(invocation,
                               option == OPTION_CLASSPATH ? &settings->paths.classes
                                                          : &settings->paths.sources,
                               argument);
    }
}

static struct error *find_old(const struct settings *settings, struct invocation *invocation,
                              const char **path)
{
    struct baseline_files files;
    *path = invocation->operands.items[0];
    if (!strcmp(*path, "-") || path_is_file(*path))
        return NULL;
    TRY(baseline_find(&invocation->arena, *path, settings->architecture, &files));
    if (!files.used)
        return error_new("%s: no such file, and no baseline %s or %s", *path, files.own,
                         files.shared);
    *path = files.used;
    command_say("using the baseline %s", *path);
    return NULL;
}

struct loading {
    const struct invocation *invocation;
    const char *paths[SIDES];
    struct input inputs[SIDES];
    struct loaded_sides *sides;
    bool is_skimmed;
};

static void loading_deinit(struct loading *loading)
{
    for (enum side side = OLD; side < SIDES; side++)
        input_deinit(&loading->inputs[side]);
}

static struct error *read_side(void *context, size_t side)
{
    struct loading *loading = context;
    return input_open(&loading->inputs[side], loading->paths[side]);
}

static struct error *load_side(void *context, size_t side)
{
    struct loading *loading = context;
    const struct invocation *invocation = loading->invocation;
    struct input *input = &loading->inputs[side];
    struct profile *profile = &loading->sides->profiles[side];
    input->needs_no_contexts = true; /* a diff compares each site's total */
    if (loading->is_skimmed)
        warn_of_unreachable_counts(input->name, &invocation->warnings, profile);
    else
        TRY(load_input(input, &invocation->warnings, profile));
    input_deinit(input);
    if (!profile->methods.length)
        return NULL; /* the diff says that it is empty */
    TRY(selection_apply(&invocation->selection, profile));
    return require_selected(profile, loading->paths[side]);
}

static struct error *load_sides(const struct settings *settings,
                                const struct invocation *invocation, struct loaded_sides *sides)
{
    const struct diff_options *options = &settings->options;
    CLEANUP(loading_deinit)
    struct loading loading = {invocation, {options->old_name, options->new_name}, .sides = sides};
    if (!strcmp(options->old_name, "-") && !strcmp(options->new_name, "-"))
        return usage_error("only one side can be standard input");
    TRY(parallel_run(read_side, &loading, SIDES, SIDES));
    if (settings->render != report_unified) /* a patch has the sites of every method */
        TRY(skim_sides(loading.inputs, options, available_cores(), sides, &loading.is_skimmed));
    return parallel_run(load_side, &loading, SIDES, SIDES);
}

static struct error *report(const struct settings *settings, struct invocation *invocation,
                            struct diff *diff)
{
    CLEANUP(buffer_deinit) struct buffer out = {0};
    TRY(locate_changes(&diff->findings, &diff->pairing, &settings->paths, &invocation->warnings));
    TRY(settings->render(&out, diff, command_uses_color(invocation)));
    invocation->status = diff_failed(diff) ? EXIT_DIFFERENT : EXIT_SAME;
    progress_clear();
    TRY(output_write(invocation->output, &out));
    return diff->unjudged ? error_new("%s", diff->unjudged) : NULL;
}

static struct error *compare_files(struct settings *settings, struct invocation *invocation)
{
    struct diff_options *options = &settings->options;
    CLEANUP(loaded_sides_deinit) struct loaded_sides sides = {0};
    CLEANUP(diff_deinit) struct diff diff = {0};
    TRY(find_old(settings, invocation, &options->old_name));
    TRY(load_sides(settings, invocation, &sides));
    TRY(diff_profiles(&sides.profiles[OLD], &sides.profiles[NEW], options, &diff));
    return report(settings, invocation, &diff);
}

static struct error *compare_runs(struct settings *settings, struct invocation *invocation)
{
    name_list operands = invocation->operands;
    const struct run_options run_options = {.architecture = settings->architecture,
                                            .jobs = 1,
                                            .timeout = HUGE_VAL,
                                            .on_progress = progress_show_tests,
                                            .on_timing = progress_show_text};
    CLEANUP(folder_comparison_deinit)
    struct folder_comparison comparison = {
        .test = {.name = operands.items[SIDES],
                 .action = ACTION_RECORD,
                 .words = {operands.items + SIDES, operands.length - SIDES},
                 .runs = 1,
                 .selection = invocation->selection,
                 .time_limit = settings->time_limit,
                 .per = settings->options.per},
        .options = &settings->options,
        .run_options = &run_options,
        .warnings = &invocation->warnings};
    for (enum side side = OLD; side < SIDES; side++) {
        if (path_is_file(operands.items[side]))
            return usage_error("name two profiles, OLD and NEW, or two folders and a command");
        if (access(operands.items[side], X_OK) != 0)
            return error_system("%s", operands.items[side]);
    }
    TRY(output_check(invocation->output));
    settings->paths.base = operands.items[NEW];
    TRY(compare_folders(&comparison));
    return report(settings, invocation, &comparison.diff);
}

static struct error *run(void *context, struct invocation *invocation)
{
    struct settings *settings = context;
    struct diff_options *options = &settings->options;
    if (invocation->operands.length < SIDES)
        return usage_error("name two profiles, OLD and NEW, or two folders and a command");
    if (options->has_budget && settings->has_fail_on)
        warn_user(&invocation->warnings,
                  "--budget decides the verdict, so --fail-on has no effect");
    options->is_gate_open = !options->has_budget && !settings->has_fail_on;
    options->old_name = invocation->operands.items[OLD];
    options->new_name = invocation->operands.items[NEW];
    options->policy = &settings->policy;
    TRY(report_choose(settings->format, invocation->output, &settings->render));
    return (invocation->operands.length > SIDES ? compare_runs : compare_files)(settings,
                                                                                invocation);
}

int profdiff_main(int argc, char **argv)
{
    static const struct option options[] = {
        {"format", required_argument, NULL, OPTION_FORMAT},
        {"all", no_argument, NULL, OPTION_ALL},
        {"fail-on", required_argument, NULL, OPTION_FAIL_ON},
        {"budget", required_argument, NULL, OPTION_BUDGET},
        {"per", required_argument, NULL, OPTION_PER},
        {"time", required_argument, NULL, OPTION_TIME},
        {"policy", required_argument, NULL, OPTION_POLICY},
        {"arch", required_argument, NULL, OPTION_ARCH},
        {"classpath", required_argument, NULL, OPTION_CLASSPATH},
        {"source-path", required_argument, NULL, OPTION_SOURCE_PATH},
        {0}};
    static const struct command command = {
        .name = "profdiff",
        .usage =
            "Usage: profdiff [OPTION]... OLD NEW\n"
            "       profdiff [OPTION]... OLD NEW -- COMMAND...\n"
            "Say whether the same work costs more than a budget allows, and what the JIT does\n"
            "differently. OLD and NEW are profiles, and OLD may be a baseline's stem. Or they\n"
            "are folders, and COMMAND is recorded and timed in each.\n"
            "Exit 0 for a pass, 1 for a failure, 2 if it cannot tell or for trouble.\n\n"
            "      --budget PERCENT    how much more the whole run may cost (default: 2%)\n"
            "      --time SECONDS      the most to spend on timing COMMAND (default: 30)\n"
            "      --per GLOB          divide cost by the calls of the matching methods\n"
            "      --format FORMAT     text, json, markdown, github, html, unified, or policy\n"
            "                          for the entries that would accept the findings\n"
            "      --all               also show notes: what is within noise or too cold\n"
            "      --fail-on LIST      fail on findings of these severities instead; without\n"
            "                          cost data, the default is regression,change,improvement\n"
            "      --policy FILE       thresholds and accepted changes\n"
            "      --arch ARCH         the architecture whose baseline a stem stands for\n"
            "      --classpath PATHS   folders and jars with NEW's classes, for source lines\n"
            "      --source-path PATHS folders with their sources\n",
        .examples = "Examples:\n"
                    "  profdiff before.prof after.prof\n"
                    "  profdiff main-checkout my-checkout -- node bench.js\n"
                    "  profdiff --arch arm64 baselines/shop run.prof\n"
                    "  profdiff --classpath target/classes --format github app.baseline run.prof\n",
        .long_options = options,
        .take_option = take_option,
        .run = run};
    struct settings settings = {.architecture = architecture_of_host(),
                                .time_limit = DEFAULT_TIME_LIMIT,
                                .options.fail_on = FAIL_ON_DEFAULT};
    int status = command_main(&command, &settings, argc, argv);
    policy_deinit(&settings.policy);

    return status;
}
