#include "cli/command.h"

#include "base/output.h"
#include "cli/commands.h"
#include "record/sample.h"
#include "render/render.h"

enum {
    OPTION_FORMAT = OPTION_OWN,
    OPTION_RUNS,
    OPTION_FAMILY,
    OPTION_TIERED,
    OPTION_COMPILER,
    OPTION_ALL_JVMS,
    OPTION_NO_SAMPLES,
    OPTION_SKIP_BAD
};

struct settings {
    const char *format;
    struct record_options options;
};

static struct error *take_option(void *context, struct invocation *invocation, int option,
                                 const char *argument)
{
    struct settings *settings = context;
    (void)invocation;
    if (option == OPTION_RUNS)
        return parse_positive("--runs", argument, UINT16_MAX, &settings->options.runs);
    if (option == OPTION_FAMILY)
        return recorded_family_parse(argument, &settings->options.family);
    if (option == OPTION_FORMAT)
        settings->format = argument;
    settings->options.tiered |= option == OPTION_TIERED;
    settings->options.compiler |= option == OPTION_COMPILER;
    settings->options.keeps_build_tools |= option == OPTION_ALL_JVMS;
    settings->options.keeps_samples &= option != OPTION_NO_SAMPLES;
    settings->options.skip_bad |= option == OPTION_SKIP_BAD;
    return NULL;
}

static struct error *run(void *context, struct invocation *invocation)
{
    struct settings *settings = context;
    const struct output_format *format;
    CLEANUP(profile_deinit) struct profile profile = {0};
    if (!invocation->output)
        return usage_error("name the output with -o");
    if (!invocation->operands.length)
        return usage_error("name the command to run, after --");
    TRY(output_format_choose(settings->format, invocation->output, "yaml", &format));
    TRY(output_check(invocation->output));
    settings->options.command = invocation->operands;
    settings->options.selection = invocation->selection;
    settings->options.warnings = &invocation->warnings;
    TRY(record_command(&settings->options, &profile));
    TRY(require_selected(&profile, invocation->operands.items[0]));
    profile.origin = invocation->operands;
    return render_to_path(format, &profile, invocation->output);
}

int profrecord_main(int argc, char **argv)
{
    static const struct option options[] = {{"format", required_argument, NULL, OPTION_FORMAT},
                                            {"runs", required_argument, NULL, OPTION_RUNS},
                                            {"family", required_argument, NULL, OPTION_FAMILY},
                                            {"tiered", no_argument, NULL, OPTION_TIERED},
                                            {"compiler", no_argument, NULL, OPTION_COMPILER},
                                            {"all-jvms", no_argument, NULL, OPTION_ALL_JVMS},
                                            {"no-samples", no_argument, NULL, OPTION_NO_SAMPLES},
                                            {"skip-bad", no_argument, NULL, OPTION_SKIP_BAD},
                                            {0}};
    static const struct command command = {
        .name = "profrecord",
        .usage =
            "Usage: profrecord -o OUT [OPTION]... -- COMMAND...\n"
            "Run java or node, or anything that starts them, and write the merged profile.\n"
            "The command runs twice: once to count, and once without its output to sample time.\n\n"
            "      --no-samples        run it only once\n"
            "      --runs N            run it N times, and keep the spread between runs\n"
            "      --family FAMILY     jvm or v8, for a command that starts both\n"
            "      --tiered            leave the JIT as in production; counts are not repeatable\n"
            "      --compiler          add a run under the real JIT, and store what C2 decided\n"
            "      --all-jvms          keep the JVMs of build tools too\n"
            "      --skip-bad          name a VM that left no profile, and go on\n"
            "      --format FORMAT     yaml, profb, json, baseline, jvmci or html\n",
        .examples =
            "Examples:\n"
            "  profrecord -o run.prof -- java -cp classes Main\n"
            "  profrecord -o run.prof -- npm test\n"
            "  profrecord -o app.baseline --runs 5 --include 'com.example.*' -- mvn -q test\n",
        .short_options = "+",
        .long_options = options,
        .take_option = take_option,
        .run = run};
    struct settings settings = {.options = {.runs = 1, .keeps_samples = recordings_keep_samples()}};
    return command_main(&command, &settings, argc, argv);
}
